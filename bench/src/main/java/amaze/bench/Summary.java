package amaze.bench;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Each of amaze's rows against the others: at each budget, and over all. A figure is null until
 * both sides are known.
 *
 * @param findings the sets that exceed their budget, and where amaze is behind
 */
record Summary(List<Line> lines, List<Spread> spreads, List<String> findings) {
  static final String ALL = "All";

  private static final double BEHIND = 1.05;

  /**
   * One advisor at one budget, or at {@link #ALL}.
   *
   * @param published against the best peer with HypoPG's sizes
   * @param trueSizes against the best with true sizes
   * @param overPromise the predicted saving less the measured one, in points. Over all budgets, the
   *     one farthest from 0
   * @param savedPct the measured saving
   * @param plainSavedPct that of plain amaze, for its other rows
   * @param adviceRatio the time to advise, over Extend's on the same statements
   */
  record Line(
      String advisor,
      String budget,
      @Nullable Match published,
      @Nullable Match trueSizes,
      @Nullable Integer regressed,
      @Nullable Double overPromise,
      @Nullable Double savedPct,
      @Nullable Double plainSavedPct,
      @Nullable Double adviceRatio) {
    @JsonProperty
    @Nullable Double savingShare() {
      return savedPct == null || plainSavedPct == null ? null : ratio(savedPct, plainSavedPct);
    }

    /** The time left, over what plain amaze leaves. */
    @JsonProperty
    @Nullable Double timeShare() {
      return savedPct == null || plainSavedPct == null
          ? null
          : ratio(100 - savedPct, 100 - plainSavedPct);
    }
  }

  /** The time that amaze leaves over what the best peer leaves, and that peer's regressions. */
  record Match(@Nullable String bestPeer, double ratio, int regressed) {}

  /** The time left by amaze's advice under each of several ANALYZEs. */
  record Spread(String budget, List<Double> seconds) {
    @JsonProperty
    double pct() {
      return 100 * (Collections.max(seconds) / Collections.min(seconds) - 1);
    }
  }

  static Summary of(List<Row> rows) {
    List<Line> lines = new ArrayList<>();
    for (BenchmarkedAdvisor advisor : BenchmarkedAdvisor.all()) {
      List<Line> budgets =
          rows.stream()
              .filter(
                  row ->
                      (advisor.isAmaze() || advisor.name().startsWith("amaze+llm"))
                          && row.benchmarkedAdvisor().equals(advisor))
              .map(row -> line(row, atBudget(rows, row.advice().budget())))
              .toList();
      if (!budgets.isEmpty()) {
        lines.addAll(budgets);
        lines.add(overall(advisor, budgets));
      }
    }
    return new Summary(lines, spreads(rows), findings(rows, lines));
  }

  private static Line line(Row amaze, List<Row> others) {
    BenchmarkedAdvisor advisor = amaze.benchmarkedAdvisor();
    Score score = amaze.score();
    Double promised = amaze.predictedSavingPct();
    Optional<Score> plain =
        find(others, BenchmarkedAdvisor.AMAZE).filter(row -> !row.equals(amaze)).map(Row::score);
    double seconds = requireNonNull(amaze.advice().effort()).seconds();
    return new Line(
        advisor.name(),
        amaze.advice().budget(),
        match(score, others, BenchmarkedAdvisor::isPeer),
        match(score, others, BenchmarkedAdvisor::hasOurSizes),
        score == null ? null : score.regressed().size(),
        score == null || promised == null ? null : promised - score.improvementPct(),
        score == null ? null : score.improvementPct(),
        score == null ? null : plain.map(Score::improvementPct).orElse(null),
        find(
                others,
                advisor.seesAllValues()
                    ? BenchmarkedAdvisor.EXTEND_VALUES
                    : BenchmarkedAdvisor.EXTEND)
            .map(row -> row.advice().effort())
            .map(extend -> ratio(seconds, extend.seconds()))
            .orElse(null));
  }

