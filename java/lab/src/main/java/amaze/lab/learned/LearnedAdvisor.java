package amaze.lab.learned;

import ai.djl.ndarray.NDManager;
import amaze.advisor.Advisor;
import amaze.advisor.TuningProblem;
import amaze.baseline.BaselineAdvisor;
import amaze.baseline.Episode;
import amaze.baseline.Heuristic;
import amaze.baseline.HeuristicRun;
import amaze.index.Index;
import java.util.List;
import java.util.Set;

/** A trained model as an advisor. It keeps to the same limits as the heuristics do. */
public record LearnedAdvisor(Model model, NDManager manager) implements Advisor {
  @Override
  public Advice advise(TuningProblem problem) {
    VectorizedEnvironment environment = model.environment(new TrainingProblem(problem));
    try (Networks networks = model.networks(environment, manager)) {
      Heuristic sampler =
          new Heuristic() {
            @Override
            public String name() {
              return model.advisor();
            }

            @Override
            public Set<Index> choose(HeuristicRun selection) {
              return environment
                  .rollOutGreedily(List.of(Episode.start(selection)), networks)
                  .get(0)
                  .end()
                  .chosen();
            }
          };
      return new BaselineAdvisor(
              sampler, any -> true, BaselineAdvisor.USUAL_WIDTH, model.sizes(), true)
          .advise(problem);
    }
  }
}
