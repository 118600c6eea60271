package amaze.redesign;

import amaze.db.Row;
import amaze.db.Session;
import amaze.history.History;
import amaze.index.unused.BuiltIndex;
import amaze.text.Resources;
import amaze.workload.Statement;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What the history knows of the redesigns before this one. */
final class EarlierRedesigns {
  private final Set<List<String>> leaving = new HashSet<>();
  private final Set<List<String>> needed = new HashSet<>();
  private final Set<List<String>> created = new HashSet<>();
  private final Map<List<String>, Double> slowdowns = new HashMap<>();

  EarlierRedesigns(Session session) {
    if (!History.ifUsable(session, History::isCurrent).orElse(false)) {
      return;
    }
    for (Row row :
        session.database().query(Resources.sql(EarlierRedesigns.class, "earlier-drops.sql"))) {
      (row.isTrue("needed") ? needed : leaving)
          .add(List.of(row.text("table_name"), row.text("index_name")));
    }
    for (Row row :
        session.database().query(Resources.sql(EarlierRedesigns.class, "earlier-creates.sql"))) {
      created.add(List.of(row.text("table_name"), row.text("index_name")));
    }
    for (Row row :
        session.database().query(Resources.sql(EarlierRedesigns.class, "earlier-slowdowns.sql"))) {
      slowdowns.put(List.of(row.text("role_name"), row.text("query")), row.number("ratio"));
    }
  }

  /** Whether it is on probation, and so counts as dropped already. */
  boolean isLeaving(BuiltIndex index) {
    return leaving.contains(List.of(index.table(), index.name()));
  }

  boolean hasJustCreated(BuiltIndex index) {
    return created.contains(List.of(index.table(), index.name()));
  }

  boolean provedNeeded(BuiltIndex index) {
    return needed.contains(List.of(index.table(), index.name()));
  }

  /** It counts against the limit, or each redesign in a row could take as much again. */
  double slowdown(Statement statement) {
    return slowdowns.getOrDefault(List.of(statement.role(), statement.text()), 1.0);
  }
}
