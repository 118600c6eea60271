package amaze.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.atomic.AtomicInteger;

/** A real HTTP server that never ends a reply. */
final class BrokenModel implements AutoCloseable {
  private final ServerSocket server = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final AtomicInteger requests = new AtomicInteger();
  private final boolean streams;

  /** It says nothing at all, or streams text until the client hangs up. */
  BrokenModel(boolean streams) throws IOException {
    this.streams = streams;
    background(this::accept);
  }

  String url() {
    return "http://127.0.0.1:" + server.getLocalPort() + "/v1";
  }

  int requests() {
    return requests.get();
  }

  @Override
  public void close() throws IOException {
    server.close();
  }

  private void accept() {
    try {
      while (true) {
        Socket client = server.accept();
        background(() -> serve(client, requests.incrementAndGet() % 2 == 0));
      }
    } catch (IOException closed) {
      // The test is over.
    }
  }

  private void serve(Socket client, boolean slowly) {
    try (client) {
      if (!streams) {
        client.getInputStream().transferTo(OutputStream.nullOutputStream());
        return;
      }
      OutputStream out = client.getOutputStream();
      out.write(
          "HTTP/1.1 200 OK\r\nContent-Type: application/json\r\n\r\n{\"id\": \"".getBytes(UTF_8));
      while (true) {
        out.write("more ".repeat(slowly ? 1 : 10_000).getBytes(UTF_8));
        Thread.sleep(10);
      }
    } catch (IOException | InterruptedException hungUp) {
      // That is what the client should do.
    }
  }

  private static void background(Runnable work) {
    Thread thread = new Thread(work);
    thread.setDaemon(true);
    thread.start();
  }
}
