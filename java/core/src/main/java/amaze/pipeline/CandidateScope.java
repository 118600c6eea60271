package amaze.pipeline;

import amaze.apply.Build;
import amaze.apply.IndexBlocklist;
import amaze.candidate.Candidate;
import amaze.catalog.Table;
import amaze.index.Index;
import amaze.spi.EventListener;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** Where new indexes may go: on these tables, unless the blocklist has one like them. */
public record CandidateScope(Predicate<Table> tables, IndexBlocklist blocklist) {
  static final CandidateScope ALL = new CandidateScope(any -> true, IndexBlocklist.NONE);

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