  /** Ratios are geometric means, savings are means, and regressions are summed. */
  private static Line overall(BenchmarkedAdvisor advisor, List<Line> budgets) {
    List<Integer> regressed = known(budgets, Line::regressed);
    List<Line> comparable = budgets.stream().filter(line -> line.plainSavedPct() != null).toList();
    List<Line> saving = comparable.isEmpty() ? budgets : comparable;
    return new Line(
        advisor.name(),
        ALL,
        overall(known(budgets, Line::published)),
        overall(known(budgets, Line::trueSizes)),
        regressed.stream().reduce(Integer::sum).orElse(null),
        known(budgets, Line::overPromise).stream()
            .max(Comparator.comparingDouble(Math::abs))
            .orElse(null),
        mean(known(saving, Line::savedPct)),
        mean(known(saving, Line::plainSavedPct)),
        geometricMean(known(budgets, Line::adviceRatio)));
  }

  private static @Nullable Match overall(List<Match> matches) {
    Double ratio = geometricMean(known(matches, Match::ratio));
    return ratio == null
        ? null
        : new Match(null, ratio, matches.stream().mapToInt(Match::regressed).sum());
  }

  private static @Nullable Match match(
      @Nullable Score amaze, List<Row> others, Predicate<BenchmarkedAdvisor> isPeer) {
    Match best = null;
    for (Row row : others) {
      Score peer = row.score();
      if (amaze != null
          && peer != null
          && peer.seconds() > 0
          && isPeer.test(row.benchmarkedAdvisor())) {
        double ratio = amaze.seconds() / peer.seconds();
        if (best == null || ratio > best.ratio()) {
          best = new Match(row.advice().advisor(), ratio, peer.regressed().size());
        }
      }
    }
    return best;
  }

  private static List<Spread> spreads(List<Row> rows) {
    Map<String, List<Double>> seconds = new LinkedHashMap<>();
    for (Row row : rows) {
      BenchmarkedAdvisor advisor = row.benchmarkedAdvisor();
      Score score = row.score();
      if (score != null && (advisor.equals(BenchmarkedAdvisor.AMAZE) || advisor.analyzesAgain())) {
        seconds
            .computeIfAbsent(row.advice().budget(), any -> new ArrayList<>())
            .add(score.seconds());
      }
    }
    return seconds.entrySet().stream()
        .filter(budget -> budget.getValue().size() > 1)
        .map(budget -> new Spread(budget.getKey(), budget.getValue()))
        .toList();
  }

  private static List<String> findings(List<Row> rows, List<Line> lines) {
    List<String> findings = new ArrayList<>();
    rows.stream()
        .filter(Row::overBudget)
        .forEach(row -> findings.add("The set of " + row.advice().label() + " is over its budget"));
    for (Line line : lines) {
      for (Match match : Arrays.asList(line.published(), line.trueSizes())) {
        if (match != null && match.bestPeer() != null && match.ratio() > BEHIND) {
          findings.add(
              String.format(
                  Locale.ROOT,
                  "%s at %s is %.0f%% behind %s",
                  line.advisor(),
                  line.budget(),
                  100 * (match.ratio() - 1),
                  match.bestPeer()));
        }
      }
    }
    return findings;
  }

  private static List<Row> atBudget(List<Row> rows, String budget) {
    return rows.stream().filter(row -> row.advice().budget().equals(budget)).toList();
  }

  private static Optional<Row> find(List<Row> rows, BenchmarkedAdvisor advisor) {
    return rows.stream().filter(row -> row.benchmarkedAdvisor().equals(advisor)).findFirst();
  }

  private static <T, V> List<V> known(List<T> items, Function<T, @Nullable V> figure) {
    return items.stream().flatMap(item -> Stream.ofNullable(figure.apply(item))).toList();
  }

  private static @Nullable Double ratio(double part, double whole) {
    return whole > 0 ? part / whole : null;
  }

  private static @Nullable Double mean(List<Double> values) {
    return values.isEmpty()
        ? null
        : values.stream().mapToDouble(each -> each).sum() / values.size();
  }

  private static @Nullable Double geometricMean(List<Double> ratios) {
    Double mean = mean(ratios.stream().map(Math::log).toList());
    return mean == null ? null : Math.exp(mean);
  }
}
