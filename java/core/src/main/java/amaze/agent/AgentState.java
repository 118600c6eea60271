package amaze.agent;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import amaze.advisor.TuningProblem;
import amaze.advisor.WriteLimit;
import amaze.candidate.Candidate;
import amaze.index.Index;
import amaze.llm.ChatModel;
import amaze.search.BenefitThreshold;
import amaze.search.ConfigurationSearch;
import amaze.spi.AmazeException;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The indexes chosen so far, and the guards on changing them. Nothing that a model or the built-in
 * policy proposes takes effect unless it passes here.
 */
final class AgentState {
  /** An agent is offered up to so many indexes of the best configuration, and a few others. */
  private static final int MOST_PLANNED = 60;

  private static final int OTHERS = 5;

  private final TuningProblem problem;
  private final CandidateRanker ranker;
  private final Map<Index, Candidate> candidates = new LinkedHashMap<>();
  private final Set<Index> removed = new HashSet<>();
  private List<Index> chosen = List.of();
  private boolean justRevised;

  /** The best configuration found. It holds for as long as the chosen indexes are a part of it. */
  private List<Index> best;

  /** Those that were not in the best configuration when they were chosen. */
  private final Set<Index> outsideBest = new HashSet<>();

  /**
   * What was offered beside the chosen indexes. An offer stands, whatever plans are seen after it.
   */
  private final Map<List<Object>, List<CandidateAddition>> offered = new LinkedHashMap<>();

  AgentState(TuningProblem problem, List<Index> best) {
    this.problem = problem;
    this.ranker = new CandidateRanker(problem);
    this.best = best;
    problem.candidates().forEach(candidate -> candidates.put(candidate.index(), candidate));
  }

  TuningProblem problem() {
    return problem;
  }

  List<Index> chosen() {
    return chosen;
  }

  List<Index> chosenOutsideBest() {
    return chosen.stream().filter(outsideBest::contains).toList();
  }

  Candidate candidate(Index index) {
    return requireNonNull(candidates.get(index));
  }

  /** Whether revision has taken this index out, for good. */
  boolean wasRemoved(Index index) {
    return removed.contains(index);
  }

  /** Whether it belongs to the best configuration found. */
  boolean isInBest(Index index) {
    return best.contains(index);
  }

  /** What the best configuration with the chosen indexes still lacks, best first. */
  List<Candidate> stillToAdd() {
    if (!bestHolds()) {
      best = new ConfigurationSearch(problem, chosen, removed).best();
    }
    return lacking();
  }

  /** The best moves for an agent, scored against the chosen indexes. */
  List<CandidateAddition> offers(IndexAgent agent) {
    List<Candidate> planned = stillToAdd();
    return (agent == IndexAgent.ONE_CALL
            ? Stream.of(IndexAgent.SELECTION, IndexAgent.COMBINATION)
            : Stream.of(agent))
        .flatMap(each -> offers(each, MOST_PLANNED, OTHERS).stream())
        .sorted(
            Comparator.comparingInt(
                move -> Math.floorMod(planned.indexOf(move.candidate()), planned.size() + 1)))
        .toList();
  }

  /** Many candidates, in an order that tells nothing about them. */
  List<Candidate> unranked(IndexAgent agent) {
    return ranker.byLastScore().stream()
        .filter(candidate -> agent.chooses(candidate) && whyClosed(candidate).isEmpty())
        .limit(MOST_PLANNED)
        .sorted(Comparator.comparing(Candidate::toString))
        .toList();
  }

  private List<CandidateAddition> offers(IndexAgent agent, int planned, int others) {
    return offered.computeIfAbsent(
        List.of(agent, planned, others), any -> findOffers(agent, planned, others));
  }

  boolean hasOffer(IndexAgent agent) {
    return (bestHolds() && lacking().stream().anyMatch(agent::chooses))
        || !offers(agent, 1, 1).isEmpty();
  }

  /** Whether revision has kept every index, and none has been added since. */
  boolean wasJustRevised() {
    return justRevised;
  }

