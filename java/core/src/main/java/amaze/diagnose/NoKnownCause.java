package amaze.diagnose;

import amaze.text.Phrases;
import amaze.workload.PlannedStatement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Ends the list: it says what is known of a statement that no cause explains. */
final class NoKnownCause implements Cause {

  private static final double FAR_MORE = 10;

  @Override
  public Optional<Finding> find(ExpensiveStatement statement) {
    List<String> sentences = new ArrayList<>(List.of(statement.blocksSentence()));
    PlannedStatement planned = statement.planned();
    if (planned.writes().isEmpty()
        && statement.blocks() > FAR_MORE * (statement.predictedBlocks() + FAR_MORE)) {
      sentences.add(
          "Today's plan is predicted to touch "
              + Phrases.rounded(statement.predictedBlocks())
              + ", so the calls have had another plan or other values, or they call functions that read tables.");
    }
    planned.writes().stream()
        .findFirst()
        .ifPresent(
            write ->
                sentences.add(
                    "It writes about %s a call to %s, which has %s."
                        .formatted(
                            Phrases.count(
                                Math.round(write.rows() / (double) planned.statement().calls()),
                                "row",
                                "rows"),
                            write.table().sql(),
                            Phrases.indexes(write.table().indexes().size()))));
    statement.scans().stream()
        .findFirst()
        .ifPresent(
            scan ->
                sentences.add(
                    "Its most expensive scan is the "
                        + scan.node().typeName()
                        + " on "
                        + scan.heap().sql()
                        + "."));
    sentences.add("amaze has found no index that makes it much cheaper.");
    return Optional.of(Finding.withoutFix("no known cause", String.join(" ", sentences)));
  }
}
