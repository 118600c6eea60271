package amaze.apply;

import amaze.spi.AmazeException;
import amaze.sql.NormalisedText;
import amaze.trial.Change;
import amaze.trial.TimedStatement;
import amaze.trial.TrialResult;
import amaze.trial.TrialStatement;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** The statements that an index is hidden from, because a trial found them slower with it. */
public final class StatementExemptions {
  private static final String HIDDEN = "hidden";
  private static final String SHOWN = "shown";

  private final DdlJob job;
  private final HiddenIndexes hidden;

  public StatementExemptions(DdlJob job) {
    this.job = job;
    this.hidden = new HiddenIndexes(job.session());
  }

  /** Warns of each statement that can use an index again which is to be hidden from it. */
  public void reportExposed() {
    for (HiddenIndexes.Hiding each : hidden.all()) {
      for (Build build : job.builds().all()) {
        if (build.id() == each.buildId() && each.exposedBecause().isPresent()) {
          String why =
              "%s can use it, because %s. It was hidden, because %s"
                  .formatted(
                      each.queryId().isEmpty() ? "every statement" : each.statements(job.session()),
                      each.exposedBecause().get(),
                      each.reason());
          job.journal()
              .warn(
                  build, "exposed", why, "See amaze.hidden_indexes. " + Journal.revertHint(build));
        }
      }
    }
  }

  /** Times each such statement again, and shows it an index that no longer slows it down. */
  public void retry(Predicate<ManagedIndex> changeable) {
    if (job.isDryRun() || !job.proves()) {
      return;
    }
    List<HiddenIndexes.Hiding> hidings =
        hidden.all().stream().filter(each -> each.queryId().isPresent()).toList();
    Set<Long> due =
        hidings.stream()
            .filter(each -> each.since().isBefore(job.began()))
            .map(HiddenIndexes.Hiding::buildId)
            .collect(Collectors.toSet());
    List<ManagedIndex> indexes =
        job.builds().owned().stream()
            .filter(index -> due.contains(index.build().id()) && changeable.test(index))
            .toList();
    if (indexes.isEmpty()) {
      return;
    }
    try (TrialSession session = new TrialSession(job)) {
      List<TimedStatement> statements = session.statements(indexes);
      Set<Long> current =
          statements.stream()
              .flatMap(each -> each.statement().queryId().stream())
              .collect(Collectors.toSet());
      for (TimedStatement each : statements) {
        if (each.canBeExempted() && each.statement().obstacle().isEmpty()) {
          retry(each, hiddenFrom(each, hidings, current), indexes);
        }
      }
    } catch (AmazeException failure) {
      String why = failure.throwIfFatal().withoutValues();
      job.events().notice("the hidden indexes were not tried again, because " + why, null);
    }
  }

  void add(Build build, TrialStatement statement, TrialResult result) {
    hidden.hideFrom(
        build,
        statement.queryId().orElseThrow(),
        statement.fingerprint().orElseThrow(),
        statement.text(),
        reason(result));
  }

  void announce(Build build, TrialStatement statement, TrialResult result) {
    job.journal().tell(build, HIDDEN, statement + " does not use it, because " + reason(result));
  }

  /**
   * The indexes that are hidden from a statement, each with the query identifier of its row. A
   * restore or another length of a list changes that, and then the text tells whose row it is.
   */
  private static Map<Long, Long> hiddenFrom(
      TimedStatement timed, List<HiddenIndexes.Hiding> hidings, Set<Long> current) {
    String shape = NormalisedText.of(timed.statement().text()).shape();
    Map<Long, Long> rows = new HashMap<>();
    for (HiddenIndexes.Hiding each : hidings) {
      long id = each.queryId().orElseThrow();
      boolean isOwn =
          current.contains(id)
              ? timed.statement().queryId().equals(Optional.of(id))
              : NormalisedText.of(each.query()).shape().equals(shape);
      if (isOwn && timed.indexes().contains(each.buildId())) {
        rows.put(each.buildId(), id);
      }
    }
    return rows;
  }

  private void retry(TimedStatement timed, Map<Long, Long> rows, List<ManagedIndex> indexes) {
    TrialStatement statement = timed.statement();
    Set<Long> hiddenNow = new HashSet<>(rows.keySet());
    for (ManagedIndex index : indexes) {
      Build build = index.build();
      Long recorded = rows.get(build.id());
      if (recorded == null) {
        continue;
      }
      Set<Long> fewer = new HashSet<>(hiddenNow);
      fewer.remove(build.id());
      TrialResult result = timed.compare(hiddenNow, fewer);
      if (result.is(Change.SLOWER)) {
        add(build, statement, result);
        if (!statement.queryId().equals(Optional.of(recorded))) {
          hidden.showTo(build, recorded);
        }
      } else if (!result.is(Change.UNKNOWN)) {
        job.journal().step(build, "show", "to " + statement);
        hidden.showTo(build, recorded);
        hiddenNow.remove(build.id());
        job.journal().tell(build, SHOWN, "it no longer slows down " + statement);
      }
    }
  }

  private static String reason(TrialResult result) {
    return result.is(Change.SLOWER)
        ? "a call " + result.describe() + " with it"
        : "it could not be timed with the index: " + result.obstacle();
  }
}