  /** Adds a candidate, and gives the indexes that made way for it. */
  List<Index> add(IndexAgent agent, Candidate candidate) {
    if (!agent.chooses(candidate)) {
      throw refusal(
          candidate, "it is the " + IndexAgent.of(candidate).role() + " agent's to choose");
    }
    List<Index> result;
    if (bestHolds() && lacking().contains(candidate)) {
      result = Stream.concat(chosen.stream(), Stream.of(candidate.index())).toList();
    } else {
      result = checkedMove(candidate).result();
      outsideBest.add(candidate.index());
    }
    List<Index> displaced = chosen.stream().filter(index -> !result.contains(index)).toList();
    change(result);
    ranker.reconsider(index -> index.covers(candidate.index()));
    justRevised = false;
    return displaced;
  }

  void remove(List<Candidate> unwanted) {
    for (Candidate candidate : unwanted) {
      if (!chosen.contains(candidate.index())) {
        throw refusal(candidate, "it is not among the chosen indexes");
      }
    }
    unwanted.forEach(candidate -> removed.add(candidate.index()));
    change(chosen.stream().filter(index -> !removed.contains(index)).toList());
    justRevised = unwanted.isEmpty();
  }

  private boolean bestHolds() {
    return new HashSet<>(best).containsAll(chosen) && Collections.disjoint(best, removed);
  }

  private List<Candidate> lacking() {
    Set<Index> present = new HashSet<>(chosen);
    return best.stream().filter(index -> !present.contains(index)).map(this::candidate).toList();
  }

  /**
   * Those of the best configuration come first. One of them may save nothing until another is
   * there.
   */
  private List<CandidateAddition> findOffers(IndexAgent agent, int mostPlanned, int count) {
    List<CandidateAddition> planned =
        lacking().stream()
            .filter(candidate -> agent.chooses(candidate) && whyClosed(candidate).isEmpty())
            .limit(mostPlanned)
            .map(candidate -> ranker.adding(candidate, chosen))
            .filter(move -> bestHolds() || allows(move))
            .toList();
    Set<Candidate> listed = planned.stream().map(CandidateAddition::candidate).collect(toSet());
    Predicate<Candidate> open =
        candidate ->
            agent.chooses(candidate)
                && !listed.contains(candidate)
                && whyClosed(candidate).isEmpty();
    List<CandidateAddition> others = ranker.best(open, chosen, count, this::allows);
    if (others.isEmpty()) {
      ranker.clearSetAside();
      others = ranker.best(open, chosen, count, this::allows);
    }
    return Stream.concat(planned.stream(), others.stream()).toList();
  }

  private CandidateAddition checkedMove(Candidate candidate) {
    Optional<String> closed = whyClosed(candidate);
    if (closed.isPresent()) {
      throw refusal(candidate, closed.get());
    }
    CandidateAddition move =
        offered.values().stream()
            .flatMap(List::stream)
            .filter(offer -> offer.candidate().equals(candidate))
            .findAny()
            .orElseGet(() -> ranker.adding(candidate, chosen));
    Optional<String> objection = objection(move);
    if (objection.isPresent()) {
      throw refusal(candidate, objection.get());
    }
    return move;
  }

  private void change(List<Index> result) {
    chosen = List.copyOf(result);
    offered.clear();
  }

  /** The objections that need no plan. */
  private Optional<String> whyClosed(Candidate candidate) {
    Index index = candidate.index();
    if (!problem.fits(List.of(index))) {
      return Optional.of(doesNotFit());
    }
    if (removed.contains(index)) {
      return Optional.of("revision has removed it");
    }
    return chosen.stream()
        .filter(other -> other.covers(index))
        .findFirst()
        .map(other -> "it duplicates " + other);
  }

  private boolean allows(CandidateAddition move) {
    return objection(move).isEmpty();
  }

  private Optional<String> objection(CandidateAddition move) {
    return problem.fits(move.result())
        ? BenefitThreshold.objection(move.candidate().index(), move.effect(), problem)
        : Optional.of(doesNotFit());
  }

  private String doesNotFit() {
    return "it does not fit the budget of "
        + problem.limits().budget()
        + (chosen.size() >= problem.limits().maxIndexes() ? " and max_indexes" : "")
        + (problem.limits().writes().isSet() ? " and " + WriteLimit.OPTION : "");
  }

  private static AmazeException refusal(Candidate candidate, String why) {
    return ChatModel.nonsense("it chose " + candidate + ", but " + why);
  }
}
