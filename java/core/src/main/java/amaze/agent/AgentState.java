package amaze.agent;

import static java.util.stream.Collectors.joining;

import amaze.advisor.TuningProblem;
import amaze.candidate.Candidate;
import amaze.index.Index;
import amaze.llm.PromptRedactor;
import amaze.spi.AmazeException;
import amaze.spi.SqlState;
import amaze.text.Phrases;
import amaze.whatif.ConfigurationDelta;
import amaze.whatif.WhatIf;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The model's set, and the guards on changing it. They keep the limits. Whether the set is any good
 * is for the contest to say.
 */
final class AgentState {
  private static final String PROPOSED = "the model's proposal";

  /** In shares of workload time. */
  private static final double NOTABLE_GAIN = 0.01;

  private final List<Index> best;
  private final PromptRedactor redactor;
  private final AblationOptions ablation;
  private final AgentAdvisor.Admission admission;
  private final WhatIf whatIf;
  private final Map<Index, Candidate> candidates = new LinkedHashMap<>();
  private final Set<Index> removed = new HashSet<>();
  private final List<String> refusals = new ArrayList<>();
  private final List<String> history = new ArrayList<>();
  private TuningProblem problem;
  private List<Index> chosen;

  AgentState(
      TuningProblem problem,
      List<Index> best,
      PromptRedactor redactor,
      AblationOptions ablation,
      AgentAdvisor.Admission admission) {
    this.problem = problem;
    this.whatIf = problem.whatIf();
    this.best = best;
    this.redactor = redactor;
    this.ablation = ablation;
    this.admission = admission;
    this.chosen = ablation.paper() ? List.of() : best;
    problem.candidates().forEach(candidate -> candidates.put(candidate.index(), candidate));
  }

  TuningProblem problem() {
    return problem;
  }

  PromptRedactor redactor() {
    return redactor;
  }

  AblationOptions ablation() {
    return ablation;
  }

  /** The set to beat. */
  List<Index> best() {
    return best;
  }

  List<Index> chosen() {
    return chosen;
  }

  Set<Index> removed() {
    return removed;
  }

  String id(Index index) {
    return candidates.containsKey(index) ? candidates.get(index).id() : "?";
  }

  /** What each step did, as a model may read it. The latest comes first. */
  List<String> history() {
    return history;
  }

  /**
   * The candidates that could be added, by their gain. Under the paper's method that is for their
   * size, which the search has otherwise seen to.
   */
  List<Index> offers() {
    Map<Index, Double> utility = new HashMap<>();
    for (Index index : candidates.keySet()) {
      long size = ablation.paper() ? problem.reserved(index).value() : 1;
      utility.put(index, effect(index).net() / Math.max(1, size));
    }
    return candidates.keySet().stream()
        .filter(index -> utility.getOrDefault(index, 0.0) > 0 && !removed.contains(index))
        .filter(index -> objection(index, chosen, ablation.paper() ? chosen : List.of()).isEmpty())
        .sorted(Comparator.comparingDouble(index -> -utility.getOrDefault(index, 0.0)))
        .toList();
  }

  /**
   * The candidates that would save much, if they did not lure other statements into slow plans. The
   * search has found no way around that, so these are where a model can gain most. Of those that
   * start with one column, only the best is given.
   */
  List<Index> heldBack() {
    // Rounded, so that of two with about the same gain the smaller comes first.
    Map<Index, Long> gains = new LinkedHashMap<>();
    for (Index index : candidates.keySet()) {
      ConfigurationDelta effect = effect(index);
      double gain = effect.changes().stream().mapToDouble(each -> Math.max(0, each.saved())).sum();
      double share = problem.workload().share(gain);
      if (share >= NOTABLE_GAIN
          && effect.net() + effect.maintenance() < gain / 2
          && objection(index, chosen, List.of()).isEmpty()) {
        gains.put(index, Math.round(share / NOTABLE_GAIN));
      }
    }
    Set<List<Object>> starts = new HashSet<>();
    return gains.keySet().stream()
        .sorted(
            Comparator.<Index>comparingLong(index -> -gains.getOrDefault(index, 0L))
                .thenComparing(index -> problem.reserved(index).value()))
        .filter(index -> starts.add(List.of(index.table(), index.keys().get(0))))
        .toList();
  }

  /** Of an index on top of the chosen ones, by the plans seen. */
  ConfigurationDelta effect(Index index) {
    return whatIf.seen().addition(index, Set.copyOf(chosen));
  }

  /** The chosen indexes, by what each adds to the others for its size. */
  List<Index> weakestFirst() {
    Map<Index, Double> utility = new HashMap<>();
    for (Index index : chosen) {
      double gain = whatIf.marginal(index, chosen).net();
      utility.put(index, gain / Math.max(1, problem.reserved(index).value()));
    }
    return chosen.stream().sorted(Comparator.comparing(utility::get)).toList();
  }

