package amaze.agent;

import amaze.advisor.Problem;
import amaze.candidate.Candidate;
import amaze.index.Index;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Makes room for a strong candidate that no longer fits. Choosing by saving per byte fills the
 * budget with small indexes first, and one large index can be worth more than several of those.
 */
final class Exchanges {
  private static final int MOST_TRIED = 16;

  private final Problem problem;
  private final Moves moves;

  Exchanges(Problem problem, Moves moves) {
    this.problem = problem;
    this.moves = moves;
  }

  /** The allowed exchange that saves most, if there is one. */
  Optional<Move> best(Predicate<Candidate> open, List<Index> chosen, Predicate<Move> allowed) {
    Map<Candidate, Double> hopes = new LinkedHashMap<>();
    problem.candidates().stream()
        .filter(open)
        .filter(
            candidate ->
                !problem.fits(
                    Stream.concat(chosen.stream(), candidate.indexes().stream()).toList()))
        .forEach(candidate -> hopes.put(candidate, moves.hope(candidate, chosen)));
    return hopes.entrySet().stream()
        .filter(entry -> entry.getValue() > 0)
        .sorted(Map.Entry.<Candidate, Double>comparingByValue().reversed())
        .map(Map.Entry::getKey)
        .limit(MOST_TRIED)
        .map(candidate -> moves.adding(candidate, chosen))
        .filter(move -> move.effect().net() > 0)
        .map(move -> problem.fits(move.result()) ? move : makeRoom(move, chosen))
        .filter(allowed)
        .max(Comparator.comparingDouble(move -> move.effect().net()));
  }

  /** Drops the weakest for their size until the set fits, then takes back those that fit again. */
  private Move makeRoom(Move move, List<Index> chosen) {
    Map<Index, Double> value = new LinkedHashMap<>();
    for (Index other : move.result()) {
      if (chosen.contains(other)) {
        value.put(
            other,
            problem.whatIf().marginal(other, move.result()).net() / moves.price(List.of(other)));
      }
    }
    List<Index> result = new ArrayList<>(move.result());
    result.removeAll(chosen);
    value.entrySet().stream()
        .sorted(Map.Entry.<Index, Double>comparingByValue().reversed())
        .forEach(
            entry -> {
              result.add(entry.getKey());
              if (!problem.fits(result)) {
                result.remove(entry.getKey());
              }
            });
    return moves.between(move.candidate(), chosen, result);
  }
}
