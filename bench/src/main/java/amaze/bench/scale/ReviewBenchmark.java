package amaze.bench.scale;

import amaze.bench.MarkdownTable;
import amaze.bench.SourceTree;
import amaze.bench.Target;
import amaze.spi.AmazeException;
import amaze.spi.Deadline;
import amaze.spi.SqlState;
import amaze.text.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Times a whole review, with the start of its throwaway server, beside advice on the live database.
 */
record ReviewBenchmark(Target production, Path folder) {
  static final SyntheticDatabase DATABASE =
      new SyntheticDatabase("reviewed", 500, 0, 200, 0, 12_000, true);

  /** Each is for five tables. */
  private static final List<String> CHANGES =
      List.of(
          "DROP INDEX t%1$d_account_id_idx, t%1$d_account_id_created_idx;",
          "CREATE INDEX ON t%1$d (amount);",
          "ALTER TABLE t%1$d ALTER parent_id TYPE bigint;",
          "ALTER TABLE t%1$d ADD remark text;");

  private static final int NEW_STATEMENTS = 50;

  String table() throws IOException {
    Path migration =
        Files.write(
            folder.resolve("migration.sql"),
            IntStream.range(0, 5 * CHANGES.size())
                .mapToObj(i -> CHANGES.get(i % CHANGES.size()).formatted(7 * i))
                .toList());
    Stream<String> added =
        IntStream.range(0, NEW_STATEMENTS)
            .mapToObj("SELECT * FROM t%d WHERE note = 'a'"::formatted);
    Path tests =
        Files.write(
            folder.resolve("tests.sql"),
            Stream.concat(DATABASE.workload().stream(), added).map(sql -> sql + ";").toList());
    String snapshot = folder.resolve("production.amaze").toString();
    double taking = seconds(0, "snapshot", "--output", snapshot, production.connection());
    double advice = seconds(0, "recommend", "--budget=20%", production.connection());
    double review =
        seconds(
            3,
            "review",
            "--snapshot",
            snapshot,
            "--migration=" + migration,
            "--workload=" + tests,
            "--format=json");
    int findings = Json.parse(Files.readString(folder.resolve("review.out"))).size();
    return MarkdownTable.of(
        List.of(
            List.of("Snapshot s", "Review s", "Findings", "Live advice s", "Review / advice"),
            List.of(
                fixed(taking),
                fixed(review),
                Integer.toString(findings),
                fixed(advice),
                fixed(review / advice))));
  }

  private double seconds(int exitCode, String... arguments) throws IOException {
    List<String> command = new ArrayList<>(List.of(SourceTree.file("scripts/amaze").toString()));
    command.addAll(List.of(arguments));
    Path errors = folder.resolve(arguments[0] + ".err");
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .redirectOutput(folder.resolve(arguments[0] + ".out").toFile())
            .redirectError(errors.toFile());
    Deadline clock = Deadline.after(Duration.ZERO);
    try {
      if (production.confine(builder).start().waitFor() != exitCode) {
        throw new AmazeException(
            SqlState.INTERNAL, "amaze gave another answer:\n" + Files.readString(errors), null);
      }
    } catch (InterruptedException interrupted) {
      throw AmazeException.stopped();
    }
    return clock.elapsed().toMillis() / 1e3;
  }

  private static String fixed(double figure) {
    return String.format(Locale.ROOT, "%.1f", figure);
  }
}
