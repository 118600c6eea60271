package amaze.apply;

import amaze.spi.AmazeException;
import amaze.sql.NormalisedText;
import amaze.trial.Change;
import amaze.trial.TimedStatement;
import amaze.trial.TrialResult;
import amaze.trial.TrialStatement;
import amaze.workload.Sampler;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The statements that an index is hidden from, because a trial found them slower with it. */
public final class StatementExemptions {
  private static final String HIDDEN = "hidden";
  private static final String SHOWN = "shown";

  private final DdlJob job;
  private final HiddenIndexes hidden;
  private @Nullable Map<Long, NormalisedText> sampled;

  public StatementExemptions(DdlJob job) {
    this.job = job;
    this.hidden = new HiddenIndexes(job.session());
  }

  /** Warns of each statement that can use an index again which is to be hidden from it. */
  public void reportExposed() {
    for (HiddenIndexes.Hiding each : hidden.all()) {
      for (Build build : job.builds().present()) {
        if (build.id() == each.buildId() && each.exposedBecause().isPresent()) {
          String whom =
              each.queryId().isPresent()
                  ? "the statement with queryid " + each.queryId().getAsLong()
                  : "every statement";
          String why =
              "%s can use it, because %s. It was hidden, because %s"
                  .formatted(whom, each.exposedBecause().get(), each.reason());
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
    Map<Long, Set<Long>> byQueryId = new HashMap<>();
    Set<Long> due = new HashSet<>();
    for (HiddenIndexes.Hiding each : hidden.all()) {
      if (each.queryId().isPresent() && each.since().isBefore(job.began())) {
        due.add(each.buildId());
        byQueryId
            .computeIfAbsent(each.queryId().getAsLong(), any -> new TreeSet<>())
            .add(each.buildId());
      }
    }
    List<ManagedIndex> indexes =
        job.builds().owned().stream()
            .filter(index -> due.contains(index.build().id()) && changeable.test(index))
            .toList();
    if (indexes.isEmpty()) {
      return;
    }
    try (TrialSession session = new TrialSession(job)) {
      for (TimedStatement each : session.statements(indexes)) {
        Set<Long> its = new TreeSet<>();
        if (each.canBeExempted()) {
          identifiers(each.statement())
              .forEach(id -> its.addAll(byQueryId.getOrDefault(id, Set.of())));
        }
        retry(each, its, indexes);
      }
    } catch (AmazeException failure) {
      String why = failure.throwIfFatal().withoutValues();
      job.events().notice("the hidden indexes were not tried again, because " + why, null);
    }
  }

  void add(Build build, TrialStatement statement, TrialResult result) {
    identifiers(statement)
        .forEach(id -> hidden.hideFrom(build, id, statement.text(), reason(result)));
  }

  void announce(Build build, TrialStatement statement, TrialResult result) {
    job.journal().tell(build, HIDDEN, statement + " does not use it, because " + reason(result));
  }

  private void retry(TimedStatement timed, Set<Long> hiddenNow, List<ManagedIndex> indexes) {
    TrialStatement statement = timed.statement();
    for (ManagedIndex index : indexes) {
      Build build = index.build();
      Set<Long> fewer = new HashSet<>(hiddenNow);
      if (!fewer.remove(build.id()) || statement.obstacle().isPresent()) {
        continue;
      }
      TrialResult result = timed.compare(hiddenNow, fewer);
      if (result.is(Change.SLOWER)) {
        add(build, statement, result);
      } else if (!result.is(Change.UNKNOWN)) {
        job.journal().step(build, "show", "to " + statement);
        identifiers(statement).forEach(id -> hidden.showTo(build, id));
        hiddenNow.remove(build.id());
        job.journal().tell(build, SHOWN, "it no longer slows down " + statement);
      }
    }
  }

  private static String reason(TrialResult result) {
    return result.is(Change.SLOWER)
        ? "a call " + result.describe() + " with it"
        : "its plan with it could not be timed: " + result.obstacle();
  }

  /**
   * pg_stat_statements has an entry for each length of a statement's lists, and amaze merges them.
   */
  private Set<Long> identifiers(TrialStatement statement) {
    Set<Long> identifiers = new TreeSet<>(Set.of(statement.queryId().orElseThrow()));
    if (sampled == null) {
      Sampler sampler = new Sampler(job.session());
      Map<Long, NormalisedText> texts = new HashMap<>();
      for (Sampler.Reservoir each : sampler.visibleTo(job.session().caller().role())) {
        sampler.text(each).ifPresent(text -> texts.put(each.queryId(), text));
      }
      sampled = texts;
    }
    NormalisedText own = NormalisedText.of(statement.text());
    Map<Long, NormalisedText> alike = new HashMap<>(sampled);
    alike.values().removeIf(text -> !text.shape().equals(own.shape()));
    if (alike.values().stream().anyMatch(text -> text.repeats() != own.repeats())) {
      identifiers.addAll(alike.keySet());
    }
    return identifiers;
  }
}
