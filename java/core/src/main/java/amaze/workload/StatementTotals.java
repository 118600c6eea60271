package amaze.workload;

import java.util.Optional;

/** Totals that can be moved from one statement to another. What was not measured is zero. */
record StatementTotals(double calls, double milliseconds, double rows, double blocks) {
  static final StatementTotals NONE = new StatementTotals(0, 0, 0, 0);

  static StatementTotals of(Statement statement) {
    Optional<Statement.Measured> measured = statement.measured();
    return new StatementTotals(
        statement.calls(),
        measured.map(Statement.Measured::milliseconds).orElse(0.0),
        measured.flatMap(Statement.Measured::rows).orElse(0.0),
        measured.flatMap(Statement.Measured::blocks).orElse(0.0));
  }

  StatementTotals plus(StatementTotals other) {
    return new StatementTotals(
        calls + other.calls,
        milliseconds + other.milliseconds,
        rows + other.rows,
        blocks + other.blocks);
  }

  /** As shares of a whole. Of a total that is zero there, the share is that of the calls. */
  StatementTotals over(StatementTotals whole) {
    double ofCalls = calls / whole.calls;
    return new StatementTotals(
        ofCalls,
        whole.milliseconds > 0 ? milliseconds / whole.milliseconds : ofCalls,
        whole.rows > 0 ? rows / whole.rows : ofCalls,
        whole.blocks > 0 ? blocks / whole.blocks : ofCalls);
  }

  StatementTotals times(double factor) {
    return new StatementTotals(
        calls * factor, milliseconds * factor, rows * factor, blocks * factor);
  }

  /** The statement without this time and these blocks, which were spent on its behalf. */
  Statement takenFrom(Statement statement) {
    return new Statement(
        statement.text(),
        statement.role(),
        statement.calls(),
        statement
            .measured()
            .map(
                whole ->
                    new Statement.Measured(
                        whole.queryId(),
                        Math.max(0, whole.milliseconds() - milliseconds),
                        whole.rows(),
                        whole.blocks().map(all -> Math.max(0, all - blocks)),
                        whole.variation(),
                        whole.nested())),
        statement.searchPath(),
        statement.examples());
  }
}
