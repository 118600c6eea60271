package amaze.cli;

import amaze.catalog.Bytes;
import amaze.command.AllDatabases;
import amaze.command.Result;
import amaze.text.Markdown;
import amaze.text.Phrases;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;

/** Rows that have SQL, as a comment on a pull request. */
final class MarkdownAdvice {
  /** GitHub refuses a comment of more than 65,536 characters. */
  private static final int LONGEST = 60_000;

  private MarkdownAdvice() {}

  static String render(Result result) {
    List<ObjectNode> rows = result.rows();
    StringBuilder text = new StringBuilder("### Advice from amaze\n");
    for (int i = 0; i < rows.size(); i++) {
      String section = section(i + 1, result.columns(), rows.get(i));
      if (text.length() + section.length() > LONGEST) {
        return text + "\n" + (rows.size() - i) + " more did not fit. `--format sql` has all.\n";
      }
      text.append(section);
    }
    return rows.isEmpty() ? text + "\nThere is nothing to change.\n" : text.toString();
  }

  private static String section(int number, List<String> columns, ObjectNode row) {
    List<String> facts = new ArrayList<>();
    if (row.has(AllDatabases.COLUMN)) {
      facts.add("in " + Markdown.code(row.path(AllDatabases.COLUMN).asText()));
    }
    if (row.hasNonNull("size_bytes")) {
      facts.add(new Bytes(row.path("size_bytes").asLong()).toString());
    }
    if (row.hasNonNull("saving_pct")) {
      double saving = row.path("saving_pct").asDouble() / 100;
      facts.add(
          "predicted to %s %s of workload time"
              .formatted(saving < 0 ? "add" : "save", Phrases.percent(Math.abs(saving))));
    }
    String title;
    String sql;
    if (row.has("cause")) {
      title = Markdown.text(row.path("cause").asText());
      facts.add(
          Phrases.percent(row.path("time_pct").asDouble() / 100)
              + " of workload time in "
              + Markdown.code(Phrases.line(row.path("query").asText(), 200)));
      sql = row.path("fix").asText("");
    } else {
      title =
          (row.path("ddl").asText().startsWith("DROP") ? "Drop an index of " : "Index ")
              + Markdown.code(row.path("table_name").asText());
      sql = Format.SQL.render(new Result(columns, List.of(row)));
    }
    String undo = row.path(row.has("undo") ? "undo" : "definition").asText("");
    return "\n**%s. %s**%s\n\n%s\n"
            .formatted(
                number,
                title,
                facts.isEmpty() ? "" : ": " + String.join(", ", facts),
                Markdown.text(row.path(row.has("cause") ? "evidence" : "reason").asText("")))
        + (sql.isEmpty() ? "" : "\n" + Markdown.block("sql", sql))
        + (undo.isEmpty() ? "" : "\nTo take it back:\n\n" + Markdown.block("sql", undo));
  }
}
