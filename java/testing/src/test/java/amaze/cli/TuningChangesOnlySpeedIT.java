package amaze.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Draws tables and statements, lets a night work on them, and then tries hostile but legal rows and
 * migrations. Whatever succeeded before the night succeeds after it, with the same rows. The
 * properties amaze.seed and amaze.draws give other and more draws.
 */
class TuningChangesOnlySpeedIT {
  private static final int TABLES = 12;

  /**
   * @param value of the column c in row g
   * @param searches each with %d for a number
   * @param migrations each with @ for the table
   */
  private record Shape(
      String type,
      String value,
      List<String> searches,
      List<String> hostile,
      List<String> migrations) {}

  private static final List<String> TEXT_SEARCHES =
      List.of(
          "c = '%d'",
          "lower(c) = '%d'",
          "c::int = %d",
          "c LIKE '%d1%'",
          "c > '%d' ORDER BY c LIMIT 3",
          "k = %d % 50 ORDER BY c LIMIT 3",
          "tidy(c) = '%d'",
          "md5(c) = md5('%d')");
  private static final List<String> TEXTS =
      List.of(
          "noise(9000)", "noise(2500)", "wide(200)", "wide(900)", "'R-17'", "''", "'99999999999'");
  private static final String REPLACE_FUNCTION =
      "CREATE OR REPLACE FUNCTION tidy(t text) RETURNS text LANGUAGE plpgsql IMMUTABLE AS 'BEGIN RETURN reverse(t); END'";
  private static final List<String> TEXT_MIGRATIONS =
      List.of(
          "ALTER TABLE @ ALTER c TYPE bigint USING length(c)",
          "ALTER TABLE @ ALTER c TYPE uuid USING md5(c)::uuid",
          "ALTER TABLE @ ALTER c TYPE text",
          "ALTER TABLE @ DROP CONSTRAINT IF EXISTS limited",
          "DROP FUNCTION tidy",
          REPLACE_FUNCTION);

  private static final List<Shape> SHAPES =
      Stream.concat(
              Stream.of(
                      "text",
                      "varchar(200)",
                      "varchar(900)",
                      "text CONSTRAINT limited CHECK (length(c) <= 200)",
                      "text CONSTRAINT limited UNIQUE")
                  .map(type -> new Shape(type, "g", TEXT_SEARCHES, TEXTS, TEXT_MIGRATIONS)),
              Stream.of(
                  new Shape(
                      "text",
                      "CASE WHEN g % 400 = 0 THEN 'new' ELSE 'done' END",
                      List.of("c = 'new'", "c = 'new' ORDER BY id LIMIT %d"),
                      TEXTS,
                      TEXT_MIGRATIONS),
                  new Shape(
                      "int",
                      "g",
                      List.of(
                          "c = %d",
                          "c + id = %d", "id / c = 2 + %d", "c::text = '%d'", "abs(c) = %d"),
                      List.of("0", "2147483647", "-2147483648"),
                      List.of(
                          "ALTER TABLE @ ALTER c TYPE bigint",
                          "ALTER TABLE @ ALTER c TYPE text",
                          "ALTER TABLE @ DROP c")),
                  new Shape(
                      "numeric",
                      "g",
                      List.of("c = %d", "c < %d", "c::int = %d"),
                      List.of(
                          "'NaN'", "1e100", "translate(noise(9000), 'abcdef', '135790')::numeric"),
                      List.of("ALTER TABLE @ ALTER c TYPE float8")),
                  new Shape(
                      "timestamp",
                      "timestamp '2020-01-01' + g * interval '1 hour'",
                      List.of(
                          "c::date = date '2020-01-01' + %d",
                          "date_trunc('day', c) = timestamp '2020-02-01'",
                          "c < timestamp '2020-01-03'"),
                      List.of("'infinity'", "'294276-12-31 23:59'", "'4713-01-01 BC'"),
                      List.of(
                          "ALTER TABLE @ ALTER c TYPE timestamptz",
                          "ALTER TABLE @ ALTER c TYPE date")),
                  new Shape(
                      "jsonb",
                      "jsonb_build_object('ref', g)",
                      List.of(
                          "c ->> 'ref' = '%d'", "(c ->> 'ref')::int = %d", "c @> '{\"ref\": %d}'"),
                      List.of(
                          "'[]'",
                          "'{\"ref\": \"R-17\"}'",
                          "jsonb_build_object('ref', noise(9000))"),
                      List.of(
                          "ALTER TABLE @ ALTER c TYPE json", "ALTER TABLE @ ALTER c TYPE text")),
                  new Shape(
                      "text[]",
                      "ARRAY[g::text]",
                      List.of("c @> ARRAY['%d']", "c = ARRAY['%d']"),
                      List.of("ARRAY[noise(9000)]", "'{NULL}'"),
                      List.of("ALTER TABLE @ ALTER c TYPE jsonb USING to_jsonb(c)"))))
          .toList();