  /**
   * Removes some indexes, and adds others in their order. The weakest older ones make room, except
   * under the paper's method, and so do those that no plan uses any more. Nothing changes if all
   * the additions are refused.
   */
  void change(List<Index> unwanted, List<Index> wanted) {
    List<Index> before = chosen;
    Set<Index> removedBefore = Set.copyOf(removed);
    replace(unwanted, wanted);
    // The removals were to make room.
    if (!wanted.isEmpty() && wanted.stream().noneMatch(chosen::contains)) {
      chosen = before;
      removed.retainAll(removedBefore);
    }
  }

  private void replace(List<Index> unwanted, List<Index> wanted) {
    for (Index index : unwanted) {
      if (chosen.contains(index)) {
        removed.add(index);
        chosen = chosen.stream().filter(other -> !other.equals(index)).toList();
      } else {
        refuse(index, "it is not among the chosen indexes");
      }
    }
    List<Index> admitted = wanted.stream().filter(this::admit).toList();
    Deque<Index> yielding =
        new ArrayDeque<>(admitted.isEmpty() || ablation.paper() ? List.of() : weakestFirst());
    List<Index> together = Stream.concat(chosen.stream(), admitted.stream()).distinct().toList();
    for (Index index : admitted) {
      List<Index> firm = chosen.stream().filter(other -> !yielding.contains(other)).toList();
      Optional<String> objection = objection(index, chosen, firm);
      if (objection.isEmpty() && !isUsed(index, together) && !isUsed(index, List.of(index))) {
        objection = Optional.of("no plan uses it");
      }
      objection.ifPresentOrElse(why -> refuse(index, why), () -> add(index, yielding));
    }
    List<Index> all = chosen;
    chosen = all.stream().filter(index -> isUsed(index, all)).toList();
    admitted.stream()
        .filter(index -> all.contains(index) && !chosen.contains(index))
        .forEach(index -> refuse(index, "the planner prefers the other chosen indexes"));
  }

  /** Notes what a guard has left out. The text may reach a prompt. */
  void refuse(String why) {
    refusals.add(why);
  }

  List<String> refusals() {
    return List.copyOf(refusals);
  }

  /** Ends a step, once its set has been judged. */
  void remember(String label, List<Index> before) {
    List<ConfigurationDelta.Change> changes = whatIf.effect(before, chosen).changes();
    boolean measured =
        changes.stream()
            .anyMatch(
                each -> whatIf.seen().measurement(each.statement(), each.after()).isPresent());
    String result =
        Set.copyOf(before).equals(Set.copyOf(chosen))
            ? " changed nothing"
            : " took the time left from %s to %s, as %s"
                .formatted(left(before), left(chosen), measured ? "measured" : "predicted");
    history.add(0, label + result + refusals.stream().map(why -> "; " + why).collect(joining()));
    refusals.clear();
  }

  /** The share of today's time that a set leaves. */
  String left(List<Index> set) {
    return Phrases.percent(1 - problem.workload().share(whatIf.saving(set)));
  }

  private void add(Index index, Deque<Index> yielding) {
    List<Index> result = new ArrayList<>(chosen);
    result.removeIf(index::covers);
    result.add(index);
    while (!problem.fits(result)) {
      result.remove(yielding.remove());
    }
    removed.remove(index);
    chosen = List.copyOf(result);
  }

  private boolean isUsed(Index index, List<Index> set) {
    return whatIf.users(index, set).findAny().isPresent();
  }

  private boolean admit(Index index) {
    if (!candidates.containsKey(index)) {
      try {
        admission.check(index, problem);
      } catch (AmazeException failure) {
        boolean ours = failure.throwIfFatal().is(SqlState.MODEL_NONSENSE);
        refuse(index, ours ? failure.message() : "the server could not examine it");
        return false;
      }
      candidates.put(index, new Candidate("m" + (candidates.size() + 1), index, PROPOSED));
      problem = problem.with(List.copyOf(candidates.values()), false);
    }
    return true;
  }

  /** The objections that need no plan. The firm indexes do not make room. */
  private Optional<String> objection(Index index, List<Index> present, List<Index> firm) {
    if (present.stream().anyMatch(other -> other.covers(index))) {
      return Optional.of("it duplicates a chosen index");
    }
    return problem.fitsBeside(index, firm)
        ? Optional.empty()
        : Optional.of("with its " + problem.reserved(index) + " it does not fit the limits");
  }

  private void refuse(Index index, String why) {
    refuse("it chose " + redactor.sql(index.definition()) + ", but " + why);
  }
}
