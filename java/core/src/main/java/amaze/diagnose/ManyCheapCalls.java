package amaze.diagnose;

import amaze.text.Phrases;
import amaze.workload.PlannedStatement;
import amaze.workload.Workload;
import java.util.Optional;

/** One call does about as little as a call can, and the time is in their number. */
record ManyCheapCalls(Workload workload) implements Cause {
  private static final long FEWEST_CALLS = 500;
  private static final double FEW_BLOCKS = 30;

  /** A call that takes longer in so few blocks computes or waits. */
  private static final double MOST_MILLISECONDS = 2;

  @Override
  public Optional<Finding> find(ExpensiveStatement statement) {
    PlannedStatement planned = statement.planned();
    long calls =
        workload.planned().stream()
            .filter(
                each ->
                    each.statement().text().equals(planned.statement().text())
                        && each.origin().equals(planned.origin()))
            .mapToLong(each -> each.statement().calls())
            .sum();
    if (planned.statement().measured().isEmpty()
        || calls < FEWEST_CALLS
        || statement.blocks() > FEW_BLOCKS
        || planned.callMilliseconds() > MOST_MILLISECONDS) {
      return Optional.empty();
    }
    return Optional.of(
        Finding.withoutFix(
            "many cheap calls",
            "It was called %s times, and a call takes %s. %s Call it less often: handle many rows in one call, as with = ANY (array), or cache the result."
                .formatted(
                    Phrases.rounded((double) calls),
                    Phrases.milliseconds(planned.callMilliseconds()),
                    statement.blocksSentence())));
  }
}
