package amaze.bench;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Function;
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
        rows.stream().filter(row -> row.contender().equals(BenchmarkedAdvisor.AMAZE)).toList()) {
      List<Row> rivals =
          rows.stream()
              .filter(row -> row.advice().budget().equals(amaze.advice().budget()))
              .toList();
      Score texts = amaze.seen();
      Score records = find(rivals, BenchmarkedAdvisor.RECORDED).map(Row::seen).orElse(null);
      Double share = null;
      if (texts != null && records != null) {
        fromTexts += texts.improvementPct();
        fromRecords += records.improvementPct();
        share = ratio(records.improvementPct(), texts.improvementPct());
      }
      Double advice =
          find(rivals, BenchmarkedAdvisor.EXTEND)
              .map(row -> row.advice().effort())
              .map(
                  extend ->
                      ratio(requireNonNull(amaze.advice().effort()).seconds(), extend.seconds()))
              .orElse(null);
      lines.add(
          new Line(
              amaze.advice().budget(),
              match(amaze, rivals, false),
              match(amaze, rivals, true),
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

  private static @Nullable Match match(Row amaze, List<Row> rivals, boolean unseen) {
    Function<Row, Optional<Double>> seconds =
        row ->
            Optional.ofNullable(unseen ? row.unseen() : row.seen())
                .map(Score::seconds)
                .filter(time -> time > 0);
    List<Row> peers =
        rivals.stream()
            .filter(row -> row.contender().isPeer() && seconds.apply(row).isPresent())
            .toList();
    return peers.stream()
        .min(Comparator.comparing(row -> seconds.apply(row).orElseThrow()))
        .flatMap(
            best ->
                seconds
                    .apply(amaze)
                    .map(
                        ours ->
                            new Match(
                                best.advice().advisor(),
                                peers.size(),
                                ours / seconds.apply(best).orElseThrow())))
        .orElse(null);
  }

  private static Optional<Row> find(List<Row> rows, BenchmarkedAdvisor advisor) {
    return rows.stream().filter(row -> row.contender().equals(advisor)).findFirst();
  }

  private static @Nullable Double ratio(double part, double whole) {
    return whole > 0 ? part / whole : null;
  }

  private static @Nullable Double mean(Stream<Double> ratios) {
    OptionalDouble mean = ratios.mapToDouble(Math::log).average();
    return mean.isPresent() ? Math.exp(mean.getAsDouble()) : null;
  }
}
