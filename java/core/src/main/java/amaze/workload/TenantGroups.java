package amaze.workload;

import amaze.catalog.TableCopy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Groups tenants whose tables are alike in shape, size, skew and indexes, so that one member's
 * plans hold for the others. That member is the group's representative.
 */
final class TenantGroups {
  /** A representative stands for tables from a quarter of the size of its own to twice that. */
  private static final double SMALLER = 4;

  private static final double LARGER = 2;

  /** By this share of the rows, the most common values of alike columns differ at most. */
  private static final double SKEW = 0.25;

  /**
   * A representative that has an index hides the need for it. One that lacks it only overstates the
   * time of the members that have it.
   */
  private static final double HIDDEN_NEED = 4;

  private static final double OTHER_INDEX = 1.5;

  /** Beyond the usual number, groups are added only while this share of the work lacks one. */
  static final int USUAL_GROUPS = 8;

  static final int MOST_GROUPS = 24;
  private static final double NOTABLE_WORK = 0.02;

  /**
   * @param tables by name
   * @param limits by a table's name: its indexes, and whatever else keeps it from getting one
   * @param calls of all its statements
   */
  record Tenant(
      String schema, Map<String, TableCopy> tables, Map<String, Set<String>> limits, double calls) {
    double pages() {
      return tables.values().stream().mapToDouble(table -> (double) table.pages()).sum();
    }

    double work() {
      return calls * (1 + pages());
    }
  }

  private TenantGroups() {}

  /**
   * Each group starts with its representative. Every tenant is in one group, and none is in a group
   * whose tables have other columns.
   */
  static List<List<Tenant>> of(Collection<Tenant> all) {
    List<Tenant> tenants =
        all.stream()
            .sorted(
                Comparator.comparingDouble((Tenant each) -> -each.pages())
                    .thenComparingDouble(each -> -each.calls())
                    .thenComparing(Tenant::schema))
            .toList();
    int count = tenants.size();
    double[] work = tenants.stream().mapToDouble(Tenant::work).toArray();
    double[] distances = new double[count];
    Arrays.fill(distances, Double.POSITIVE_INFINITY);
    int[] nearest = new int[count];
    List<List<Tenant>> groups = new ArrayList<>();
    for (int next = next(distances, work, 0);
        next >= 0;
        next = next(distances, work, groups.size())) {
      for (int i = 0; i < count; i++) {
        double distance = i == next ? -1 : distance(tenants.get(i), tenants.get(next));
        if (distance < distances[i]) {
          distances[i] = distance;
          nearest[i] = groups.size();
        }
      }
      groups.add(new ArrayList<>(List.of(tenants.get(next))));
    }
    IntStream.range(0, count)
        .filter(i -> distances[i] >= 0)
        .forEach(i -> groups.get(nearest[i]).add(tenants.get(i)));
    return groups;
  }

  /**
   * The next representative, or -1. The usual groups go to the largest tenant that is like none so
   * far, and further ones to the busiest.
   */
  private static int next(double[] distances, double[] work, int groups) {
    int[] unlike = IntStream.range(0, work.length).filter(i -> distances[i] > 1).toArray();
    if (unlike.length > 0 && groups < USUAL_GROUPS) {
      return unlike[0];
    }
    boolean worthMore =
        groups < MOST_GROUPS
            && Arrays.stream(unlike).mapToDouble(i -> work[i]).sum()
                > NOTABLE_WORK * Arrays.stream(work).sum();
    return Arrays.stream(unlike)
        .filter(i -> worthMore || Double.isInfinite(distances[i]))
        .boxed()
        .max(Comparator.comparingDouble(i -> work[i]))
        .orElse(-1);
  }

  /** Up to 1 where the representative's plans hold for the tenant. */
  static double distance(Tenant tenant, Tenant representative) {
    double most = 0;
    for (TableCopy table : tenant.tables().values()) {
      TableCopy model = representative.tables().get(table.name());
      if (model == null
          || (!table.isSmall() && !model.isSmall() && !model.shape().equals(table.shape()))) {
        return Double.POSITIVE_INFINITY;
      }
      double ratio = Math.log(size(table) / size(model));
      most = Math.max(most, ratio / (ratio > 0 ? Math.log(LARGER) : -Math.log(SMALLER)));
      if (!table.isSmall()) {
        Set<String> own = tenant.limits().getOrDefault(table.name(), Set.of());
        Set<String> its = representative.limits().getOrDefault(table.name(), Set.of());
        boolean hides = model.isSmall() || !own.containsAll(its);
        most = Math.max(most, hides ? HIDDEN_NEED : own.equals(its) ? 0 : OTHER_INDEX);
        most = Math.max(most, skew(table, model) / SKEW);
      }
    }
    return most;
  }

  private static double size(TableCopy table) {
    return (double) Math.max(TableCopy.FEWEST_PAGES, table.pages());
  }

  /** A value that only one of them has is that tenant's own, such as its id, and says nothing. */
  private static double skew(TableCopy table, TableCopy model) {
    double most = 0;
    for (Map.Entry<String, TableCopy.Values> column : table.values().entrySet()) {
      TableCopy.Values own = column.getValue();
      TableCopy.Values other = model.values().getOrDefault(column.getKey(), own);
      most = Math.max(most, Math.abs(own.skew() - other.skew()));
      for (Map.Entry<String, Double> value : own.common().entrySet()) {
        double share = other.common().getOrDefault(value.getKey(), value.getValue());
        most = Math.max(most, Math.abs(value.getValue() - share));
      }
    }
    return most;
  }
}
