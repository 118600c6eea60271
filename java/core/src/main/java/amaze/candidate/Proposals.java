package amaze.candidate;

import amaze.catalog.Table;
import amaze.index.Index;
import amaze.whatif.WhatIf;
import amaze.workload.DatabaseContext;
import amaze.workload.PlannedStatement;
import java.util.Set;

/** What the rules propose for one statement, also where an index that exists covers it. */
public final class Proposals {
  private Proposals() {}

  public static Set<Index> of(
      DatabaseContext server, WhatIf whatIf, PlannedStatement statement, Table table) {
    return new StatementCandidates(
            server, whatIf.selectivity(), statement, table::equals, IndexWidthLimit.USUAL)
        .ordinary()
        .keySet();
  }
}
