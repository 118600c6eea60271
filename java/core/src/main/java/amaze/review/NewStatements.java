package amaze.review;

import amaze.db.Database;
import amaze.sql.Token;
import amaze.sql.Tokens;
import amaze.text.Arguments;
import amaze.text.Resources;
import amaze.workload.Call;
import amaze.workload.JsonStatementSource;
import amaze.workload.SqlTextSource;
import amaze.workload.Statement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Picks from what a test suite has run the statements that production does not know. */
final class NewStatements {
  private NewStatements() {}

  /** Those of logs, exports and SQL files, whichever role ran them in whichever database. */
  static List<Statement> given(Arguments arguments, String role) {
    List<Statement> all =
        new ArrayList<>(SqlTextSource.of(arguments.texts("queries").orElse(List.of()), role));
    arguments
        .json()
        .path("statements")
        .forEach(each -> all.add(JsonStatementSource.statement(each, role)));
    return all;
  }

  /**
   * Each without the test's values, calls and times, and with the text of one of its calls.
   *
   * @param known as {@link StatementForm#identity} gives them
   */
  static Map<Statement, String> among(
      List<Statement> given, Set<String> known, Database catalog, boolean hasStandIns) {
    Set<String> labels =
        catalog.query(Resources.sql(NewStatements.class, "common-labels.sql")).stream()
            .map(row -> row.text("label"))
            .collect(Collectors.toSet());
    Map<Statement, String> found = new LinkedHashMap<>();
    Map<List<Object>, Statement> forms = new LinkedHashMap<>();
    for (Statement statement : given) {
      if (known.contains(StatementForm.identity(statement.text()))) {
        continue;
      }
      List<String> calls =
          statement.examples().isEmpty()
              ? List.of(statement.text())
              : statement.examples().stream().map(Call::sql).toList();
      for (String call : calls) {
        Optional<Tokens> query =
            JsonStatementSource.query(call, Tokens.of(call))
                .filter(tokens -> !emptiesTable(tokens));
        if (query.isPresent()) {
          String text =
              StatementForm.withoutValues(
                  hasStandIns ? RecentMoments.withoutLongPeriods(query.get()) : query.get(),
                  labels);
          Statement general =
              new Statement(
                  text, statement.role(), 1, Optional.empty(), statement.searchPath(), List.of());
          if (forms.putIfAbsent(
                  List.of(StatementForm.key(text), variant(text, labels), statement.searchPath()),
                  general)
              == null) {
            found.put(general, query.get().text());
          }
        }
      }
    }
    return found;
  }

  /** As between two tests. Its foreign keys' checks would count as scans. */
  private static boolean emptiesTable(Tokens query) {
    return query.get(0).is("delete") && query.find("where") == query.size();
  }

  /** A label, and whether a pattern starts with a wildcard, decide which index can serve. */
  private static List<String> variant(String text, Set<String> labels) {
    return Tokens.of(text).list().stream()
        .filter(Token::isLiteral)
        .map(Token::value)
        .map(value -> labels.contains(value) ? value : value.startsWith("%") ? "%" : "")
        .toList();
  }
}
