package amaze.redesign;

import amaze.index.unused.BuiltIndex;
import amaze.pipeline.PlannedWorkload;
import amaze.spi.Deadline;
import amaze.whatif.WhatIf;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * A database's indexes and statements, as a redesign or the evaluation of a drop starts from them.
 */
record Subject(
    PlannedWorkload plans,
    KnownStatements known,
    Inventory inventory,
    KeepRules rules,
    IndexSet set) {
  static Subject of(
      PlannedWorkload plans,
      Optional<WhatIf> recorded,
      List<BuiltIndex> built,
      Optional<Duration> minAge,
      Deadline deadline) {
    EarlierRedesigns earlier = new EarlierRedesigns(plans.server().session());
    KnownStatements known =
        new KnownStatements(plans.server().session().database(), plans.whatIf(), recorded);
    Inventory inventory =
        new Inventory(built.stream().filter(index -> !earlier.isLeaving(index)).toList(), known);
    KeepRules rules = new KeepRules(plans, known, inventory, earlier, minAge, deadline);
    return new Subject(
        plans, known, inventory, rules, new IndexSet(known, inventory, rules, earlier, deadline));
  }
}
