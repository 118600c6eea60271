package amaze.command;

import amaze.advisor.Explanation;
import amaze.advisor.RankedIndex;
import amaze.advisor.TuningProblem;
import amaze.candidate.Candidate;
import amaze.catalog.Bytes;
import amaze.index.CreateIndex;
import amaze.index.Index;
import amaze.index.IndexNames;
import amaze.search.Additions;
import amaze.spi.AmazeException;
import amaze.whatif.WhatIf;
import java.util.ArrayList;
import java.util.List;

/** Splits a night's candidates into those that it may build, and those that need approval. */
final class HeldCandidates {
  private final TuningProblem all;
  private final List<Index> hazardous = new ArrayList<>();
  private final List<Candidate> safe = new ArrayList<>();

  HeldCandidates(TuningProblem all) {
    this.all = all;
    for (Candidate candidate : all.candidates()) {
      try {
        if (all.server().hazards().unapproved(candidate.index()).isEmpty()) {
          safe.add(candidate);
        } else {
          hazardous.add(candidate.index());
        }
      } catch (AmazeException failure) {
        all.events()
            .warning(
                "left out "
                    + candidate
                    + ", whose hazards are not known: "
                    + failure.throwIfFatal().withoutValues(),
                null);
      }
    }
  }

  TuningProblem safeProblem() {
    return all.with(safe);
  }

  /** Adds the hazardous indexes that would save more to a run, and counts them. */
  int hold(RunRecorder run, List<Index> chosen, Bytes room) {
    WhatIf whatIf = all.whatIf();
    IndexNames names =
        new IndexNames(
            (table, name) -> run.hasIndex(name) || all.server().catalog().isTaken(table, name));
    List<Index> set = new ArrayList<>(chosen);
    List<RankedIndex> held = Additions.to(chosen, hazardous, all.within(room));
    for (RankedIndex ranking : held) {
      Index index = ranking.index();
      set.add(index);
      run.addHeld(
          CreateIndex.of(index).named(names.next(index)),
          all.sizes().size(index).expected(),
          all.workload().share(ranking.effect().net()),
          Explanation.of(ranking, set, whatIf),
          all.server().hazards().unapproved(index));
    }
    return held.size();
  }
}
