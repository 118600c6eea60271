package amaze.workload;

import amaze.plan.Clause;
import amaze.plan.Plan;
import amaze.sql.NormalisedText;
import amaze.sql.SqlText;
import amaze.sql.Token;
import amaze.sql.Tokens;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The values that all known calls of a statement have in common. A plan may spell a value otherwise
 * than the call does, or compute it, so plans are compared with each other as texts are.
 */
final class ConstantValues {
  /** Fewer calls may all be those of one user. */
  private static final int FEWEST_CALLS = 3;

  private final Set<String> constants = new HashSet<>();

  /** The plans may be those of only some of the calls. */
  ConstantValues(List<Call> calls, List<Plan> plans) {
    if (calls.stream().noneMatch(Call::confidential)) {
      List<Set<String>> written =
          calls.stream().map(call -> literals(Stream.of(Tokens.of(call.sql())))).toList();
      Set<String> inAllTexts =
          calls.size() >= FEWEST_CALLS || !isWatched(calls.get(0))
              ? common(written)
              : common(calls.stream().map(ConstantValues::structural).toList());
      constants.addAll(common(plans.stream().map(ConstantValues::literals).toList()));
      written.forEach(constants::removeAll);
      constants.addAll(inAllTexts);
    }
  }

  /** The other values in a call's plan. */
  Set<String> varying(Plan plan) {
    Set<String> values = literals(plan);
    values.removeAll(constants);
    return Set.copyOf(values);
  }

  /** Whether amaze has come by it without being handed it. */
  private static boolean isWatched(Call call) {
    return call.source() == Evidence.Source.SAMPLER || call.source() == Evidence.Source.ACTIVITY;
  }

  /** The literals that are no data, such as a JSON key or a unit of time. */
  private static Set<String> structural(Call call) {
    return literals(Stream.of(Tokens.of(NormalisedText.of(call.sql(), true).text())));
  }

  private static Set<String> common(List<Set<String>> sets) {
    Set<String> common = new HashSet<>(sets.get(0));
    sets.forEach(common::retainAll);
    return common;
  }

  private static Set<String> literals(Plan plan) {
    return literals(
        plan.nodes().stream()
            .flatMap(
                node ->
                    Stream.concat(
                        node.conditions().stream(), node.expressions(Clause.SORT_KEY).stream()))
            .map(SqlText::tokens));
  }

  private static Set<String> literals(Stream<Tokens> texts) {
    return texts
        .flatMap(text -> text.list().stream())
        .filter(Token::isLiteral)
        .map(Token::value)
        .collect(Collectors.toCollection(HashSet::new));
  }
}
