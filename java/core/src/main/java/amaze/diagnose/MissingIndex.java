package amaze.diagnose;

import amaze.text.Phrases;
import java.util.Optional;

/**
 * The planner, shown a new index, finds a cheaper plan.
 *
 * @param mostLeft the largest share of the statement's time that the new plan may take
 */
record MissingIndex(double mostLeft) implements Cause {
  @Override
  public Optional<Finding> find(ExpensiveStatement statement) {
    return statement
        .gain()
        .filter(gain -> gain.ratio() <= mostLeft)
        .map(
            gain ->
                gain.finding("missing index", today(statement, gain) + statement.blocksSentence()));
  }

  private static String today(ExpensiveStatement statement, IndexGain gain) {
    return statement.scans().stream()
        .filter(
            scan -> gain.indexes().stream().anyMatch(index -> index.table().equals(scan.table())))
        .findFirst()
        .map(
            scan ->
                "It reads "
                    + scan.heap().sql()
                    + scan.index()
                        .map(name -> " through the index " + Phrases.quoted(name) + ". ")
                        .orElse(
                            scan.isSequential()
                                ? " in a sequential scan. "
                                : " in a " + scan.node().typeName() + ". "))
        .orElse("");
  }
}
