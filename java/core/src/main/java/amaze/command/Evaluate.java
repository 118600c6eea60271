package amaze.command;

import static java.util.Objects.requireNonNull;

import amaze.advisor.Advisor;
import amaze.advisor.RankedIndex;
import amaze.catalog.Bytes;
import amaze.catalog.Catalog;
import amaze.catalog.Table;
import amaze.db.Session;
import amaze.db.StandInValues;
import amaze.db.replica.PlanningServers;
import amaze.index.CreateIndex;
import amaze.index.Index;
import amaze.index.IndexNames;
import amaze.pipeline.AdviceOptions;
import amaze.pipeline.ExistingIndexAdvice;
import amaze.pipeline.IndexAdvice;
import amaze.pipeline.IndicatorSource;
import amaze.pipeline.Pipeline;
import amaze.pipeline.PlannedWorkload;
import amaze.pipeline.Recommendation;
import amaze.pipeline.RunSummary;
import amaze.pipeline.WorkloadSource;
import amaze.redesign.DropEvaluation;
import amaze.spi.AmazeException;
import amaze.spi.EventListener;
import amaze.spi.SqlState;
import amaze.sql.Script;
import amaze.text.Arguments;
import amaze.text.Phrases;
import amaze.workload.DatabaseContext;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** amaze_evaluate: one row for each index that the DBA would create or drop, useful or not. */
final class Evaluate implements Command {
  private static final int MOST_INDEXES = 200;

  private final Arguments arguments;
  private final List<String> definitions;
  private final WorkloadSource source;
  private final IndicatorSource indicator;

  Evaluate(Arguments arguments) {
    this.arguments = arguments;
    definitions =
        arguments.texts("indexes").orElse(List.of()).stream()
            .flatMap(text -> Script.statements(text).stream())
            .toList();
    if (definitions.isEmpty() || definitions.size() > MOST_INDEXES) {
      throw AmazeException.invalid(
          definitions.isEmpty()
              ? "there is no index to evaluate"
              : "there are too many indexes to evaluate",
          "Pass 1 to %s statements such as 'CREATE INDEX ON orders (customer_id)'."
              .formatted(MOST_INDEXES));
    }
    source = new WorkloadSource(arguments);
    indicator =
        new IndicatorSource(
            arguments, arguments.options(IndicatorSource.OPTION, PlanningServers.OPTION));
  }

  @Override
  public Result run(Session session, EventListener events) {
    DatabaseContext server = indicator.addTo(source.connect(session), events);
    Pipeline pipeline = new Pipeline(server, AdviceOptions.DEFAULT.start(), events);
    List<CreateIndex> statements = parse(server.catalog());
    Optional<DropEvaluation> drops =
        Optional.of(definitions.stream().filter(DropEvaluation::isDrop).toList())
            .filter(found -> !found.isEmpty())
            .map(found -> new DropEvaluation(server, found));
    PlannedWorkload plans = pipeline.plan(source.read(session, events));

    Map<Index, CreateIndex> simulated = new LinkedHashMap<>();
    List<IndexAdvice> others = new ArrayList<>();
    for (CreateIndex statement : statements) {
      leftOut(statement, simulated, plans, drops)
          .ifPresentOrElse(others::add, () -> simulated.put(statement.index(), statement));
    }
    List<Index> indexes = List.copyOf(simulated.keySet());
    List<IndexAdvice> rows = new ArrayList<>();
    for (RankedIndex ranked : RankedIndex.of(indexes, plans.whatIf())) {
      CreateIndex statement = requireNonNull(simulated.get(ranked.index()));
      rows.add(IndexAdvice.of(statement, ranked, indexes, plans.whatIf(), plans.sizes()));
    }
    rows.addAll(others);
    Optional<ExistingIndexAdvice> existing =
        drops.map(its -> its.evaluate(plans, List.copyOf(simulated.values())));
    RunSummary summary =
        RunSummary.of(plans, existing.map(its -> total(its, rows)).orElse(IndexAdvice.total(rows)));
    Advisor.Advice advice = new Advisor.Advice(indexes, List.of());
    Recommendation answer =
        new Recommendation(plans, Optional.empty(), advice, rows, summary, List.of(), existing);
    return Result.of(pipeline.store("evaluate", arguments, answer, List.of()));
  }

  private static String total(ExistingIndexAdvice drops, List<IndexAdvice> creates) {
    return drops.rows().stream().allMatch(row -> row.hasNonNull("saving_pct"))
        ? "creating %s and dropping %s would %s"
            .formatted(Phrases.indexes(creates.size()), drops.rows().size(), drops.effect(creates))
        : "not every drop could be simulated";
  }

  /** The row of an index that cannot be simulated, or whose job a built or earlier one does. */
  private static Optional<IndexAdvice> leftOut(
      CreateIndex statement,
      Map<Index, CreateIndex> earlier,
      PlannedWorkload plans,
      Optional<DropEvaluation> drops) {
    Index index = statement.index();
    if (StandInValues.of(plans.server().session())
        .filter(its -> !its.areAbsentFrom(index.definition()))
        .isPresent()) {
      String reason =
          "It cannot be simulated: it names a value, and the snapshot was taken without --values.";
      return Optional.of(IndexAdvice.unplanned(statement, Optional.empty(), reason));
    }
    try {
      plans.whatIf().takeFromCaller(index);

      Optional<Bytes> size = Optional.of(plans.sizes().size(statement).expected());
      return plans.server().existingIndexes().of(index.table()).entrySet().stream()
          .filter(built -> built.getValue().covers(index))
          .map(Map.Entry::getKey)
          .filter(name -> drops.filter(its -> its.drops(index.table(), name)).isEmpty())
          .findFirst()
          .or(() -> Optional.ofNullable(earlier.get(index)).flatMap(CreateIndex::name))
          .map(twin -> "The index " + twin + " does this already.")
          .map(reason -> IndexAdvice.unplanned(statement, size, reason));
    } catch (AmazeException failure) {
      String reason = "It cannot be simulated: " + failure.throwIfFatal().withoutValues() + ".";
      return Optional.of(IndexAdvice.unplanned(statement, Optional.empty(), reason));
    }
  }

  private List<CreateIndex> parse(Catalog catalog) {
    IndexNames names = new IndexNames(catalog::isTaken);
    List<CreateIndex> statements = new ArrayList<>();
    for (String definition : definitions) {
      if (DropEvaluation.isDrop(definition)) {
        continue;
      }
      CreateIndex statement = CreateIndex.parse(definition, catalog::named);
      Table table = statement.index().table();
      if (!table.readable()) {
        throw new AmazeException(
            SqlState.NO_PRIVILEGE,
            "permission denied for table " + table,
            "Evaluating an index needs SELECT on its table.");
      }
      statements.add(
          statement.name().isPresent()
              ? statement
              : statement.named(names.next(statement.index())));
    }
    return statements;
  }
}
