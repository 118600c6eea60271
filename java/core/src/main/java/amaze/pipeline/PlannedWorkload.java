package amaze.pipeline;

import amaze.catalog.Table;
import amaze.db.Caller;
import amaze.spi.EventListener;
import amaze.sql.Quoting;
import amaze.sql.Tokens;
import amaze.text.Phrases;
import amaze.whatif.WhatIf;
import amaze.whatif.size.SizeModel;
import amaze.workload.DatabaseContext;
import amaze.workload.SkippedStatement;
import amaze.workload.Workload;
import amaze.workload.WorkloadPlanner;
import java.util.List;
import java.util.Set;

/** A workload with its plans of today, ready to be asked what new indexes would do to it. */
public record PlannedWorkload(
    InputWorkload input, DatabaseContext server, WhatIf whatIf, SizeModel sizes) {
  public Workload workload() {
    return whatIf.workload();
  }

  boolean wasCutShort() {
    return workload().missed().stream()
        .anyMatch(skipped -> skipped.reason().equals(WorkloadPlanner.OUT_OF_TIME));
  }

  /** Tells what the planner could not see. Throws if that is a table which is not yet committed. */
  void reportGaps(EventListener events) {
    requireCommitted(server.session().caller());
    String role = server.session().role();
    Set<String> notAssumed = server.sandbox().rolesNotAssumed();
    if (!notAssumed.isEmpty()) {
      events.notice(
          "the statements of "
              + Phrases.some(notAssumed, 5)
              + " were planned with the rights of "
              + role,
          "With pg_read_all_data that gives the same plans, except under row security.");
      List<String> secured = server.catalog().underRowSecurity(workload().tables());
      if (!secured.isEmpty()) {
        events.notice(
            "row security hides the statistics of %s from %s, so the planner can only guess"
                .formatted(Phrases.some(secured, 5), role),
            "ALTER ROLE " + Quoting.name(role) + " BYPASSRLS would show them, and every row too.");
      }
    }
    List<String> unanalyzed =
        workload().tables().stream()
            .filter(table -> !table.storage().analyzed())
            .map(Table::sql)
            .toList();
    if (!unanalyzed.isEmpty()) {
      events.notice(
          "there are no statistics for %s, so the planner can only guess"
              .formatted(Phrases.some(unanalyzed, 5)),
          "Run ANALYZE, then ask again.");
    }
  }

  private void requireCommitted(Caller caller) {
    for (SkippedStatement skipped : workload().missed()) {
      for (String name : caller.created()) {
        if (skipped.reason().contains(name)
            && Tokens.of(skipped.statement().text()).list().stream()
                .anyMatch(token -> token.isName() && token.name().equals(name))) {
          throw Caller.mustCommit(
              "the workload uses " + Phrases.quoted(name) + ", which this transaction has created");
        }
      }
    }
  }
}
