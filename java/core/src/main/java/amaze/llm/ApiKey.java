package amaze.llm;

import static java.nio.charset.StandardCharsets.UTF_8;

import amaze.spi.AmazeException;
import amaze.spi.SqlState;
import amaze.text.Phrases;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;

/** The key of a service, which goes into one header and nowhere else. */
final class ApiKey {
  private static final int LONGEST = 8192;

  /**
   * Local servers are given keys such as "x", which hiding would only make a reply unreadable for.
   */
  private static final int SHORTEST_SECRET = 8;

  private static final String HINT =
      "Point amaze.llm_api_key_file at a readable file that holds the key and nothing else.";

  private final String text;

  private ApiKey(String text) {
    this.text = text;
  }

  /** No file means no key. */
  static ApiKey read(String file) {
    if (file.isEmpty()) {
      return new ApiKey("");
    }
    try (InputStream in = Files.newInputStream(Path.of(file))) {
      String key = new String(in.readNBytes(LONGEST + 1), UTF_8).replace("\uFEFF", "").strip();
      if (key.length() > LONGEST || !key.matches("[!-~]+")) {
        throw AmazeException.invalid(
            "the key file " + Phrases.quoted(file) + " does not hold one key", HINT);
      }
      return new ApiKey(key);
    } catch (IOException | InvalidPathException failure) {
      throw new AmazeException(
          SqlState.FILE, "could not read the key file " + Phrases.quoted(file), HINT);
    }
  }

  String text() {
    return text;
  }

  /** For whatever a service says, before it is shown or stored. */
  String hiddenIn(String message) {
    return text.length() < SHORTEST_SECRET ? message : message.replace(text, "...");
  }
}
