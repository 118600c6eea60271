package amaze.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/** Long SQL and prompts, which are files beside the class that uses them. */
public final class Resources {
  private Resources() {}

  public static String text(Class<?> owner, String name) {
    return new String(bytes(owner, name), UTF_8);
  }

  public static byte[] bytes(Class<?> owner, String name) {
    try (InputStream in = requireNonNull(owner.getResourceAsStream(name), name)) {
      return in.readAllBytes();
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  /** Without its comment lines: PL/Java's driver joins lines, so one would swallow the rest. */
  public static String sql(Class<?> owner, String name) {
    return text(owner, name)
        .lines()
        .filter(line -> !line.stripLeading().startsWith("--"))
        .collect(joining("\n"));
  }
}
