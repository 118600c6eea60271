package amaze.search;

import static amaze.search.Matrices.UNIT;
import static org.assertj.core.api.Assertions.assertThat;

import amaze.search.ParetoFrontier.Point;
import amaze.search.PlanCostMatrix.Item;
import amaze.search.PlanCostMatrix.Option;
import amaze.spi.Deadline;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.statistics.Statistics;
import org.junit.jupiter.api.Test;

class StagedSearchTest {
  /** Each size that a configuration can have, and the first budget of each stage. */
  private static final long[] BUDGETS =
      LongStream.rangeClosed(0, 34).flatMap(i -> LongStream.of(i * UNIT, i * UNIT + 1)).toArray();

  /** Each budget gets a run of its own, as it would from a user. */
  @Property(seed = "1", tries = 60)
  void aBudgetGetsTheBestObjectiveThatPredictsNoLessThanAnySmallerBudget(
      @ForAll long seed, @ForAll @IntRange(min = 2, max = 8) int maxIndexes) {
    List<Score> all = new HiddenMatrix(seed).everyScore();
    double promised = 0;
    boolean conflict = false;
    List<Object> earlierWork = List.of();
    for (long budget : BUDGETS) {
      HiddenMatrix planner = new HiddenMatrix(seed);
      Score answer = planner.search(budget, maxIndexes, Deadline.NEVER);

      assertThat(answer.bytes()).isLessThanOrEqualTo(budget);
      assertThat(answer.count()).isLessThanOrEqualTo(maxIndexes);
      assertThat(answer.predicted()).isGreaterThanOrEqualTo(promised);
      assertThat(planner.checked).contains(answer);
      for (Score other : planner.checked) {
        if (other.bytes() <= budget && other.objective() > answer.objective()) {
          assertThat(other.predicted()).isLessThan(promised);
        }
      }
      assertThat(planner.work.subList(0, earlierWork.size())).isEqualTo(earlierWork);
      Score bestByObjective =
          all.stream()
              .filter(each -> each.bytes() <= budget && each.count() <= maxIndexes)
              .findFirst()
              .orElseThrow();
      conflict |= bestByObjective.predicted() < promised;
      promised = answer.predicted();
      earlierWork = planner.work;
    }
    // The objective alone would have broken the promise on these matrices.
    Statistics.collect(conflict);
    Statistics.coverage(seen -> seen.check(true).count(count -> count >= 10));
  }

  @Property(seed = "1", tries = 30)
  void aLargerBudgetNeverPredictsLessWhereRiskyAnswersAreRefused(@ForAll long seed) {
    List<Double> predictions = new ArrayList<>();
    for (long budget : BUDGETS) {
      HiddenMatrix planner = new HiddenMatrix(seed);
      planner.toleratedRisk = 6;
      predictions.add(planner.search(budget, 8, Deadline.NEVER).predicted());
    }
    assertThat(predictions).isSorted();
  }

  @Test
  void withNoTimeLeftItStillChecksAnAnswerAtTheBudget() {
    HiddenMatrix planner = new HiddenMatrix(1);

    Score answer = planner.search(30 * UNIT, 8, Deadline.after(Duration.ofSeconds(-1)));

    assertThat(answer.objective()).isPositive();
    assertThat(planner.checked).contains(answer);
  }

  /** A planner that shows some plans from the start, and the others once it has chosen them. */
  private static final class HiddenMatrix implements StagedSearch.Checker {
    private final PlanCostMatrix truth;
    private final Random random;
    private final boolean cheap;
    private double toleratedRisk = Double.POSITIVE_INFINITY;
    private final Set<Option> seen = new HashSet<>();
    private final List<Score> checked = new ArrayList<>(List.of(Matrices.NOTHING.score()));
    private final List<Object> work = new ArrayList<>();

    HiddenMatrix(long seed) {
      truth = Matrices.random(seed, true);
      random = new Random(seed);
      cheap = seed % 2 == 0;
      truth.statements().stream()
          .flatMap(List::stream)
          .filter(option -> option.needs().length == 0 || random.nextBoolean())
          .forEach(seen::add);
    }

    Score search(long budget, int maxIndexes, Deadline deadline) {
      long allBytes = truth.items().stream().mapToLong(Item::bytes).sum();
      StagedSearch search =
          new StagedSearch(this, Matrices.NOTHING, maxIndexes, allBytes, toleratedRisk);
      assertThat(search.run(budget, deadline)).isEqualTo(!deadline.passed());
      return search.frontier().answer(budget).score();
    }

    List<Score> everyScore() {
      return IntStream.range(0, 1 << truth.items().size())
          .mapToObj(bits -> Matrices.score(truth, BitSet.valueOf(new long[] {bits})))
          .sorted(Comparator.comparingDouble(score -> -score.objective()))
          .toList();
    }

    @Override
    public PlanCostMatrix plansSeen(long bytes) {
      return PlanCostMatrix.of(
          truth.items(),
          truth.statements().stream()
              .map(options -> options.stream().filter(seen::contains).toList())
              .toList());
    }

    @Override
    public void probe(BitSet configuration, long bytes, int count) {
      work.add(List.of(configuration, bytes, count));
      BitSet more = (BitSet) configuration.clone();
      more.set(random.nextInt(truth.items().size()));
      plan(more);
    }

    @Override
    public List<Point> check(List<BitSet> configurations, boolean leaveOneOut) {
      work.add(configurations);
      List<Point> points = configurations.stream().map(this::plan).toList();
      points.forEach(point -> checked.add(point.score()));
      return points;
    }

    @Override
    public BitSet withoutRegressions(BitSet configuration) {
      return configuration.get(0, configuration.length() - 1);
    }

    @Override
    public Score rescore(BitSet configuration) {
      return Matrices.score(truth, configuration);
    }

    @Override
    public boolean isCheap() {
      return cheap;
    }

    @Override
    public double workloadMilliseconds() {
      return 100.0 * truth.statements().size();
    }

    private Point plan(BitSet configuration) {
      truth.statements().forEach(options -> seen.add(Matrices.taken(options, configuration)));
      return new Point(configuration, Matrices.score(truth, configuration));
    }
  }
}
