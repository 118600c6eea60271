package amaze.workload;

import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;

/** Tells from the scans of same-named tables which of them the application uses. */
final class ScanShares {
  /** So many scans come from building a table's indexes and from a few dumps. */
  static final double MAINTENANCE_SCANS = 4;

  private ScanShares() {}

  /**
   * Each used one's share of the scans, the largest first.
   *
   * <p>pg_dump scans all tables alike, so the least scanned table may have no other reader. It and
   * those like it count only if they are about as busy as the rest, or if the rest cannot account
   * for the calls.
   *
   * @param calls of all statements on these tables
   */
  static <T> Map<T, Double> of(Map<T, Double> scans, double calls) {
    Map<T, Double> shares = new LinkedHashMap<>();
    if (scans.isEmpty()) {
      return shares;
    }
    double background = Collections.min(scans.values()) + MAINTENANCE_SCANS;
    double most = Collections.max(scans.values());
    double above = scans.values().stream().mapToDouble(each -> each > background ? each : 0).sum();
    scans.entrySet().stream()
        .filter(each -> each.getValue() > MAINTENANCE_SCANS)
        .filter(
            each -> each.getValue() > background || each.getValue() >= most / 2 || above < calls)
        .sorted(Map.Entry.comparingByValue(Comparator.reverseOrder()))
        .forEach(each -> shares.put(each.getKey(), each.getValue()));
    double total = shares.values().stream().mapToDouble(each -> each).sum();
    shares.replaceAll((key, each) -> each / total);
    return shares;
  }
}
