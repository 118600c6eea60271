package amaze.cost;

import amaze.catalog.Table;
import amaze.cost.JoinClauses.Equality;
import amaze.plan.Clause;
import amaze.plan.NodeType;
import amaze.plan.PlanNode;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Counts a scan's rows on its statement's samples. A scan with a parameter finds the rows of the
 * keys that its outer side really has, which under skew are far more than the mean key's.
 *
 * @param otherwise the rule whose answer it corrects
 */
record CountedScanRows(ScanConditions conditions, RowCountRule otherwise)
    implements RowCountRule, Correction {
  @Override
  public Optional<RowCounts> count(Question question) {
    PlanNode scan = question.node();
    QueryProfile query = question.joins().query();
    JoinSample.Source source = query.sample().source(scan.alias()).orElse(null);
    if (!scan.scansTable() || source == null) {
      return Optional.empty();
    }
    Table table = query.graph().table(scan.alias()).orElseThrow();
    RowCounts planned = otherwise.count(question).orElseThrow();
    // A plan can add a condition of its own, as for min() and max().
    Optional<Double> output =
        conditions.own(scan, table, query).omitted() > source.filter().omitted()
            ? Optional.empty()
            : output(question, source);
    double returned = output.orElse(planned.output());
    double scaled = planned.input() * returned / planned.output();
    double read;
    if (scan.is(NodeType.SEQ_SCAN)) {
      read = planned.input();
    } else if (scan.has(Clause.FILTER)) {
      read = input(question, table, planned.input()).orElse(planned.input());
    } else {
      read = scaled;
    }
    // A simulated lookup returns the rows of all its loops, and reads those of one.
    return Optional.of(
        new RowCounts(
            returned, scan.fetchedRows().isPresent() ? planned.input() : Math.max(returned, read)));
  }

  private static Optional<Double> output(Question question, JoinSample.Source source) {
    PlanNode scan = question.node();
    QueryProfile query = question.joins().query();
    JoinSample sample = query.sample();
    JoinClauses joins = query.graph().scanClauses(scan);
    List<Equality> parameters = joins.from(Set.of(scan.alias()));
    if (parameters.isEmpty()) {
      return sample
          .filteredRows(scan.alias())
          .filter(any -> joins.comparisons() == 0)
          .map(rows -> rows / question.sharedAmong());
    }
    double kept = joins.keptBy(any -> true);
    return sample
        .matches(question.outer(), source.filter().byColumns().keySet(), parameters)
        .flatMap(
            rows ->
                query
                    .filteredRows(scan.alias())
                    .map(all -> kept * rows * all / sample.joinedRows(scan.alias())));
  }

  /** What the index returns. */
  private Optional<Double> input(Question question, Table table, double planned) {
    PlanNode scan = question.node();
    QueryProfile query = question.joins().query();
    List<Equality> parameters =
        query
            .graph()
            .clauses(scan, Clause.INDEX_COND, Clause.RECHECK_COND)
            .from(Set.of(scan.alias()));
    ScanConditions.Tests selected = conditions.selected(scan, table, query);
    Set<Set<String>> columns = selected.byColumns().keySet();
    if (selected.omitted() > parameters.size()
        || scan.input().filter(bitmap -> bitmap.is(NodeType.BITMAP_OR)).isPresent()) {
      return Optional.empty();
    }
    return parameters.isEmpty()
        ? query
            .sample()
            .selectedRows(scan.alias(), columns, planned)
            .map(rows -> rows / question.sharedAmong())
        : query.sample().matches(question.outer(), columns, parameters);
  }
}
