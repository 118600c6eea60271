package amaze.whatif.simulated;

import amaze.catalog.Table;
import amaze.index.Index;
import amaze.plan.ScanPredicate;
import java.util.List;
import java.util.OptionalDouble;

/**
 * One way to read a scan's rows through modelled indexes.
 *
 * @param indexes one, or one for each arm of an OR
 * @param searches what it answers
 * @param share of the table's rows that it fetches
 * @param lookupShare the same for one row of a join's other side, where it can serve that join
 * @param ordered whether the rows come as the sort above the scan wants them
 */
public record IndexPath(
    List<Index> indexes,
    List<ScanPredicate> searches,
    double share,
    OptionalDouble lookupShare,
    boolean ordered) {
  String alias() {
    return searches.get(0).alias();
  }

  Table table() {
    return indexes.get(0).table();
  }
}
