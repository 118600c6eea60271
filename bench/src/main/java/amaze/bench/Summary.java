package amaze.bench;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * amaze against the others: at each budget, and over all. A figure is null until both sides are
 * known.
 */
record Summary(
    List<Line> budgets,
    @Nullable Double ratio,
    @Nullable Double unseenRatio,
    @Nullable Double adviceRatio,
    @Nullable Double recordedShare) {

  /**
   * One budget.
   *
   * @param adviceRatio amaze's time to advise, over Extend's
   * @param recordedShare the time saved from pg_stat_statements, over that saved from the texts
   */
  record Line(
      String budget,
      @Nullable Match seen,
      @Nullable Match unseen,
      @Nullable Double adviceRatio,
      @Nullable Double recordedShare) {}

  /** The time that amaze leaves, over what the best of so many peers leaves. */
  record Match(String bestPeer, int peers, double ratio) {}

  /** The ratios are geometric means, and the share is that of the summed savings. */
  static Summary of(List<Row> rows) {
    List<Line> lines = new ArrayList<>();
    double fromTexts = 0;
    double fromRecords = 0;
    for (Row amaze :
        rows.stream()
            .filter(row -> row.benchmarkedAdvisor().equals(BenchmarkedAdvisor.AMAZE))
            .toList()) {
      List<Row> sameBudget =
          rows.stream()
              .filter(row -> row.advice().budget().equals(amaze.advice().budget()))
              .toList();
      Score texts = amaze.seen();
      Score records = find(sameBudget, BenchmarkedAdvisor.RECORDED).map(Row::seen).orElse(null);
      Double share = null;
      if (texts != null && records != null) {
        fromTexts += texts.improvementPct();
        fromRecords += records.improvementPct();
        share = ratio(records.improvementPct(), texts.improvementPct());
      }
      Double advice =
          find(sameBudget, BenchmarkedAdvisor.EXTEND)
              .map(row -> row.advice().effort())
              .map(
                  extend ->
                      ratio(requireNonNull(amaze.advice().effort()).seconds(), extend.seconds()))
              .orElse(null);
      lines.add(
          new Line(
              amaze.advice().budget(),
              match(amaze, sameBudget, Row::seen),
              match(amaze, sameBudget, Row::unseen),
              advice,
              share));
    }
    return new Summary(
        lines,
        mean(lines.stream().map(Line::seen).filter(Objects::nonNull).map(Match::ratio)),
        mean(lines.stream().map(Line::unseen).filter(Objects::nonNull).map(Match::ratio)),
        mean(lines.stream().map(Line::adviceRatio).filter(Objects::nonNull)),
        ratio(fromRecords, fromTexts));
  }

  private static @Nullable Match match(
      Row amaze, List<Row> sameBudget, Function<Row, Score> queries) {
    ToDoubleFunction<Row> seconds =
        row -> Optional.of(row).map(queries).map(Score::seconds).orElse(0.0);
    List<Row> peers =
        sameBudget.stream()
            .filter(row -> row.benchmarkedAdvisor().isPeer() && seconds.applyAsDouble(row) > 0)
            .toList();
    if (peers.isEmpty() || seconds.applyAsDouble(amaze) <= 0) {
      return null;
    }
    Row best = Collections.min(peers, Comparator.comparingDouble(seconds));
    double ratio = seconds.applyAsDouble(amaze) / seconds.applyAsDouble(best);
    return new Match(best.advice().advisor(), peers.size(), ratio);
  }

  private static Optional<Row> find(List<Row> rows, BenchmarkedAdvisor advisor) {
    return rows.stream().filter(row -> row.benchmarkedAdvisor().equals(advisor)).findFirst();
  }

  private static @Nullable Double ratio(double part, double whole) {
    return whole > 0 ? part / whole : null;
  }

  private static @Nullable Double mean(Stream<Double> ratios) {
    OptionalDouble mean = ratios.mapToDouble(Math::log).average();
    return mean.isPresent() ? Math.exp(mean.getAsDouble()) : null;
  }
}
