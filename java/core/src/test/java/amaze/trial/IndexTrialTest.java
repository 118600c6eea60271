package amaze.trial;

import static org.assertj.core.api.Assertions.assertThat;

import amaze.db.ExecutionRole;
import amaze.spi.AmazeException;
import amaze.spi.Deadline;
import amaze.workload.ReplayedCall;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** Trials of made-up statements, whose planner takes the first plan that the indexes allow. */
class IndexTrialTest {
  private static final List<Long> INDEXES = List.of(1L, 2L, 3L, 4L, 5L, 6L);

  private record Choice(Set<Long> needs, double milliseconds) {}

  private static final class Planner implements TimedStatement.Server {
    private final List<Choice> choices;
    private final boolean hasQueryIds;
    private int executions;
    private double spent;

    Planner(boolean hasQueryIds, List<Choice> choices) {
      this.choices = choices;
      this.hasQueryIds = hasQueryIds;
    }

    Choice choose(Set<Long> hidden) {
      return choices.stream()
          .filter(choice -> Collections.disjoint(choice.needs(), hidden))
          .findFirst()
          .orElseThrow();
    }

    @Override
    public CallTimer.CallPlan plan(ReplayedCall call, Set<Long> hidden) {
      Choice choice = choose(hidden);
      Set<String> names = choice.needs().stream().map(String::valueOf).collect(Collectors.toSet());
      return new CallTimer.CallPlan(
          choice.toString(), names, false, false, Duration.ZERO, Optional.empty());
    }

    @Override
    public boolean namesLeadingKey(String text, long index) {
      return true;
    }

    @Override
    public double cost(ReplayedCall call, Set<Long> hidden) {
      return choose(hidden).milliseconds();
    }

    @Override
    public Timing time(
        ReplayedCall call, Set<Long> hidden, CallTimer.CallPlan plan, Duration limit) {
      double time = Math.min(choose(hidden).milliseconds(), (double) limit.toMillis());
      if (choose(hidden).milliseconds() < 0) {
        throw new AmazeException("53100", "no space for secret", null, -1);
      }
      executions++;
      spent += time;
      boolean stopped = time < choose(hidden).milliseconds();
      return new Timing(time, Optional.of(time), 0, Optional.empty(), stopped);
    }

    TimedStatement statement(Deadline deadline) {
      TrialStatement statement =
          new TrialStatement(
              "",
              Optional.of(1L),
              Optional.of(1L).filter(any -> hasQueryIds),
              Set.of(),
              false,
              1,
              1,
              List.of(new ReplayedCall(ExecutionRole.of("app"), "", 1)),
              List.of(),
              Set.of(),
              Optional.empty(),
              Set.of(),
              Set.of(1L),
              Map.of());
      Map<Long, List<String>> names = new HashMap<>();
      INDEXES.forEach(index -> names.put(index, List.of(index.toString())));
      return new TimedStatement(statement, names, this, deadline);
    }
  }

  @Property(seed = "22", tries = 300)
  void noStatementEndsSlowerAndEachIndexThatStaysIsNeeded(@ForAll long seed) {
    Random random = new Random(seed);
    boolean hasQueryIds = random.nextInt(4) > 0;
    List<Planner> planners = Stream.generate(() -> draw(random, hasQueryIds)).limit(5).toList();
    List<TimedStatement> statements =
        planners.stream().map(each -> each.statement(Deadline.NEVER)).toList();
    IndexTrial trial = run(statements);

    Set<Long> needed = new HashSet<>();
    for (int i = 0; i < planners.size(); i++) {
      Planner planner = planners.get(i);
      Set<Long> hidden = new HashSet<>(trial.outcome(statements.get(i)).hidden().keySet());
      assertThat(hasQueryIds || hidden.isEmpty()).isTrue();
      INDEXES.stream().filter(index -> !trial.keeps(index)).forEach(hidden::add);
      Choice chosen = planner.choose(hidden);
      assertThat(chosen.milliseconds()).isLessThanOrEqualTo(1000);
      for (long index : chosen.milliseconds() < 1000 ? chosen.needs() : Set.<Long>of()) {
        Set<Long> more = new HashSet<>(hidden);
        more.add(index);
        if (planner.choose(more).milliseconds() > chosen.milliseconds()) {
          needed.add(index);
        }
      }
    }
    assertThat(INDEXES.stream().filter(trial::keeps)).containsExactlyInAnyOrderElementsOf(needed);
  }

