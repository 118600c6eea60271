package amaze.trial;

import static java.util.Objects.requireNonNull;

import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Decides which new indexes stay, and from which statements each is hidden.
 *
 * <ol>
 *   <li>Each statement is compared under all of them with none of them. If it is slower, indexes
 *       are hidden from it until it is not. If its calls cannot be reproduced, it gets only the
 *       indexes that were advised for it.
 *   <li>An index stays if a faster statement would be slower without it, so indexes that help only
 *       together all stay. It also stays if a statement that could not be timed reads it.
 *   <li>An index that does not stay changes the plans, so after each the first step is repeated.
 *   <li>A statement that still takes much time is compared without each index that it reads, and
 *       loses one that slows it down.
 * </ol>
 */
public final class IndexTrial {
  /** So many of a slower statement's indexes are hidden one by one, and then all at once. */
  private static final int MOST_SUSPECTS = 4;

  /** The share of the time that is left from which a statement gets the last step. */
  private static final double WORTH_REFINING = 0.02;

  /** By this factor an index must slow a statement that is no slower than before. */
  private static final double WORTH_HIDING = 1.5;

  /** What has become of an index. */
  public enum Finding {
    PROVED,
    UNTRIED,
    REJECTED;

    /** As the history and the messages spell it. */
    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /**
   * How a statement ends.
   *
   * @param hidden the indexes that are hidden from it, each with the comparison that showed why
   * @param result against none of the new indexes
   */
  public record Outcome(Map<Long, TrialResult> hidden, Set<Long> used, TrialResult result) {}

  private final List<Long> indexes;
  private final Set<Long> all;
  private final Set<Long> expectedInUse;
  private final Set<Long> dropped = new HashSet<>();
  private final Map<Long, Finding> findings = new HashMap<>();
  private final Map<Experiment, Outcome> outcomes = new LinkedHashMap<>();
  private final List<? extends Experiment> statements;
  private final Set<Experiment> refined = new HashSet<>();
  private final Set<Experiment> timed = new HashSet<>();
  private final Set<Long> mustBeProved = new HashSet<>();
  private final Set<Long> leaving = new HashSet<>();
  private final Map<Long, TrialResult> harm = new HashMap<>();
  private final Map<Experiment, TrialResult> firstResults = new HashMap<>();

  /**
   * @param indexes the best first
   * @param expectedInUse those that were built for one of the statements. Another that no plan
   *     reads is for a statement that amaze does not know
   */
  public IndexTrial(
      List<Long> indexes, Set<Long> expectedInUse, List<? extends Experiment> statements) {
    this.indexes = List.copyOf(indexes);
    this.all = new HashSet<>(indexes);
    this.expectedInUse = expectedInUse;
    this.statements = statements;
  }

  /**
   * All steps.
   *
   * @param strictly the indexes that go unless every statement that reads them has been timed
   */
  public void run(Set<Long> strictly) {
    mustBeProved.addAll(strictly);
    settle();
    double left = statements.stream().mapToDouble(this::timeLeft).sum();
    statements.stream()
        .filter(each -> timeLeft(each) > WORTH_REFINING * left)
        .forEach(refined::add);
    settle();
  }

  /**
   * After {@link #run}, repeats the first step without some older indexes. A new index that then
   * slows a statement down is hidden from it, or goes where that is not possible.
   */
  public void protectWithout(Set<Long> older) {
    leaving.addAll(older);
    all.addAll(older);
    for (Experiment statement : statements) {
      Outcome first = outcome(statement);
      if (!Collections.disjoint(statement.indexes(), older)) {
        Outcome second = protect(statement, new TreeMap<>(first.hidden()));
        outcomes.put(statement, new Outcome(second.hidden(), second.used(), first.result()));
      }
    }
    if (dropped.addAll(rejectUnhideable())) {
      leaving.clear();
      all.removeAll(older);
      settle();
      protectWithout(older);
    }
  }

