package amaze.diagnose;

import amaze.plan.Clause;
import amaze.plan.NodeType;
import amaze.plan.Plan;
import amaze.sql.Tokens;
import amaze.text.Phrases;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** The statement reads and discards far more rows for its OFFSET than it returns. */
final class DeepOffset implements Cause {
  private static final double FEWEST_SKIPPED = 1_000;
  private static final double NOTABLE_FACTOR = 3;

  /** About those of one lookup in an index. */
  private static final double LOOKUP_BLOCKS = 4;

  private static final String REMEDY =
      " Start from the last row of the previous page instead, as in WHERE (sort keys) > (their last values).";

  @Override
  public Optional<Finding> find(ExpensiveStatement statement) {
    Tokens sql = Tokens.of(statement.planned().sql());
    Plan plan = statement.plan();
    int offset = sql.find("offset");
    if (offset == sql.size() || !plan.root().is(NodeType.LIMIT)) {
      return Optional.empty();
    }
    boolean filters =
        plan.nodes().stream()
            .anyMatch(node -> node.has(Clause.FILTER) || node.has(Clause.JOIN_FILTER));
    if (filters && statement.indexesLeave(0.2)) {
      return Optional.empty();
    }
    return (statement.hasDrawnValues()
            ? byBlocks(statement, filters)
            : byPlan(statement, sql, offset))
        .map(
            evidence ->
                Finding.withoutFix(
                    "deep offset", evidence + " " + statement.blocksSentence() + REMEDY));
  }

  /** It gives only the order of magnitude, since the number is a value of a call. */
  private static Optional<String> byPlan(ExpensiveStatement statement, Tokens sql, int offset) {
    int place =
        IntStream.range(offset, sql.size())
            .filter(i -> sql.get(i).isLiteral())
            .findFirst()
            .orElse(offset);
    String value = place == offset ? "" : sql.get(place).value();
    if (!value.matches("\\d{1,18}") || Double.parseDouble(value) < FEWEST_SKIPPED) {
      return Optional.empty();
    }
    String firstPage = sql.slice(0, place).text() + " 0 " + sql.from(place + 1).text();
    return ExpensiveStatement.explain(statement.server(), statement.planned().actor(), firstPage)
        .map(plan -> plan.cost() / statement.plan().cost())
        .filter(ratio -> NOTABLE_FACTOR * ratio <= 1)
        .map(
            ratio ->
                "Its OFFSET reads and discards at least %s rows. Without it, the plan would have %s of today's cost."
                    .formatted(
                        Phrases.rounded(
                            Math.pow(10, Math.floor(Math.log10(Double.parseDouble(value))))),
                        Phrases.percent(ratio)));
  }

  /** The recorded text has no number, but a first page cannot take many blocks for each row. */
  private static Optional<String> byBlocks(ExpensiveStatement statement, boolean filters) {
    // Before a sort or a hash every row is read, whatever the OFFSET.
    if (statement.plan().nodes().stream()
        .anyMatch(node -> node.is(NodeType.SORT, NodeType.AGGREGATE, NodeType.HASH))) {
      return Optional.empty();
    }
    List<TableScan> scans = statement.scans();
    double kept =
        filters
            ? scans.stream()
                .filter(scan -> !scan.hasIndexCondition())
                .mapToDouble(TableScan::plannedShare)
                .min()
                .orElse(1)
            : 1;
    double rows = statement.planned().statement().rowsPerCall().orElse(0.0);
    double firstPage =
        LOOKUP_BLOCKS
            + Math.max(1, rows) / Math.max(1e-6, kept) * (1 + LOOKUP_BLOCKS * (scans.size() - 1));
    return statement
        .recordedBlocks()
        .filter(blocks -> blocks >= NOTABLE_FACTOR * firstPage && (rows >= 1 || !filters))
        .map(
            any ->
                "It returns %s rows a call in the order that it reads them, which takes at most about %s blocks without its OFFSET."
                    .formatted(Phrases.rounded(rows), Phrases.rounded(firstPage)));
  }
}
