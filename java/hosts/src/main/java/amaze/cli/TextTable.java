package amaze.cli;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.partitioningBy;

import amaze.catalog.Bytes;
import amaze.command.Result;
import amaze.report.FamilyRows;
import amaze.sql.StatementLabel;
import amaze.text.Json;
import amaze.text.Phrases;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Rows for a person to read. JSON has what this shortens or leaves out. */
final class TextTable {
  /** Sentences, which go below their row. */
  private static final Set<String> BELOW =
      Set.of(
          FamilyRows.ALSO_ON,
          "serves",
          "indexes_used",
          "reason",
          "undo",
          "skipped_because",
          "correction",
          "evidence",
          "fix",
          "distribution",
          "note",
          "worst_edit");

  /** Long text, which goes last so that the numbers line up. */
  private static final Set<String> LAST = Set.of("ddl", "query", "action", "operators");

  private static final Set<String> LEFT_OUT =
      Set.of(
          "index_name",
          "run_id",
          "planned_as",
          "queryid",
          "role_name",
          "covered_by",
          "definition",
          "hazard",
          "write_overhead_pct",
          "wal_bytes_per_day",
          "edits");

  /** What a statement in the column ddl says already. */
  private static final Set<String> IN_DDL = Set.of("table_name", "action");

  /** Their lines must stay SQL when they are wrapped. */
  private static final Set<String> SQL = Set.of("ddl", "undo", "fix");

  /** A wider terminal shows more of a statement, and in a table's column it may show less. */
  private static final int LONGEST_QUERY = 160;

  private static final int SHORTEST_QUERY = 60;
  private static final String INDENT = "    ";

  private final List<ObjectNode> rows;
  private final List<String> columns;
  private final List<String> below;
  private final int width;

  private TextTable(Result result, int width) {
    this.width = width;
    rows = FamilyRows.of(result.rows());
    List<String> filled =
        Stream.concat(Stream.of(FamilyRows.ALSO_ON, "serves"), result.columns().stream())
            .filter(column -> !LEFT_OUT.contains(column))
            .filter(column -> !IN_DDL.contains(column) || !result.columns().contains("ddl"))
            .filter(column -> rows.stream().anyMatch(row -> row.hasNonNull(column)))
            .toList();
    below = filled.stream().filter(BELOW::contains).toList();
    columns =
        filled.stream()
            .filter(column -> !BELOW.contains(column))
            .sorted(Comparator.comparing(LAST::contains))
            .toList();
  }

  static String render(Result result) {
    return render(result, Wrapping.widthIf("amaze.output_is_terminal"));
  }

  /**
   * A table, or one paragraph for each row where that is too wide, as with psql's {@code \x auto}.
   */
  static String render(Result result, int width) {
    TextTable table = new TextTable(result, width);
    if (table.columns.isEmpty()) {
      return "";
    }
    return table.aligned().orElseGet(table::expanded) + table.total(result.rows());
  }

  private Optional<String> aligned() {
    List<StringBuilder> lines = Stream.generate(StringBuilder::new).limit(rows.size() + 1).toList();
    for (String column : columns) {
      int room =
          width == Wrapping.NONE
              ? LONGEST_QUERY
              : Math.max(SHORTEST_QUERY, width - lines.get(0).length());
      List<String> cells = new ArrayList<>(List.of(heading(column)));
      rows.forEach(row -> cells.add(cell(column, row.path(column), room)));
      int widest = cells.stream().mapToInt(String::length).max().orElse(0);
      if (lines.get(0).length() + widest > width) {
        return Optional.empty();
      }
      boolean numeric = rows.stream().anyMatch(row -> row.path(column).isNumber());
      for (int i = 0; i < lines.size(); i++) {
        String padding = " ".repeat(widest - cells.get(i).length());
        lines.get(i).append(numeric ? padding + cells.get(i) : cells.get(i) + padding).append("  ");
      }
    }
    StringBuilder table = new StringBuilder();
    for (int i = 0; i < lines.size(); i++) {
      table.append(lines.get(i).toString().stripTrailing()).append('\n');
      table.append(i == 0 ? "" : sentences(rows.get(i - 1)));
    }
    return Optional.of(table.toString());
  }

