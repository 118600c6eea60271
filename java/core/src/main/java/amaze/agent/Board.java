package amaze.agent;

import static java.util.Objects.requireNonNull;

import amaze.advisor.Problem;
import amaze.advisor.Worth;
import amaze.candidate.Candidate;
import amaze.host.AmazeException;
import amaze.index.Index;
import amaze.llm.ChatModel;
import amaze.whatif.Effect;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The indexes chosen so far, and the guards on changing them. Both minds see the same board, and
 * nothing that either proposes takes effect unless it passes here.
 */
final class Board {
  /** A chosen index, and what it adds to the others. */
  record Standing(Candidate candidate, Effect effect, Optional<String> objection) {}

  private final Problem problem;
  private final Moves moves;
  private final Exchanges exchanges;
  private final Map<Index, Candidate> candidates = new LinkedHashMap<>();
  private final Set<Index> removed = new HashSet<>();

  private List<Index> chosen = List.of();
  private boolean justRevised;

  /** What was offered for today's choice. An offer stands, whatever plans are seen after it. */
  private final Map<List<Object>, List<Move>> offered = new LinkedHashMap<>();

  /** Whether no candidate can simply be added to today's choice, and the exchange on offer then. */
  private boolean exhausted;

  private Optional<Move> exchange = Optional.empty();

  Board(Problem problem) {
    this.problem = problem;
    this.moves = new Moves(problem);
    this.exchanges = new Exchanges(problem, moves);
    problem.candidates().stream()
        .filter(candidate -> candidate.partners().isEmpty())
        .forEach(candidate -> candidates.put(candidate.index(), candidate));
  }

  Problem problem() {
    return problem;
  }

  List<Index> chosen() {
    return chosen;
  }

  Candidate candidate(Index index) {
    return requireNonNull(candidates.get(index));
  }

  /** Whether revision has taken this index out, for good. */
  boolean wasRemoved(Index index) {
    return removed.contains(index);
  }

  /** The best moves for the selection or the combination agent, scored against today's choice. */
  List<Move> offers(Action action, int count) {
    return offered.computeIfAbsent(List.of(action, count), any -> findOffers(action, count));
  }

  private List<Move> findOffers(Action action, int count) {
    if (!exhausted && nothingToAdd()) {
      moves.takeUpAgain();
      exhausted = nothingToAdd();
      exchange =
          exhausted
              ? exchanges.best(candidate -> whyClosed(candidate).isEmpty(), chosen, this::allows)
              : Optional.empty();
    }
    return exhausted
        ? exchange.filter(move -> actionFor(move.candidate()) == action).stream().toList()
        : additions(action, count);
  }

  List<Standing> standings() {
    return chosen.stream()
        .map(
            index -> {
              Effect effect = problem.whatIf().marginal(index, chosen);
              return new Standing(
                  candidate(index), effect, Worth.objection(index, effect, problem));
            })
        .toList();
  }

  /** Revising the same set twice is how a model goes round in circles, so it is not on offer. */
  boolean isPossible(Action action) {
    return switch (action) {
      case SELECTION, COMBINATION -> !offers(action, 1).isEmpty();
      case REVISION -> !chosen.isEmpty() && !justRevised;
      case STOP -> true;
    };
  }

  /** Adds a candidate, and gives the indexes that made way for it. */
  List<Index> add(Action action, Candidate candidate) {
    if (actionFor(candidate) != action) {
      throw refusal(candidate, "it is not the " + action.label() + " agent's to choose");
    }
    Optional<String> closed = whyClosed(candidate);
    if (closed.isPresent()) {
      throw refusal(candidate, closed.get());
    }
    Move move =
        offered.values().stream()
            .flatMap(List::stream)
            .filter(offer -> offer.candidate().equals(candidate))
            .findAny()
            .orElseGet(() -> moves.adding(candidate, chosen));
    Optional<String> objection = objection(move);
    if (objection.isPresent()) {
      throw refusal(candidate, objection.get());
    }
    List<Index> displaced =
        chosen.stream().filter(index -> !move.result().contains(index)).toList();
    change(move.result());
    moves.reconsider(index -> index.covers(candidate.index()));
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

  private void change(List<Index> result) {
    chosen = List.copyOf(result);
    offered.clear();
    exhausted = false;
    exchange = Optional.empty();
  }

  private boolean nothingToAdd() {
    return additions(Action.SELECTION, 1).isEmpty() && additions(Action.COMBINATION, 1).isEmpty();
  }

  private List<Move> additions(Action action, int count) {
    return moves.best(
        candidate -> actionFor(candidate) == action && whyClosed(candidate).isEmpty(),
        chosen,
        count,
        this::allows);
  }

  /** The objections that need no plan. */
  private Optional<String> whyClosed(Candidate candidate) {
    Index index = candidate.index();
    if (!problem.fits(candidate.indexes())) {
      return Optional.of(doesNotFit());
    }
    if (!Collections.disjoint(removed, candidate.indexes())) {
      return Optional.of("revision has removed it");
    }
    return chosen.stream()
        .filter(other -> other.covers(index))
        .findFirst()
        .map(other -> "it duplicates " + other);
  }

  private boolean allows(Move move) {
    return objection(move).isEmpty();
  }

  private Optional<String> objection(Move move) {
    return problem.fits(move.result())
        ? Worth.objection(move.candidate().index(), move.effect(), problem)
        : Optional.of(doesNotFit());
  }

  private String doesNotFit() {
    return "it does not fit the budget of "
        + problem.limits().budget()
        + (chosen.size() >= problem.limits().maxIndexes() ? " and max_indexes" : "");
  }

  private static Action actionFor(Candidate candidate) {
    return candidate.isSingleColumn() ? Action.SELECTION : Action.COMBINATION;
  }

  private static AmazeException refusal(Candidate candidate, String why) {
    return ChatModel.nonsense("it chose " + candidate + ", but " + why);
  }
}
