package amaze.lab.trap;

import amaze.drift.Utility;
import amaze.drift.perturb.Perturbed;
import amaze.lab.AdvisorSession;
import amaze.plan.Plan;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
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
    List<String> indexes = adviceCache.of(session, conditions, statements);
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

  /** A statement whose perturbed form has no plan stays as it was. */
  List<String> texts(List<String> originals, List<Perturbed> perturbed) {
    return IntStream.range(0, originals.size())
        .mapToObj(
            i ->
                prices.containsKey(List.of(perturbed.get(i).sql()))
                        || session.canPlan(perturbed.get(i).sql())
                    ? perturbed.get(i).sql()
                    : originals.get(i))
        .toList();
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