  static Stream<Arguments> draws() {
    long first = Long.getLong("amaze.seed", 1);
    return LongStream.range(first, first + Integer.getInteger("amaze.draws", 2))
        .mapToObj(seed -> Arguments.of(seed, seed % 2 == 1));
  }

  @ParameterizedTest(name = "seed {0}, with the extension: {1}")
  @MethodSource("draws")
  void whateverSucceededStillDoes(long seed, boolean extension) {
    Random random = new Random(seed);
    try (Client dba = Client.ofEmptyDatabase(Cluster.shared())) {
      dba.run(
          extension
              ? "CREATE EXTENSION amaze CASCADE"
              : "CREATE EXTENSION hypopg; CREATE EXTENSION pg_stat_statements",
          Hostile.FUNCTIONS,
          REPLACE_FUNCTION.replace("reverse", "btrim"));
      Cluster.shared().amaze(dba.database(), "init").text();
      List<String> queries = new ArrayList<>();
      List<List<String>> trials = new ArrayList<>();
      for (int number = 0; number < TABLES; number++) {
        draw(dba, "t" + number, random, extension, queries, trials);
      }
      List<Optional<String>> before = trials.stream().map(trial -> outcome(dba, trial)).toList();
      dba.run("VACUUM ANALYZE");
      dba.resetStatistics();
      queries.forEach(query -> dba.repeat(6, query));

      Cluster.shared().amaze(dba.database(), "tune", "--budget", "1GB").text();

      assertThat(dba.rows("TABLE amaze.indexes")).as("built").isNotEmpty();
      assertThat(dba.rows("TABLE amaze.held")).as("held").isNotEmpty();
      assertThat(before.stream().filter(Optional::isPresent)).hasSizeGreaterThan(trials.size() / 3);
      for (int i = 0; i < trials.size(); i++) {
        if (before.get(i).isPresent()) {
          assertThat(outcome(dba, trials.get(i)))
              .as("%s with %s", trials.get(i), dba.column("SELECT ddl FROM amaze.builds"))
              .isEqualTo(before.get(i));
        }
      }
    }
  }

  private static void draw(
      Client dba,
      String table,
      Random random,
      boolean extension,
      List<String> queries,
      List<List<String>> trials) {
    Shape shape = pick(SHAPES, random);
    String type = shape.type().replace("limited", table + "_limited");
    dba.run(
        "CREATE TABLE " + table + " (id int, k int, c " + type + ", pad char(120))",
        "INSERT INTO "
            + table
            + " SELECT g, g % 50, "
            + shape.value()
            + ", '' FROM generate_series(1, 4000) g");
    List<String> own =
        Stream.generate(() -> "SELECT * FROM " + table + " WHERE " + pick(shape.searches(), random))
            .limit(2)
            .toList();
    queries.addAll(own);
    String read =
        "SELECT md5(array_agg(id ORDER BY id)::text) FROM ("
            + pick(own, random).replace("%d", "12")
            + ") AS found";
    List<String> inserts =
        shape.hostile().stream()
            .map(value -> "INSERT INTO " + table + " VALUES (5000, 1, " + value + ")")
            .toList();
    trials.add(List.of(read));
    inserts.forEach(insert -> trials.add(List.of(insert)));
    for (String template : shape.migrations()) {
      String migration = template.replace("@", table).replace("limited", table + "_limited");
      trials.add(List.of(migration));
      trials.add(List.of(migration, read));
      // Without the event triggers, only the next night can see that a column has become wider.
      if (extension) {
        trials.add(List.of(migration, inserts.get(0)));
      }
    }
  }

  /** The rows of the statements, unless one fails. Nothing of them stays. */
  private static Optional<String> outcome(Client dba, List<String> statements) {
    dba.run("BEGIN; SET LOCAL enable_seqscan = off; SET LOCAL jit = off");
    try {
      return Optional.of(statements.stream().map(dba::rows).toList().toString());
    } catch (IllegalStateException refused) {
      return Optional.empty();
    } finally {
      dba.run("ROLLBACK");
    }
  }

  private static <T> T pick(List<T> choices, Random random) {
    return choices.get(random.nextInt(choices.size()));
  }
}
