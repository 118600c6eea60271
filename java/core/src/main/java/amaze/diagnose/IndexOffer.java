package amaze.diagnose;

import amaze.catalog.Bytes;
import amaze.index.CreateIndex;
import amaze.index.Index;
import amaze.index.hazard.Hazard;
import amaze.spi.Deadline;
import amaze.text.Phrases;
import amaze.whatif.PlanTimes;
import amaze.whatif.WhatIf;
import amaze.workload.DatabaseContext;
import amaze.workload.PlannedStatement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The indexes that a search has chosen or passed over, from which a statement's are picked.
 *
 * @param advised each planned index, with the statements that build it on its family of tables
 * @param candidates all that it has looked at
 */
public record IndexOffer(
    WhatIf whatIf,
    Map<Index, List<CreateIndex>> advised,
    List<Index> candidates,
    IndexObstacles obstacles) {
  /** Indexes that leave more of a statement's time are no answer to it. */
  static final double NOTABLE_RATIO = 0.8;

  /** One index alone is the fix if it gives this share of what several do. */
  private static final double MOST_OF_GAIN = 0.9;

  private static final int MOST_TRIED = 30;

  /**
   * The advised indexes that its plans use, unless a candidate that was passed over does far more.
   */
  Optional<IndexGain> bestFor(
      List<PlannedStatement> classes,
      DatabaseContext server,
      IndexScripts scripts,
      Deadline deadline) {
    List<Index> chosen = List.copyOf(advised.keySet());
    List<Index> best = used(classes, chosen);
    double ratio = ratio(classes, best);
    List<Index> singles = new ArrayList<>(best);
    if (ratio > 0.5) {
      candidates.stream()
          .filter(
              index ->
                  !chosen.contains(index)
                      && !Collections.disjoint(whatIf.affectedBy(index), classes))
          .sorted(
              Comparator.comparingDouble(
                  index -> -whatIf.seen().gain(index, Set.of(), PlanTimes.PREDICTED)))
          .limit(MOST_TRIED)
          .forEach(singles::add);
    }
    Optional<Index> single =
        singles.stream()
            .takeWhile(any -> !deadline.passed())
            .min(Comparator.comparingDouble(index -> ratio(classes, List.of(index))));
    if (single.isPresent()) {
      double alone = ratio(classes, List.of(single.get()));
      if (best.contains(single.get())
          ? 1 - alone >= MOST_OF_GAIN * (1 - ratio)
          : alone <= NOTABLE_RATIO * ratio) {
        best = List.of(single.get());
        ratio = alone;
      }
    }
    return ratio <= NOTABLE_RATIO
        ? Optional.of(gain(best, ratio, server, scripts))
        : Optional.empty();
  }

  private IndexGain gain(
      List<Index> indexes, double ratio, DatabaseContext server, IndexScripts scripts) {
    Bytes size =
        indexes.stream()
            .map(index -> whatIf.sizes().inBudget(index).expected())
            .reduce(Bytes.ZERO, Bytes::plus);
    List<String> sentences = new ArrayList<>();
    sentences.add(
        "With %s of %s, the planner's new plan is predicted to save %s of its time."
            .formatted(
                indexes.size() == 1 ? "an index" : Phrases.indexes(indexes.size()),
                size,
                Phrases.percent(1 - ratio)));
    if (!advised.keySet().containsAll(indexes) && whatIf.saving(indexes) <= 0) {
      sentences.add("But that would cost the writes or other statements more than it saves.");
      return new IndexGain(indexes, ratio, "", String.join(" ", sentences), List.of());
    }
    String obstacle = "";
    List<Hazard> hazards =
        indexes.stream().flatMap(index -> server.hazards().of(index).stream()).toList();
    if (!hazards.isEmpty() && indexes.stream().anyMatch(obstacles.held())) {
      obstacle = " (held)";
      sentences.add("A tuning run does not build it without approval: see amaze.held.");
    } else if (indexes.stream().anyMatch(this::isOverBudget)) {
      obstacle = " (over budget)";
      sentences.add(
          "It does not fit the "
              + obstacles.room().orElseThrow()
              + " that "
              + obstacles.run()
              + " has left of its budget.");
    }
    hazards.forEach(hazard -> sentences.add(hazard.toString()));
    List<String> fix = indexes.stream().flatMap(index -> scripts.of(index).stream()).toList();
    return new IndexGain(indexes, ratio, obstacle, String.join(" ", sentences), fix);
  }

  private boolean isOverBudget(Index index) {
    return !obstacles.chosen().test(index)
        && obstacles.room().filter(whatIf.sizes().inBudget(index).atMost()::exceeds).isPresent();
  }

  private List<Index> used(List<PlannedStatement> classes, List<Index> set) {
    return classes.stream()
        .flatMap(each -> whatIf.estimate(each, set).used().keySet().stream())
        .distinct()
        .toList();
  }

  private double ratio(List<PlannedStatement> classes, List<Index> set) {
    double today = classes.stream().mapToDouble(PlannedStatement::milliseconds).sum();
    return today > 0
        ? classes.stream().mapToDouble(each -> each.milliseconds(whatIf.estimate(each, set))).sum()
            / today
        : 1;
  }
}
