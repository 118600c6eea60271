package amaze.lab.trap;

import amaze.drift.Utility;
import amaze.drift.perturb.Perturbed;
import amaze.drift.perturb.ReferenceTree;
import amaze.lab.AdvisorSession;
import amaze.plan.Plan;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Asks an advisor, and says what its indexes are worth to each statement. */
record UtilityEvaluator(
    AdvisorSession session,
    AdviceCache adviceCache,
    LearnedTimeModel model,
    Map<List<String>, UtilityEvaluator.Price> prices) {
  /** One plan's time and cost. */
  record Price(double milliseconds, double cost) {}

  UtilityEvaluator(AdvisorSession session, AdviceCache adviceCache, LearnedTimeModel model) {
    this(session, adviceCache, model, new HashMap<>());
  }

  /** For another session, or for its own. */
  UtilityEvaluator in(AdvisorSession other) {
    return other.equals(session) ? this : new UtilityEvaluator(other, adviceCache, model);
  }

  /** The same statements by the learned times, and by the planner's costs. */
  record Benefit(List<Utility> learned, List<Utility> planned) {
    List<Utility> by(boolean learnedTimes) {
      return learnedTimes ? learned : planned;
    }

    double share() {
      return Utility.sum(learned).share();
    }
  }

  Benefit of(TestConditions conditions, List<String> statements) {
    return of(advice(conditions, statements), statements);
  }

  List<String> advice(TestConditions conditions, List<String> statements) {
    return adviceCache.of(session, conditions, statements);
  }

  Benefit of(List<String> indexes, List<String> statements) {
    List<Utility> learned = new ArrayList<>();
    List<Utility> planned = new ArrayList<>();
    for (String sql : statements) {
      Price without = price(sql, List.of());
      Price with = price(sql, indexes);
      learned.add(new Utility(without.milliseconds(), with.milliseconds()));
      planned.add(new Utility(without.cost(), with.cost()));
    }
    return new Benefit(learned, planned);
  }

  /** What a network makes of a workload: a sample, or without chance its greedy output. */
  List<String> drift(
      List<String> workload, TestConditions conditions, Policy policy, Optional<Random> chance) {
    List<ReferenceTree> trees = workload.stream().map(session::tree).toList();
    return texts(
        workload,
        policy.perturb(trees, conditions.constraint(), conditions.epsilon(), chance).stream()
            .map(Policy.Rollout::result)
            .toList());
  }

  /** A statement whose perturbed form has no plan stays as it was. */
  List<String> texts(List<String> originals, List<Perturbed> perturbed) {
    return IntStream.range(0, originals.size())
        .mapToObj(i -> canPlan(perturbed.get(i).sql()) ? perturbed.get(i).sql() : originals.get(i))
        .toList();
  }

  private boolean canPlan(String sql) {
    return prices.containsKey(List.of(sql)) || session.canPlan(sql);
  }

  private Price price(String sql, List<String> indexes) {
    return prices.computeIfAbsent(
        Stream.concat(Stream.of(sql), indexes.stream()).toList(),
        any -> {
          Plan plan = session.plan(sql, indexes);
          return new Price(model.milliseconds(OperatorFeatures.of(plan), plan.cost()), plan.cost());
        });
  }
}
