package amaze.review;

import amaze.catalog.Table;
import amaze.spi.Deadline;
import amaze.spi.EventListener;
import amaze.text.Phrases;
import amaze.workload.DatabaseContext;
import amaze.workload.PlannedStatement;
import amaze.workload.WorkloadPlanner;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongFunction;

/** A call whose plan a migration has made worse. */
record Slowdown(PlannedCall before, PlannedCall after) {
  private static final double LEAST_FACTOR = 2;

  /** It must also add the cost of reading so many rows. */
  private static final double LEAST_ROWS = 5_000;

  /**
   * Compares two plans for the same values.
   *
   * @param changed for a table, the columns that are new or have another type
   */
  static Optional<Slowdown> of(
      PlannedCall before,
      PlannedCall after,
      DatabaseContext server,
      LongFunction<Set<String>> changed,
      EventListener events) {

    Slowdown found = new Slowdown(before, after);
    if (!found.isNotable(server)) {
      return Optional.empty();
    }
    Set<String> columns = new HashSet<>();
    after.tables().forEach(table -> columns.addAll(changed.apply(table.oid())));
    if (Collections.disjoint(columns, after.searchedNames())) {
      return Optional.of(found);
    }
    // The application's parameters take a column's new type, where the drawn values have the old.
    return replanned(before.statement(), server, events)
        .map(again -> new Slowdown(before, again))
        .filter(again -> again.isNotable(server) && !again.onlyLacksStatistics(server));
  }

  /** From its recorded text, with the cheapest values that are drawn now. */
  static Optional<PlannedCall> replanned(
      PlannedStatement statement, DatabaseContext server, EventListener events) {
    return WorkloadPlanner.plan(server, List.of(statement.statement()), Deadline.NEVER, events)
        .planned()
        .stream()
        .filter(each -> each.statement().text().equals(statement.statement().text()))
        .min(Comparator.comparingDouble(each -> each.today().cost()))
        .flatMap(each -> PlannedCall.of(server, each));
  }

  double factor() {
    return after.plan().cost() / Math.max(0.01, before.plan().cost());
  }

  Finding finding(Optional<Cures.Cure> cure) {
    Table table =
        after.tables().stream()
            .max(
                Comparator.comparing(
                        (Table each) -> !before.access(each.oid()).equals(after.access(each.oid())))
                    .thenComparing(each -> each.storage().rows()))
            .orElse(before.tables().get(0));
    String was = before.access(table.oid());
    String is = after.access(table.oid());
    return new Finding(
        Finding.Kind.SLOWER_STATEMENT,
        StatementForm.identity(before.text()),
        table.sql(),
        null,
        before.text(),
        null,
        "The planner's cost of this statement of production rises %s times, from %s to %s.%s"
            .formatted(
                Phrases.rounded(factor()),
                Phrases.rounded(before.plan().cost()),
                Phrases.rounded(after.plan().cost()),
                was.equals(is) || was.isEmpty() || is.isEmpty()
                    ? ""
                    : " It reads %s (%s rows) through %s, and no longer through %s."
                        .formatted(table.sql(), Phrases.rounded(table.storage().rows()), is, was)),
        cure.map(Cures.Cure::fix)
            .orElse("Keep what its plan has relied on, or change the statement."),
        cure.map(Cures.Cure::indexes).orElse(List.of()));
  }

  private boolean isNotable(DatabaseContext server) {
    return factor() >= LEAST_FACTOR
        && after.plan().cost() - before.plan().cost()
            >= LEAST_ROWS * server.costModel().costs().row()
        && !(before.shape().equals(after.shape())
            && before.lookedUpNames().equals(after.lookedUpNames()));
  }

  /** Whether its lookups are still possible, so that the next ANALYZE will bring them back. */
  private boolean onlyLacksStatistics(DatabaseContext server) {
    PlannedStatement statement = after.statement();
    Set<String> columns = new HashSet<>();
    before.tables().forEach(table -> table.columns().forEach(column -> columns.add(column.name())));
    columns.retainAll(before.lookedUpNames());
    return !columns.isEmpty()
        && PlannedCall.of(
                server, statement, statement.actor().with("enable_seqscan", "off"), statement.sql())
            .filter(
                forced ->
                    forced.lookedUpNames().containsAll(columns)
                        && forced.scanned(server, 1).stream()
                            .allMatch(table -> !forced.indexes(table.oid()).isEmpty()))
            .isPresent();
  }
}
