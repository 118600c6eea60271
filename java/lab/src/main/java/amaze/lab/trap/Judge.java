package amaze.lab.trap;

import amaze.drift.Utility;
import amaze.perturb.Perturbed;
import amaze.plan.Plan;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Asks an advisor, and says what its indexes are worth to each statement. */
record Judge(Desk desk, Answers answers, TimeModel model) {
  /** The same statements by the learned times, and by the planner's costs. */
  record Worth(List<Utility> learned, List<Utility> planned) {
    List<Utility> by(boolean learnedTimes) {
      return learnedTimes ? learned : planned;
    }

    double share() {
      return Utility.sum(learned).share();
    }
  }

  Worth of(Setting setting, List<String> statements) {
    List<String> indexes = answers.of(desk, setting, statements);
    List<Utility> learned = new ArrayList<>();
    List<Utility> planned = new ArrayList<>();
    for (String sql : statements) {
      Plan without = desk.plan(sql, List.of());
      Plan with = indexes.isEmpty() ? without : desk.plan(sql, indexes);
      learned.add(
          new Utility(
              model.milliseconds(PlanFeatures.of(without)),
              model.milliseconds(PlanFeatures.of(with))));
      planned.add(new Utility(without.cost(), with.cost()));
    }
    return new Worth(learned, planned);
  }

  /** A statement whose perturbed form has no plan stays as it was. */
  List<String> texts(List<String> originals, List<Perturbed> perturbed) {
    return IntStream.range(0, originals.size())
        .mapToObj(
            i -> desk.canPlan(perturbed.get(i).sql()) ? perturbed.get(i).sql() : originals.get(i))
        .toList();
  }
}
