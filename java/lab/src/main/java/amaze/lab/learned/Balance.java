package amaze.lab.learned;

import ai.djl.ndarray.NDManager;
import java.util.List;
import java.util.Random;

/**
 * Wang, Liu, Lin, Bao, Li and Wang, "Leveraging Dynamic and Heterogeneous Workload Knowledge to
 * Boost the Performance of Index Advisors" (PVLDB 2024). It has SWIRL's moves, mask and reward, and
 * adds {@link Transfer} from light advisors for other workloads, and a representation that is
 * learned by {@link ContrastiveEncoder}. This follows the authors' code and abstract, not the
 * paper's full text.
 *
 * <p>Departures, beside SWIRL's:
 *
 * <ul>
 *   <li>No history of workloads is cut into chunks. Each of the three sources learns on a third of
 *       the training statements, and the advisor itself on all. Its training time includes theirs.
 *   <li>A filter's values show as the share of the rows that the planner expects it to leave, in
 *       place of their place in a histogram.
 * </ul>
 */
final class Balance extends Swirl {
  @Override
  public String name() {
    return "balance";
  }

  @Override
  public OperatorEmbeddings operatorEmbeddings(
      List<List<String>> plans, NDManager manager, Random random) {
    return ContrastiveEncoder.of(plans, manager, random);
  }

  @Override
  public int sources() {
    return 3;
  }
}
