package amaze.ingest;

import amaze.spi.EventListener;
import amaze.text.Json;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** What the command would hand to the engine for some files, and what it would say. */
public final class Read implements EventListener {
  private final List<String> messages = new ArrayList<>();
  private Sources sources;

  public static Read paths(Path... paths) {
    Read read = new Read();
    read.sources = Sources.read(Stream.of(paths).map(Path::toString).toList(), read);
    return read;
  }

  static Read text(String text) {
    return bytes(text.getBytes(StandardCharsets.UTF_8), "");
  }

  static Read bytes(byte[] bytes, String extension) {
    try {
      Path file = Files.write(Files.createTempFile("workload", extension), bytes);
      try {
        return paths(file);
      } finally {
        Files.delete(file);
      }
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  public List<JsonNode> statements() {
    return Json.elements(sources.statements());
  }

  /** One line for each statement, with the values of these members. */
  public List<String> show(String... members) {
    return statements().stream()
        .map(each -> Stream.of(members).map(name -> member(each, name)).toList())
        .map(values -> String.join(" | ", values))
        .toList();
  }

  /** "example" stands for the example with the median time. */
  private static String member(JsonNode statement, String name) {
    JsonNode examples = statement.path("examples");
    return (name.equals("example")
            ? examples.path((examples.size() - 1) / 2).path("query")
            : statement.path(name))
        .asText();
  }

  List<String> scripts() {
    return sources.scripts();
  }

  public List<String> messages() {
    return messages;
  }

  @Override
  public void progress(String phase, int done, int total) {}

  @Override
  public void notice(String message, String hint) {
    messages.add(message);
  }

  @Override
  public void warning(String message, String hint) {
    messages.add(message);
  }
}
