package amaze.advisor;

import amaze.catalog.Bytes;
import amaze.index.Index;
import java.util.List;

/**
 * The best set that is known for a budget.
 *
 * @param milliseconds what it saves
 * @param checked whether the planner has tried its indexes together
 */
public record FrontierPoint(
    List<Index> indexes, Bytes reserved, double milliseconds, boolean checked) {}
