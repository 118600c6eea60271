package amaze.cli;

import static java.util.stream.Collectors.joining;

import amaze.catalog.Bytes;
import amaze.command.Result;
import amaze.report.FamilyRows;
import amaze.text.Json;
import amaze.text.Phrases;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/** Rows for a person to read. JSON has what this shortens or leaves out. */
final class TextTable {
  /** Sentences, which go below their row. */
  private static final Set<String> BELOW =
      Set.of(
          FamilyRows.ALSO_ON,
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

  private static final int LONGEST_QUERY = 80;

  private TextTable() {}

  static String render(Result result) {
    List<String> columns = new ArrayList<>(result.columns());
    columns.add(0, FamilyRows.ALSO_ON);
    return renderAll(new Result(columns, FamilyRows.of(result.rows())));
  }

  private static String renderAll(Result result) {
    List<String> filled =
        result.columns().stream()
            .filter(column -> !LEFT_OUT.contains(column))
            .filter(column -> !IN_DDL.contains(column) || !result.columns().contains("ddl"))
            .filter(column -> result.rows().stream().anyMatch(row -> row.hasNonNull(column)))
            .toList();
    List<String> columns =
        filled.stream()
            .filter(column -> !BELOW.contains(column))
            .sorted(Comparator.comparing(LAST::contains))
            .toList();
    if (columns.isEmpty()) {
      return "";
    }
    List<List<String>> cells = new ArrayList<>();
    cells.add(columns.stream().map(column -> column.replace("_bytes", "")).toList());
    result
        .rows()
        .forEach(
            row ->
                cells.add(columns.stream().map(column -> cell(column, row.path(column))).toList()));

    StringBuilder[] lines =
        Stream.generate(StringBuilder::new).limit(cells.size()).toArray(StringBuilder[]::new);
    for (int i = 0; i < columns.size(); i++) {
      int place = i;
      int width = cells.stream().mapToInt(row -> row.get(place).length()).max().orElse(0);
      boolean numeric =
          result.rows().stream().anyMatch(row -> row.path(columns.get(place)).isNumber());
      for (int row = 0; row < lines.length; row++) {
        String text = cells.get(row).get(i);
        String padding = " ".repeat(width - text.length());
        lines[row].append(numeric ? padding + text : text + padding).append("  ");
      }
    }

    StringBuilder table = new StringBuilder();
    for (int i = 0; i < lines.length; i++) {
      table.append(lines[i].toString().stripTrailing()).append('\n');
      JsonNode row = i == 0 ? Json.object() : result.rows().get(i - 1);
      filled.stream()
          .filter(column -> BELOW.contains(column) && row.hasNonNull(column))
          .forEach(
              column ->
                  table
                      .append("    ")
                      .append(column)
                      .append(": ")
                      .append(cell(column, row.path(column)))
                      .append('\n'));
    }
    return table.toString();
  }

  private static String cell(String column, JsonNode value) {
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
    if (column.equals("fix")) {
      // A comment in a script ends with its line.
      return text.lines()
          .map(line -> Phrases.line(line, Integer.MAX_VALUE))
          .collect(joining("\n         "));
    }
    return Phrases.line(text, column.equals("query") ? LONGEST_QUERY : Integer.MAX_VALUE);
  }
}
