package amaze.cli;

import static java.util.stream.Collectors.joining;

import amaze.sql.Quoting;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** What the tests of apply, verify and tune ask of a database. */
final class Builds {
  private Builds() {}

  /** A run that holds these indexes, each written as what follows CREATE INDEX. */
  static String runOf(Client dba, String... indexes) {
    String list =
        Stream.of(indexes)
            .map(index -> Quoting.literal("CREATE INDEX " + index))
            .collect(joining(", "));
    return dba.value("SELECT run_id FROM amaze_evaluate(ARRAY[" + list + "])");
  }

  static String apply(Client dba, String... indexes) {
    String run = runOf(dba, indexes);
    dba.run("CALL amaze_apply(" + run + ")");
    return run;
  }

  /** The users' indexes but their primary keys, valid or not. */
  static List<String> indexes(Client dba) {
    return dba.column(
        "SELECT relname || CASE WHEN indisvalid THEN '' ELSE ' INVALID' END FROM pg_index JOIN pg_class ON oid = indexrelid"
            + " WHERE relnamespace = 'public'::regnamespace AND NOT indisprimary ORDER BY 1");
  }

  /** The first column of each index that amaze owns. */
  static List<String> keys(Client dba) {
    return dba.column(
        "SELECT pg_get_indexdef(index_oid::oid, 1, true) FROM amaze.builds WHERE state <> 'gone' ORDER BY 1");
  }

  /** By the catalog, and not by amaze's own account. */
  static long bytes(Client dba) {
    return Long.parseLong(
        dba.value(
            "SELECT coalesce(sum(pg_relation_size(oid)), 0) FROM pg_class WHERE obj_description(oid, 'pg_class') LIKE 'Built by amaze%'"));
  }

  static int steps(Client dba) {
    return Integer.parseInt(dba.value("SELECT count(*) FROM amaze.journal WHERE is_step"));
  }

  /** Gives the error's message, or the empty text. */
  static CompletableFuture<String> inBackground(Client client, String sql) {
    return inBackground(() -> client.run(sql));
  }

  static CompletableFuture<String> inBackground(Runnable calls) {
    return CompletableFuture.supplyAsync(
        () -> {
          try {
            calls.run();
            return "";
          } catch (IllegalStateException failure) {
            return failure.getMessage();
          }
        },
        task -> new Thread(task).start());
  }
}