  public boolean keeps(long index) {
    return !dropped.contains(index);
  }

  public Finding finding(long index) {
    return requireNonNull(findings.get(index));
  }

  public Outcome outcome(Experiment statement) {
    return requireNonNull(outcomes.get(statement));
  }

  /** A statement's time with all new indexes over that with none, if real calls have shown it. */
  public Optional<Double> ratioWithAll(Experiment statement) {
    return Optional.ofNullable(firstResults.get(statement))
        .filter(result -> result.share() > 0 && result.before() > 0 && result.obstacle().isEmpty())
        .map(result -> result.after() / result.before());
  }

  /** The last slowdown for which an index was hidden from a statement. */
  public Optional<TrialResult> harm(long index) {
    return Optional.ofNullable(harm.get(index));
  }

  private void settle() {
    do {
      statements.forEach(each -> outcomes.put(each, protect(each, new TreeMap<>())));
    } while (dropped.addAll(toDrop()));
  }

  /** Those that slow down a statement from which they cannot be hidden. */
  private List<Long> rejectUnhideable() {
    List<Long> harmful =
        statements.stream()
            .filter(each -> !each.canBeExempted())
            .flatMap(each -> outcome(each).hidden().keySet().stream())
            .toList();
    harmful.forEach(index -> findings.put(index, Finding.REJECTED));
    return harmful;
  }

  /** One at a time if plans read them, since two indexes can each make the other needless. */
  private List<Long> toDrop() {
    List<Long> harmful = rejectUnhideable();
    if (!harmful.isEmpty()) {
      return harmful;
    }
    List<Long> unread =
        indexes.stream()
            .filter(index -> keeps(index) && readers(index).isEmpty() && fails(index))
            .toList();
    if (!unread.isEmpty()) {
      return unread;
    }
    for (int i = indexes.size() - 1; i >= 0; i--) {
      if (keeps(indexes.get(i)) && fails(indexes.get(i))) {
        return List.of(indexes.get(i));
      }
    }
    return List.of();
  }

  private boolean fails(long index) {
    Finding finding = judge(index);
    if (mustBeProved.contains(index)
        && readers(index).stream().anyMatch(each -> outcome(each).result().is(Change.UNKNOWN))) {
      finding = Finding.UNTRIED;
    }
    findings.put(index, finding);
    return finding == Finding.REJECTED
        || (finding == Finding.UNTRIED && mustBeProved.contains(index));
  }

  private Finding judge(long index) {
    List<Experiment> readers = readers(index);
    boolean unknown =
        readers.isEmpty() && !expectedInUse.contains(index) && !harm.containsKey(index);
    for (Experiment statement : readers) {
      Outcome outcome = outcome(statement);
      Set<Long> hidden = hidden(outcome.hidden());
      TrialResult result =
          outcome.result().is(Change.FASTER)
              ? statement.compare(with(hidden, index), hidden)
              : outcome.result();
      if (result.is(Change.FASTER)) {
        return Finding.PROVED;
      }
      unknown |= result.is(Change.UNKNOWN);
    }
    return unknown ? Finding.UNTRIED : Finding.REJECTED;
  }

  /** Those that are quickest to time come first. */
  private List<Experiment> readers(long index) {
    return outcomes.keySet().stream()
        .filter(each -> outcome(each).used().contains(index))
        .sorted(
            Comparator.comparing((Experiment each) -> outcome(each).used().size() > 1)
                .thenComparingDouble(each -> outcome(each).result().after()))
        .toList();
  }

