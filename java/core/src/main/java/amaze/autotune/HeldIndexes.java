package amaze.autotune;

import amaze.advisor.RankedIndex;
import amaze.advisor.TuningProblem;
import amaze.candidate.Candidate;
import amaze.catalog.Bytes;
import amaze.catalog.Table;
import amaze.index.CreateIndex;
import amaze.index.Index;
import amaze.index.IndexNames;
import amaze.index.hazard.Hazard;
import amaze.pipeline.CandidateScope;
import amaze.pipeline.FamilyAdvice;
import amaze.pipeline.IndexAdvice;
import amaze.pipeline.Recommendation;
import amaze.search.Additions;
import amaze.spi.AmazeException;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiPredicate;

/** Splits a tuning run's candidates into those that it may build, and those that need approval. */
final class HeldIndexes {
  private final TuningProblem all;
  private final List<Index> hazardous = new ArrayList<>();
  private final List<Candidate> safe = new ArrayList<>();

  HeldIndexes(TuningProblem all) {
    this.all = all;
    for (Candidate candidate : all.candidates()) {
      try {
        if (all.server().hazards().unapproved(candidate.index()).isEmpty()) {
          safe.add(candidate);
        } else {
          hazardous.add(candidate.index());
        }
      } catch (AmazeException failure) {
        String why = failure.throwIfFatal().withoutValues();
        all.events()
            .warning("left out " + candidate + ", whose hazards are not known: " + why, null);
      }
    }
  }

  TuningProblem all() {
    return all;
  }

  TuningProblem safeProblem() {
    return all.with(safe, false);
  }

  /** The rows of amaze.held_indexes: the hazardous indexes that would save more than the advice. */
  List<ObjectNode> rows(Recommendation answer, Bytes room, CandidateScope scope) {
    List<String> advised = answer.rows().stream().map(IndexAdvice::name).toList();
    BiPredicate<Table, String> taken =
        (table, name) -> advised.contains(name) || all.server().catalog().isTaken(table, name);
    IndexNames names = new IndexNames(taken);
    List<RankedIndex> additions =
        Additions.to(answer.advice().indexes(), hazardous, all.within(room));
    if (additions.stream().map(RankedIndex::index).anyMatch(all.sizes()::standsForOthers)) {
      return FamilyAdvice.beside(
              answer.advice().indexes(), additions, all.within(room), scope, taken)
          .rows()
          .stream()
          .map(this::json)
          .toList();
    }
    List<Index> indexes = new ArrayList<>(answer.advice().indexes());
    List<ObjectNode> rows = new ArrayList<>();
    for (RankedIndex ranked : additions) {
      Index index = ranked.index();
      indexes.add(index);
      CreateIndex statement = all.sizes().fillFactors().statement(index).named(names.next(index));
      rows.add(json(IndexAdvice.of(statement, ranked, indexes, all.whatIf(), all.sizes())));
    }
    return rows;
  }

  private ObjectNode json(IndexAdvice row) {
    return row.json()
        .put(
            "hazard",
            Hazard.describe(row.onOwnTable(all.server().hazards().unapproved(row.planned()))));
  }
}
