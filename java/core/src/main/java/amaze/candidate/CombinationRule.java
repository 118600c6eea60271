package amaze.candidate;

import amaze.index.Key;
import amaze.plan.TableAccess;
import java.util.List;
import java.util.stream.Stream;

/**
 * A way to combine the columns of one table access into composite keys. R1 to R3 and K1 are from
 * Figure 3 of the AMAZe paper. The planner then decides which of these keys are of any use.
 */
public interface CombinationRule {
  List<CombinationRule> ALL =
      List.of(
          new FilterColumnsRule(),
          new SelectionsThenJoins(),
          new GroupingThenSelections(),
          new SortOrder(),
          new JoinsThenSelections(),
          new JoinPairs(),
          new IndexOnlyScanRule());

  /** As the agents' steps and prompts cite it. */
  String name();

  /** Keys may repeat a column or be too long: the caller trims them. */
  Stream<List<Key>> keys(TableAccess access);
}
