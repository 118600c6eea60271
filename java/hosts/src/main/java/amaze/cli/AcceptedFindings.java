package amaze.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import amaze.ingest.Sources;
import amaze.ingest.SqlFiles;
import amaze.spi.AmazeException;
import amaze.spi.SqlState;
import amaze.text.Phrases;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * A file with one finding's key on each line, and comments after #. One that is missing is empty.
 */
record AcceptedFindings(Path file) {
  private static final int LONGEST_COMMENT = 160;

  List<String> keys() {
    List<String> keys = new ArrayList<>();
    List<String> lines =
        text().lines().map(line -> line.replaceFirst("(?s)#.*", "").strip()).toList();
    for (int i = 0; i < lines.size(); i++) {
      if (lines.get(i).matches("[a-z_]+:\\p{XDigit}{12}")) {
        keys.add(lines.get(i));
      } else if (!lines.get(i).isEmpty()) {
        throw new AmazeException(
            SqlState.FILE,
            "%s:%s: %s is no key of a finding".formatted(file, i + 1, Phrases.quoted(lines.get(i))),
            "Write one key a line, as the review shows it or as --accept adds it. A comment starts with #.");
      }
    }
    return keys;
  }

  /** After what the file holds. */
  void add(List<ObjectNode> findings) {
    StringBuilder text = new StringBuilder(text().stripTrailing());
    for (ObjectNode finding : findings) {
      text.append(text.isEmpty() ? "" : "\n")
          .append(finding.path("key").asText())
          .append("  # ")
          .append(
              Phrases.line(
                  finding.path("table_name").asText()
                      + ": "
                      + ReviewText.shortened(finding.path("query").asText()),
                  LONGEST_COMMENT));
    }
    try {
      Files.writeString(file, text.isEmpty() ? "" : text + "\n", UTF_8);
    } catch (IOException failure) {
      throw failed("write", failure);
    }
  }

  private String text() {
    try {
      return Files.notExists(file) ? "" : SqlFiles.decode(Files.readAllBytes(file));
    } catch (IOException failure) {
      throw failed("read", failure);
    }
  }

  private AmazeException failed(String verb, IOException failure) {
    return new AmazeException(
        SqlState.FILE,
        "could not %s %s: %s"
            .formatted(verb, Phrases.quoted(file.toString()), Sources.why(failure)),
        "--accepted names a text file in a folder that exists.");
  }
}
