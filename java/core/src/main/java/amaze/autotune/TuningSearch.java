package amaze.autotune;

import amaze.advisor.TuningProblem;
import amaze.catalog.Bytes;
import amaze.pipeline.Demand;
import amaze.pipeline.Pipeline;
import amaze.pipeline.PlannedWorkload;
import java.util.ArrayList;
import java.util.List;

/** A tuning run's candidates for new indexes, and the indexes that may make room for them. */
record TuningSearch(
    Pipeline pipeline, PlannedWorkload plans, HeldIndexes held, List<EvictionCandidate> evictable) {
  /**
   * An index that is built competes at the price that would evict it. One whose benefit is unknown
   * does not compete.
   */
  Demand demand(Bytes owned) {
    TuningProblem problem = held.safeProblem();
    List<List<Demand.Use>> choices = new ArrayList<>();
    for (EvictionCandidate built : evictable) {
      choices.add(
          List.of(
              new Demand.Use(
                  built.size().value(), 0, Demand.saving(built.price(List.of()), problem))));
    }
    choices.add(Demand.ofSearch(problem, pipeline.scope()));
    return new Demand(owned.minus(EvictionPlan.size(evictable)), choices);
  }
}
