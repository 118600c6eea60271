package amaze.review;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import amaze.db.Database;
import amaze.db.Row;
import amaze.spi.AmazeException;
import amaze.spi.SqlState;
import amaze.sql.NormalisedText;
import amaze.text.Phrases;
import amaze.text.Resources;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Sees which of a migration's statements build an index of a large table, by the files that appear.
 */
final class BlockingBuilds {
  private static final String FILES = Resources.sql(BlockingBuilds.class, "files.sql");

  private static final String BY_PARTITION =
      "Build the index of each partition with CREATE INDEX CONCURRENTLY first. The parent's index then only attaches them.";

  private final Database catalog;
  private final Schema before;
  private final double largeRows;
  private final Set<Long> large;
  private final List<Long> known = new ArrayList<>();
  private final List<Finding> findings = new ArrayList<>();

  BlockingBuilds(Database catalog, Schema before, double largeRows) {
    this.catalog = catalog;
    this.before = before;
    this.largeRows = largeRows;
    this.large = new HashSet<>(before.large(largeRows));
    newFiles();
  }

  List<Finding> findings() {
    return findings;
  }

  void after(MigrationStep step) {
    List<Row> files = newFiles();
    if (step.starts("truncate")) {
      files.forEach(file -> large.remove(file.integer("table_oid")));
    } else if (step.isConcurrent()) {
      // The scratch database has built it without that word.
      if (step.starts("create")
          && files.stream().anyMatch(file -> file.optional("index_kind").orElse("").equals("I"))) {
        throw new AmazeException(
            SqlState.NOT_SUPPORTED,
            "cannot create an index on a partitioned table concurrently",
            BY_PARTITION);
      }
    } else {
      Map<Long, List<Row>> byTable =
          files.stream()
              .collect(
                  groupingBy(file -> table(file).integer("root"), LinkedHashMap::new, toList()));
      byTable.forEach(
          (root, its) -> judge(step, Schema.sql(before.table(root).orElseThrow()), its));
    }
  }

  private void judge(MigrationStep step, String table, List<Row> files) {
    double rows =
        files.stream().map(this::table).distinct().mapToDouble(each -> each.number("rows")).sum();
    if (rows < largeRows) {
      return;
    }
    List<String> indexes =
        files.stream()
            .flatMap(file -> file.optional("index").stream())
            .distinct()
            .sorted()
            .toList();
    boolean rewrites =
        step.starts("vacuum") || files.stream().anyMatch(file -> file.optional("index").isEmpty());
    String built = Phrases.some(indexes, 3);
    String size = table + " (" + Phrases.rounded(rows) + " rows)";
    findings.add(
        new Finding(
            Finding.Kind.BLOCKING_BUILD,
            table + " " + indexes + NormalisedText.of(step.sql()).shape(),
            table,
            indexes.size() == 1 ? indexes.get(0) : null,
            step.sql(),
            step.location(),
            rewrites
                ? "This rewrites %s%s, and blocks reads and writes until it is done."
                    .formatted(size, indexes.isEmpty() ? "" : " and rebuilds " + built)
                : "This builds %s on %s, and blocks %s until it is done."
                    .formatted(built, size, step.starts("alter") ? "reads and writes" : "writes"),
            fix(step, rewrites, files),
            List.of()));
  }

  private static String fix(MigrationStep step, boolean rewrites, List<Row> files) {
    String kinds =
        files.stream()
            .map(
                file ->
                    file.optional("constraint_kind").orElse("")
                        + file.optional("index_kind").orElse(""))
            .collect(joining());
    if (step.starts("reindex")) {
      return "Use REINDEX CONCURRENTLY, outside a transaction.";
    }
    if (step.starts("alter") && (rewrites || step.tokens().names().contains("type"))) {
      return "Add a new column or table and fill it in batches, or keep this for a maintenance window.";
    }
    if (rewrites || kinds.contains("x")) {
      return "PostgreSQL has no concurrent form of this. Keep it for a maintenance window.";
    }
    if (kinds.contains("I")) {
      return BY_PARTITION;
    }
    return kinds.contains("u") || kinds.contains("p")
        ? "Use CREATE UNIQUE INDEX CONCURRENTLY outside a transaction, and then ADD CONSTRAINT with USING INDEX."
        : "Use CREATE INDEX CONCURRENTLY, outside a transaction.";
  }

  private Row table(Row file) {
    return before.table(file.integer("table_oid")).orElseThrow();
  }

  private List<Row> newFiles() {
    List<Row> files =
        catalog.query(FILES, known.stream().map(String::valueOf).collect(joining(",", "{", "}")));
    files.forEach(file -> known.add(file.integer("file")));
    return files.stream().filter(file -> large.contains(file.integer("table_oid"))).toList();
  }
}
