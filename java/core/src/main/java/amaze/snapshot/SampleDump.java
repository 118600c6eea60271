package amaze.snapshot;

import amaze.candidate.CandidateSearch;
import amaze.db.StandInValues;
import amaze.index.Index;
import amaze.pipeline.AdviceOptions;
import amaze.spi.Deadline;
import amaze.spi.EventListener;
import amaze.text.Json;
import amaze.whatif.NeverWrittenTables;
import amaze.whatif.WhatIf;
import amaze.whatif.writes.WriteSettings;
import amaze.workload.DatabaseContext;
import amaze.workload.Workload;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Asks production's rows what a search would ask them about each index that a rule proposes: its
 * size, whether it can be built, and how its keys lie in the table.
 */
final class SampleDump {
  private final DatabaseContext server;

  SampleDump(DatabaseContext server, Workload workload, Deadline deadline, EventListener events) {
    this.server = server;
    WriteSettings.read(server.session());
    WhatIf whatIf = new WhatIf(server, workload, deadline, events);
    whatIf.sizes().fillFactors().fillWhere(new NeverWrittenTables(server, workload));
    List<Index> proposed =
        new CandidateSearch(server, whatIf, any -> true, AdviceOptions.DEFAULT.width(), 0, true)
            .proposals(deadline.shareOfRest(0.4));
    boolean inFull = whatIf.sizes().until(deadline.shareOfRest(0.8)).prepare(proposed, events);
    Stream.concat(
            proposed.stream(),
            workload.tables().stream()
                .flatMap(table -> server.existingIndexes().of(table).values().stream()))
        .takeWhile(any -> !deadline.passed())
        .forEach(
            index -> {
              whatIf.sizes().share(index);
              index.keys().stream()
                  .filter(key -> key.column().isEmpty())
                  .forEach(
                      key ->
                          server
                              .probe()
                              .rowsPerValue(
                                  whatIf.selectivity().role(index.table(), key),
                                  index.table(),
                                  key.sql()));
              index
                  .keys()
                  .get(0)
                  .column()
                  .ifPresent(
                      column -> server.sampledStatistics().blocksPerRow(index.table(), column));
            });
    if (!inFull || deadline.passed()) {
      events.notice(
          "the time limit cut the sampling short, so some sizes will come from statistics",
          "Raise time_limit for a full snapshot.");
    }
  }

  /**
   * The constants that planning has inferred for expressions: keys, units, lengths and separators.
   */
  List<String> inferredConstants() {
    return server.session().samples().answers().values().stream()
        .flatMap(answer -> Json.texts(answer.path("constants")).stream())
        .toList();
  }

  /** With stand-ins, only the answers to questions that hold no value. */
  ObjectNode answers(Optional<StandInValues> standIns) {
    ObjectNode answers = Json.object().setAll(server.session().samples().answers());
    return answers.retain(
        answers.properties().stream()
            .map(answer -> answer.getKey())
            .filter(question -> standIns.map(its -> its.areAbsentFrom(question)).orElse(true))
            .toList());
  }
}
