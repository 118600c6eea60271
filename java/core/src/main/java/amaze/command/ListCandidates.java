package amaze.command;

import amaze.candidate.ColumnCandidate;
import amaze.catalog.Bytes;
import amaze.catalog.Table;
import amaze.db.Session;
import amaze.db.replica.PlanningServers;
import amaze.history.RunRecord;
import amaze.index.Index;
import amaze.pipeline.AdviceOptions;
import amaze.pipeline.Pipeline;
import amaze.pipeline.PlannedWorkload;
import amaze.pipeline.RunSummary;
import amaze.pipeline.TableFilter;
import amaze.pipeline.WorkloadSource;
import amaze.spi.EventListener;
import amaze.text.Arguments;
import amaze.text.Json;
import amaze.text.Phrases;
import amaze.whatif.ConfigurationDelta;
import amaze.workload.DatabaseContext;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** amaze_candidates: the paper's column candidates, those with most utility first. */
final class ListCandidates implements Command {
  private static final String COLUMNS =
      "table_name column_name operators cardinality distribution size_bytes utility saving_pct statements";

  private final WorkloadSource source;
  private final TableFilter tables;

  ListCandidates(Arguments arguments) {
    source = new WorkloadSource(arguments);
    tables = new TableFilter(arguments.options("tables", "skip_tables", PlanningServers.OPTION));
  }

  @Override
  public Result run(Session session, EventListener events) {
    DatabaseContext server = source.connect(session);
    Predicate<Table> wanted = tables.resolve(server.catalog());
    Pipeline pipeline = new Pipeline(server, AdviceOptions.DEFAULT.start(), events);
    PlannedWorkload plans = pipeline.plan(source.read(session, events));
    List<ColumnCandidate> columns = ColumnCandidate.of(plans.workload(), wanted);
    plans.sizes().prepare(columns.stream().map(ColumnCandidate::index).toList(), events);

    List<ObjectNode> rows = new ArrayList<>();
    for (ColumnCandidate column : columns) {
      events.progress("trying indexes", rows.size(), columns.size());
      rows.add(row(column, plans));
    }
    rows.sort(Comparator.comparingDouble(row -> -row.path("utility").asDouble()));

    RunSummary.of(plans, Phrases.count(rows.size(), "column candidate", "column candidates"))
        .announce(plans, Optional.empty(), events);
    return Result.of(COLUMNS, rows);
  }

  private static ObjectNode row(ColumnCandidate candidate, PlannedWorkload plans) {
    DatabaseContext server = plans.server();
    Index index = candidate.index();
    Bytes size = plans.sizes().size(index).expected();
    boolean built = server.existingIndexes().cover(index);
    ConfigurationDelta effect =
        plans.whatIf().effect(List.of(), built ? List.of() : List.of(index));
    ObjectNode distribution =
        candidate.distribution(server.statistics(), server.session().caller().role());
    ObjectNode row =
        Json.object()
            .put("table_name", candidate.table().sql())
            .put("column_name", candidate.column().name())
            .put("size_bytes", size.value())
            .put("utility", ColumnCandidate.utility(effect, size))
            .put("saving_pct", RunRecord.percent(plans.workload().share(effect.net())))
            .put("statements", candidate.statements())
            .set("operators", Json.array(candidate.operators()));
    // There is none for a column that was never analyzed, or that the caller may not read.
    if (!distribution.isEmpty()) {
      row.put("cardinality", Math.round(candidate.column().distinct()))
          .set("distribution", distribution);
    }
    return row;
  }
}