  private Outcome protect(Experiment statement, Map<Long, TrialResult> own) {
    TrialResult result = statement.compare(all, hidden(own));
    firstResults.putIfAbsent(statement, result);
    while (result.isNotReproduced() && hideUnadvised(statement, own, result)) {
      result = statement.compare(all, hidden(own));
    }
    if (result.calls() > 0) {
      timed.add(statement);
    }
    TrialResult cause = result;
    // Once a statement has been timed, it gets no plan that has not been.
    while (result.is(Change.SLOWER) || (result.is(Change.UNKNOWN) && timed.contains(statement))) {
      cause = result.is(Change.SLOWER) ? result : cause;
      for (long index : culprits(statement, hidden(own))) {
        own.put(index, cause);
      }
      result = statement.compare(all, hidden(own));
    }
    if (leaving.isEmpty() && refined.contains(statement) && statement.canBeExempted()) {
      result = refine(statement, own, result);
    }
    own.forEach(
        (index, why) -> {
          if (why.is(Change.SLOWER)) {
            harm.put(index, why);
          }
        });
    Set<Long> used = new TreeSet<>(statement.used(hidden(own)));
    used.retainAll(indexes);
    return new Outcome(own, used, result);
  }

  /** Says whether it may read a new index that was not advised for it. Each such is hidden. */
  private boolean hideUnadvised(Experiment statement, Map<Long, TrialResult> own, TrialResult why) {
    List<Long> unadvised =
        statement.used(hidden(own)).stream()
            .filter(index -> indexes.contains(index) && !statement.advised().contains(index))
            .filter(any -> statement.canBeExempted())
            .toList();
    unadvised.forEach(index -> own.put(index, why));
    return !unadvised.isEmpty();
  }

  /** The one index without which the statement is fastest and no slower, or else all suspects. */
  private List<Long> culprits(Experiment statement, Set<Long> hidden) {
    Set<Long> used = new HashSet<>(statement.used(hidden));
    used.retainAll(indexes);
    // An index can also change a plan by its statistics alone.
    List<Long> suspects =
        indexes.stream()
            .filter((used.isEmpty() ? statement.indexes() : used)::contains)
            .filter(index -> !hidden.contains(index))
            .toList();
    // Or be read only with other values.
    List<Long> unread =
        indexes.stream()
            .filter(statement.indexes()::contains)
            .filter(index -> !hidden.contains(index) && !suspects.contains(index))
            .toList();
    return bestToHide(statement, hidden, suspects.stream().limit(MOST_SUSPECTS))
        .or(() -> bestToHide(statement, hidden, unread.stream()))
        .map(List::of)
        .orElse(suspects);
  }

  private Optional<Long> bestToHide(Experiment statement, Set<Long> hidden, Stream<Long> suspects) {
    return suspects
        .filter(index -> statement.compare(all, with(hidden, index)).is(Change.FASTER, Change.SAME))
        .max(
            Comparator.comparingDouble(
                index -> statement.compare(all, with(hidden, index)).gain()));
  }

  private TrialResult refine(Experiment statement, Map<Long, TrialResult> own, TrialResult now) {
    TrialResult result = now;
    List<Long> used = indexes.stream().filter(statement.used(hidden(own))::contains).toList();
    for (long index : used.size() > 1 ? used : List.<Long>of()) {
      Set<Long> without = with(hidden(own), index);
      TrialResult added = statement.compare(without, hidden(own));
      if (added.is(Change.SLOWER)
          && added.after() >= WORTH_HIDING * added.before()
          && statement.compare(all, without).is(Change.FASTER)) {
        own.put(index, added);
        result = statement.compare(all, without);
      }
    }
    return result;
  }

  private double timeLeft(Experiment statement) {
    TrialResult result = outcome(statement).result();
    return statement.calls() * result.share() * result.after();
  }

  private Set<Long> hidden(Map<Long, TrialResult> own) {
    Set<Long> hidden = new HashSet<>(dropped);
    hidden.addAll(leaving);
    hidden.addAll(own.keySet());
    return hidden;
  }

  private static Set<Long> with(Set<Long> some, long another) {
    Set<Long> more = new HashSet<>(some);
    more.add(another);
    return more;
  }
}
