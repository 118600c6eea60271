package amaze.candidate;

import amaze.Tables;
import amaze.plan.TableAccess;
import java.util.List;

/** What the tests of the combination rules share. */
final class Rules {
  /** WHERE t.b = 1 AND t.c &gt; 2 AND t.a = u.x GROUP BY t.d ORDER BY t.e DESC. */
  static final TableAccess EVERY_USE =
      Tables.access(
          "`Node Type`: `Sort`, `Sort Key`: [`t.e DESC`], `Group Key`: [`t.d`]",
          "`Filter`: `((t.b = 1) AND (t.c > 2) AND (t.a = u.x))`");

  private Rules() {}

  /** A scan of the table t with this filter, as EXPLAIN writes it. */
  static TableAccess where(String filter) {
    return Tables.access("`Node Type`: `Result`", "`Filter`: `" + filter + "`");
  }

  static List<String> keys(CombinationRule rule, TableAccess access) {
    return rule.keys(access)
        .filter(keys -> !keys.isEmpty())
        .map(keys -> keys.stream().distinct().toList().toString())
        .distinct()
        .toList();
  }
}
