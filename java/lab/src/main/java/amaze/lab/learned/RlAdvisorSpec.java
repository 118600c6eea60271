package amaze.lab.learned;

import ai.djl.ndarray.NDManager;
import amaze.baseline.BaselineAdvisor;
import amaze.baseline.Episode;
import amaze.baseline.Query;
import amaze.index.Index;
import java.util.List;
import java.util.Random;
import java.util.function.Predicate;

/** What sets one published learning advisor apart from the others. All run an {@link Episode}. */
interface RlAdvisorSpec {

  /** The discount in all the configurations that SWIRL's, BALANCE's and TRAP's authors publish. */
  double GAMMA = 0.5;

  String name();

  /** The most columns in one index. */
  default int width() {
    return BaselineAdvisor.USUAL_WIDTH;
  }

  /** Whether its state tells of the plans, as opposed to the columns that statements name. */
  default boolean seesPlans() {
    return true;
  }

  /** The vectors of the plans' words. */
  default OperatorEmbeddings operatorEmbeddings(
      List<List<String>> plans, NDManager manager, Random random) {
    return LsiModel.of(plans);
  }

  default boolean prunes() {
    return true;
  }

  /** The indexes that its pruning leaves to a workload. */
  default Predicate<Index> relevant(List<Query> workload, TrainingProblem problem) {
    return any -> true;
  }

  /** Whether its pruning leaves this move. */
  default boolean permits(Episode state, Index index) {
    return true;
  }

  double reward(Episode before, Episode after, TrainingProblem problem);

  Learner learner(Networks networks);

  /** How many policies for other workloads it learns first, and then learns from. */
  default int sources() {
    return 0;
  }
}
