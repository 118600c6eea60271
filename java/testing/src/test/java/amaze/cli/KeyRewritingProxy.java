package amaze.cli;

import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketAddress;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.util.concurrent.atomic.AtomicInteger;

/** Passes each connection on to a session of its own, but announces a made-up process id for it. */
final class KeyRewritingProxy implements AutoCloseable {
  private interface Work {
    void run() throws IOException;
  }

  private final Cluster cluster;
  private final ServerSocket listener = new ServerSocket(0, 10, InetAddress.getLoopbackAddress());
  private final AtomicInteger rewritten = new AtomicInteger();

  KeyRewritingProxy(Cluster cluster) throws IOException {
    this.cluster = cluster;
    inThread(
        () -> {
          while (true) {
            Socket client = listener.accept();
            inThread(() -> serve(client));
          }
        });
  }

  /** libpq's keywords for it. */
  String connection() {
    return "host=127.0.0.1 sslmode=disable gssencmode=disable port=" + listener.getLocalPort();
  }

  int rewritten() {
    return rewritten.get();
  }

  private void serve(Socket client) throws IOException {
    try (client;
        SocketChannel server = SocketChannel.open(address())) {
      client.setTcpNoDelay(true);
      inThread(() -> forward(client.getInputStream(), server));
      rewrite(Channels.newInputStream(server), client.getOutputStream());
    }
  }

  private SocketAddress address() {
    String host = cluster.environment().get("PGHOST");
    String port = cluster.environment().get("PGPORT");
    return host.startsWith("/")
        ? UnixDomainSocketAddress.of(host + "/.s.PGSQL." + port)
        : new InetSocketAddress(host, Integer.parseInt(port));
  }

  /** Not through a stream, which would wait for the lock that the channel's reader holds. */
  private static void forward(InputStream client, SocketChannel server) throws IOException {
    try (server) {
      byte[] bytes = new byte[8192];
      for (int count = client.read(bytes); count >= 0; count = client.read(bytes)) {
        server.write(ByteBuffer.wrap(bytes, 0, count));
      }
    }
  }

  private void rewrite(InputStream server, OutputStream client) throws IOException {
    DataInputStream messages = new DataInputStream(server);
    for (byte type = 0; type != 'K'; ) {
      type = messages.readByte();
      int length = messages.readInt();
      ByteBuffer message =
          ByteBuffer.allocate(1 + length)
              .put(type)
              .putInt(length)
              .put(messages.readNBytes(length - 4));
      if (type == 'K') {
        message.putInt(5, -rewritten.incrementAndGet());
      }
      client.write(message.array());
    }
    server.transferTo(client);
  }

  private static void inThread(Work work) {
    Thread thread =
        new Thread(
            () -> {
              try {
                work.run();
              } catch (IOException closed) {
                // One side has hung up, or the test is over.
              }
            });
    thread.setDaemon(true);
    thread.start();
  }

  @Override
  public void close() throws IOException {
    listener.close();
  }
}
