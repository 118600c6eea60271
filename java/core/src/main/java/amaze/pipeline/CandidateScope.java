package amaze.pipeline;

import amaze.advisor.TuningProblem;
import amaze.apply.Build;
import amaze.apply.IndexBlocklist;
import amaze.candidate.Candidate;
import amaze.catalog.Table;
import amaze.family.Families;
import amaze.index.Index;
import amaze.spi.EventListener;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** Where new indexes may go: on these tables, unless the blocklist has one like them. */
public record CandidateScope(Predicate<Table> tables, IndexBlocklist blocklist) {
  static final CandidateScope ALL = new CandidateScope(any -> true, IndexBlocklist.NONE);

  /**
   * What keeps a table from getting indexes, as texts that are equal for tenants that are alike.
   */
  Set<String> limitsOf(Table table) {
    Set<String> limits = new HashSet<>(tables.test(table) ? Set.of() : Set.of("out of scope"));
    blocklist.builds().stream()
        .flatMap(build -> build.indexOn(table).stream())
        .forEach(index -> limits.add("blocked" + index.definitionOn("", "")));
    return limits;
  }

  Families familiesOf(TuningProblem problem) {
    return new Families(problem, tables, index -> blocklist.against(index).isEmpty());
  }

  /** Those that pass the test and are not blocked. Each build that blocks one gets a notice. */
  List<Candidate> keep(List<Candidate> candidates, Predicate<Index> allowed, EventListener events) {
    List<Candidate> kept = new ArrayList<>();
    Set<Build> blocking = new LinkedHashSet<>();
    for (Candidate candidate : candidates) {
      if (allowed.test(candidate.index())) {
        blocklist
            .against(candidate.index())
            .ifPresentOrElse(blocking::add, () -> kept.add(candidate));
      }
    }
    for (Build build : blocking) {
      String why = build.dropReason() + ": " + build.detail();
      events.notice(
          "left out indexes like " + build.name() + " on " + build.table() + " (" + why + ")",
          null);
    }
    return kept;
  }
}
