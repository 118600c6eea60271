package amaze.lab;

import static java.nio.charset.StandardCharsets.UTF_8;

import amaze.bench.JsonLinesStore;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import picocli.CommandLine.Option;

/** The file of measured queries, and its flag. It has a line of JSON for each, compressed. */
final class Measurements {
  private static final String SHIPPED = "java/lab/measurements.jsonl.gz";

  @Option(
      names = "--measurements",
      paramLabel = "FILE",
      description = "The measured plans (default: " + SHIPPED + ").")
  private Path file = Path.of(SHIPPED);

  void write(List<Measured> queries) throws IOException {
    try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(file))) {
      for (Measured query : queries) {
        out.write((JsonLinesStore.MAPPER.writeValueAsString(query) + "\n").getBytes(UTF_8));
      }
    }
  }

  List<Query> queries() throws IOException {
    try (InputStream in = new GZIPInputStream(Files.newInputStream(file))) {
      return JsonLinesStore.MAPPER
          .readerFor(Measured.class)
          .<Measured>readValues(in)
          .readAll()
          .stream()
          .map(Query::of)
          .toList();
    }
  }
}