  @Test
  void aPlanIsExecutedOnlyIfItChangesAndASlowOneIsStopped() {
    Planner unchanged = planner(new Choice(Set.of(), 1000));
    Planner served = planner(new Choice(Set.of(1L), 100), new Choice(Set.of(), 1000));
    Planner trapped = planner(new Choice(Set.of(1L), 3_600_000), new Choice(Set.of(), 1000));
    run(Stream.of(unchanged, served, trapped).map(each -> each.statement(Deadline.NEVER)).toList());

    assertThat(List.of(unchanged.executions, served.executions, trapped.executions))
        .containsExactly(0, 2, 2);
    assertThat(trapped.spent).isEqualTo(3500);
  }

  @Test
  void aPlanThatFailsIsKeptFromItsStatement() {
    Planner served = planner(new Choice(Set.of(1L), 100), new Choice(Set.of(), 1000));
    TimedStatement failing =
        planner(new Choice(Set.of(1L), -1), new Choice(Set.of(), 1000)).statement(Deadline.NEVER);
    IndexTrial trial = run(List.of(served.statement(Deadline.NEVER), failing));

    assertThat(trial.outcome(failing).hidden().get(1L).describe())
        .isEqualTo("failed (the disk is full (SQLSTATE 53100))");
  }

  @Test
  void ofTwoIndexesThatReplaceEachOtherTheBetterRankedStays() {
    Planner first =
        planner(
            new Choice(Set.of(1L), 100), new Choice(Set.of(2L), 100), new Choice(Set.of(), 1000));
    Planner second =
        planner(
            new Choice(Set.of(2L), 100), new Choice(Set.of(1L), 100), new Choice(Set.of(), 1000));
    IndexTrial trial =
        run(List.of(first.statement(Deadline.NEVER), second.statement(Deadline.NEVER)));

    assertThat(INDEXES.stream().filter(trial::keeps)).containsExactly(1L);
  }

  @Test
  void afterTheTimeLimitAnIndexIsUntriedAndStays() {
    Planner served = planner(new Choice(Set.of(1L), 100), new Choice(Set.of(), 1000));
    IndexTrial trial = run(List.of(served.statement(Deadline.after(Duration.ofSeconds(-1)))));

    assertThat(trial.finding(1)).isEqualTo(IndexTrial.Finding.UNTRIED);
    assertThat(trial.keeps(1)).isTrue();
    assertThat(served.executions).isZero();
  }

  @Test
  void aStatementDoesNotFallBackOnATrapWhenAnOlderIndexGoes() {
    Planner served = planner(new Choice(Set.of(1L), 100), new Choice(Set.of(), 1000));
    TimedStatement exposed =
        planner(
                new Choice(Set.of(6L), 10),
                new Choice(Set.of(1L), 9000),
                new Choice(Set.of(), 1000))
            .statement(Deadline.NEVER);
    IndexTrial trial =
        new IndexTrial(List.of(1L), Set.of(1L), List.of(served.statement(Deadline.NEVER), exposed));
    trial.run(Set.of());
    assertThat(trial.outcome(exposed).hidden()).isEmpty();

    trial.protectWithout(Set.of(6L));
    assertThat(trial.outcome(exposed).hidden()).containsOnlyKeys(1L);
  }

  @Test
  void aTrapThatCannotBeHiddenGoesBeforeAnOlderIndexDoes() {
    Planner served = planner(new Choice(Set.of(1L), 100), new Choice(Set.of(), 1000));
    List<Choice> choices =
        List.of(
            new Choice(Set.of(6L), 10), new Choice(Set.of(1L), 9000), new Choice(Set.of(), 1000));
    List<TimedStatement> statements =
        Stream.of(served, new Planner(false, choices))
            .map(each -> each.statement(Deadline.NEVER))
            .toList();
    IndexTrial trial = new IndexTrial(List.of(1L), Set.of(1L), statements);
    trial.run(Set.of());
    assertThat(trial.keeps(1)).isTrue();

    trial.protectWithout(Set.of(6L));
    assertThat(trial.keeps(1)).isFalse();
    assertThat(trial.finding(1)).isEqualTo(IndexTrial.Finding.REJECTED);
    assertThat(statements).allMatch(each -> trial.outcome(each).hidden().isEmpty());
  }

  private static IndexTrial run(List<TimedStatement> statements) {
    IndexTrial trial = new IndexTrial(INDEXES, Set.copyOf(INDEXES), statements);
    trial.run(Set.of());
    return trial;
  }

  private static Planner planner(Choice... choices) {
    return new Planner(true, List.of(choices));
  }

  private static Planner draw(Random random, boolean hasQueryIds) {
    List<Choice> choices = new ArrayList<>();
    for (int left = random.nextInt(6); left > 0; left--) {
      Set<Long> needs =
          random.longs(1 + random.nextInt(3), 1, 7).boxed().collect(Collectors.toSet());
      choices.add(new Choice(needs, 1000 * Math.pow(3, random.nextInt(5) - 2)));
    }
    choices.add(new Choice(Set.of(), 1000));
    return new Planner(hasQueryIds, choices);
  }
}