  /** The last column leads, and the others follow on one line. */
  private String expanded() {
    String lead =
        columns.stream().anyMatch(LAST::contains)
            ? columns.get(columns.size() - 1)
            : columns.get(0);
    StringBuilder text = new StringBuilder();
    for (ObjectNode row : rows) {
      String figures =
          columns.stream()
              .filter(column -> !column.equals(lead) && row.hasNonNull(column))
              .map(column -> heading(column) + ": " + cell(column, row.path(column), width))
              .collect(joining(", "));
      text.append('\n')
          .append(
              Wrapping.lines(
                  "",
                  cell(lead, row.path(lead), Math.max(LONGEST_QUERY, 2 * width - 20)),
                  2,
                  width,
                  SQL.contains(lead)))
          .append(
              figures.isEmpty()
                  ? ""
                  : Wrapping.lines(INDENT, figures, INDENT.length() + 2, width, false))
          .append(sentences(row));
    }
    return text.toString();
  }

  private String sentences(ObjectNode row) {
    StringBuilder text = new StringBuilder();
    for (String column : below) {
      String label = INDENT + column + ": ";
      int room =
          width == Wrapping.NONE ? LONGEST_QUERY : Math.max(LONGEST_QUERY, width - label.length());
      for (String line : cell(column, row.path(column), room).lines().toList()) {
        text.append(Wrapping.lines(label, line, INDENT.length() + 2, width, SQL.contains(column)));
        label = " ".repeat(label.length());
      }
    }
    return text.toString();
  }

  /** The summary may have left the screen, so advice ends with its total and the next step. */
  private String total(List<ObjectNode> all) {
    ObjectNode first = all.get(0);
    if (width == Wrapping.NONE
        || !columns.containsAll(List.of("ddl", "saving_pct"))
        || first.has("database")) {
      return "";
    }
    Map<Boolean, List<ObjectNode>> byDrop =
        all.stream().collect(partitioningBy(row -> row.path("action").asText().equals("drop")));
    List<String> steps = new ArrayList<>();
    byDrop.forEach(
        (drop, some) -> {
          Bytes size =
              new Bytes(some.stream().mapToLong(row -> row.path("size_bytes").asLong()).sum());
          if (!some.isEmpty()) {
            steps.add(
                Phrases.indexes(some.size()) + " of " + size + (drop ? " to drop" : " to build"));
          }
        });
    double saving = all.stream().mapToDouble(row -> row.path("saving_pct").asDouble()).sum() / 100;
    String total =
        "In all: %s, which would %s %s of workload time."
            .formatted(
                String.join(" and ", steps),
                saving < 0 ? "cost" : "save",
                Phrases.percent(Math.min(1, Math.abs(saving))));
    return "\n"
        + Wrapping.lines("", total, 0, width, false)
        + (first.hasNonNull("run_id") && saving > 0
            ? "To carry that out: amaze apply --run-id " + first.path("run_id") + " CONNECTION\n"
            : "");
  }

  private static String heading(String column) {
    return column.replace("_bytes", "");
  }

  private static String cell(String column, JsonNode value, int longestQuery) {
    if (value.isNull() || value.isMissingNode()) {
      return "";
    }
    if (column.endsWith("_bytes")) {
      return new Bytes(value.asLong()).toString();
    }
    if (value.isFloatingPointNumber()) {
      return String.format(
          Locale.ROOT, column.equals("utility") ? "%.6f" : "%.2f", value.asDouble());
    }
    String text =
        value.isArray()
            ? String.join(", ", Json.texts(value))
            : value.isObject() ? value.toString() : value.asText();
    if (SQL.contains(column)) {
      // Spaces matter inside quotes, and a comment in a script ends with its line.
      return (column.equals("fix") ? text.lines() : Stream.of(text))
          .map(line -> line.replaceAll("[\\p{Cc}\\p{Zl}\\p{Zp}]+", " ").strip())
          .collect(joining("\n"));
    }
    return column.equals("query") || column.equals("serves")
        ? StatementLabel.line(text, longestQuery)
        : Phrases.line(text, Integer.MAX_VALUE);
  }
}
