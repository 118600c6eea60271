package amaze.bench;

import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The source tree whose build folder holds the benchmark's jar. */
public final class SourceTree {
  private SourceTree() {}

  public static Path file(String name) {
    try {
      Path jar =
          Path.of(SourceTree.class.getProtectionDomain().getCodeSource().getLocation().toURI());
      return jar.resolveSibling("..").resolve(name).normalize();
    } catch (URISyntaxException impossible) {
      throw new IllegalStateException(impossible);
    }
  }

  /** Tells one build of the extension's C library from another. */
  static String library() throws IOException {
    return Digest.ofBytes(Files.readAllBytes(file("pljava-ext/amaze.so")));
  }

  /** Tells one build of amaze from another. */
  static String build() throws IOException {
    return Digest.of(
        Digest.ofBytes(Files.readAllBytes(file("build/amaze.jar"))),
        Files.readString(file("scripts/amaze")));
  }
}
