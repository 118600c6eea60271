package amaze.history.statements;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class StatementHistoryTest {
  private static SnapshotDelta night(
      int number, long era, boolean quiet, double calls, double each) {
    Map<String, ExecutionStats> figures =
        calls == 0
            ? Map.of()
            : Map.of(
                "q", new ExecutionStats(calls, calls * each, calls * each * each, calls, calls));
    return new SnapshotDelta(end(number - 1), end(number), era, quiet, figures);
  }

  private static Instant end(int night) {
    return Instant.EPOCH.plus(Duration.ofDays(night));
  }

  @Test
  void earlierPeriodsCountLessAndAreForgottenInTheEnd() {
    assertThat(
            new StatementHistory(List.of(night(1, 0, true, 100, 1), night(2, 0, true, 10, 1)))
                .decayedCalls())
        .containsEntry("q", 85.0);
    List<SnapshotDelta> once =
        IntStream.rangeClosed(1, 10)
            .mapToObj(number -> night(number, 0, true, number == 1 ? 1 : 0, 1))
            .toList();
    assertThat(new StatementHistory(once.subList(0, 8)).decayedCalls()).containsKey("q");
    assertThat(new StatementHistory(once).decayedCalls()).isEmpty();
  }

  @Test
  void neitherSideOfAChangeHoldsCallsUnderOtherIndexes() {
    StatementHistory statementHistory =
        new StatementHistory(
            List.of(
                night(1, 0, true, 9, 50),
                night(2, 1, false, 9, 500),
                night(3, 1, true, 9, 2),
                night(4, 2, false, 9, 500),
                night(5, 2, true, 9, 30)));
    assertThat(
            statementHistory
                .until(end(2))
                .latest("q")
                .orElseThrow()
                .figures()
                .millisecondsPerCall())
        .isEqualTo(50);
    assertThat(statementHistory.firstAfter("q", end(1)).orElseThrow().millisecondsPerCall())
        .isEqualTo(2);
    assertThat(statementHistory.latest("q").orElseThrow().figures().millisecondsPerCall())
        .isEqualTo(30);
    assertThat(statementHistory.firstAfter("q", end(5))).isEmpty();
  }
}
