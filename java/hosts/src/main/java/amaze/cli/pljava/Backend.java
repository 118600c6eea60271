package amaze.cli.pljava;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The PL/Java host, as the extension's pljava.c sees it. A message is a letter and its text: R and
 * a request, A and the answer to a statement, W to wait on, or S to stop. The reply is the engine's
 * next event, or nothing if there is none yet.
 *
 * <p>The engine has a thread of its own and never calls the server. It hands each statement to the
 * backend's thread, which leaves Java to run it. So no Java frame is on the stack when the server
 * raises an error or ends the session, which is when PL/Java can take the cluster down.
 */
public final class Backend implements UnaryOperator<byte[]> {
  /** A custom setting that a rollback has undone stays defined, as empty, for the whole session. */
  private final Map<String, String> customSettings = new ConcurrentHashMap<>();

  private @Nullable Call call;

  @Override
  public byte[] apply(byte[] message) {
    String text = new String(message, 1, message.length - 1, UTF_8);
    if (message[0] == 'R' || message[0] == 'S') {
      if (call != null) {
        call.stop();
      }
      call = message[0] == 'R' ? Call.start(text, customSettings) : null;
    }
    if (call == null) {
      return new byte[0];
    }
    if (message[0] == 'A') {
      call.answer(text);
    }
    return call.nextEvent().map(event -> event + "\n").orElse("").getBytes(UTF_8);
  }
}
