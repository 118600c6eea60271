package amaze.command;

import static java.util.Objects.requireNonNull;

import amaze.advisor.Explanation;
import amaze.advisor.RankedIndex;
import amaze.advisor.RegressionRisk;
import amaze.catalog.Bytes;
import amaze.catalog.Catalog;
import amaze.catalog.Table;
import amaze.db.Session;
import amaze.index.CreateIndex;
import amaze.index.Index;
import amaze.index.IndexNames;
import amaze.index.Key;
import amaze.spi.AmazeException;
import amaze.spi.Deadline;
import amaze.spi.EventListener;
import amaze.spi.SqlState;
import amaze.sql.Script;
import amaze.whatif.simulated.PredicateSelectivity;
import amaze.whatif.size.SizeModel;
import amaze.workload.DatabaseContext;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** amaze_evaluate: one row for each of the DBA's own indexes, useful or not. */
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
          "there "
              + (definitions.isEmpty() ? "is no index" : "are too many indexes")
              + " to evaluate",
          "Pass 1 to "
              + MOST_INDEXES
              + " statements such as 'CREATE INDEX ON orders (customer_id)'.");
    }
    source = new WorkloadSource(arguments);
    indicator = new IndicatorSource(arguments, arguments.options(IndicatorSource.OPTION));
  }

  @Override
  public Result run(Session session, EventListener events) {
    RunRecorder run = new RunRecorder("evaluate", arguments);
    Deadline deadline = Deadline.after(RecommendationPipeline.DEFAULT_TIME_LIMIT);
    DatabaseContext server = indicator.equip(source.connect(session), events);
    List<CreateIndex> statements = parse(server.catalog());
    WorkloadSource.Loaded loaded = source.load(server, deadline, events);
    SizeModel sizes = new SizeModel(server, loaded.whatIf(), deadline);

    Map<Index, CreateIndex> simulated = new LinkedHashMap<>();
    Map<Index, Bytes> built = new HashMap<>();
    List<Runnable> others = new ArrayList<>();
    for (CreateIndex statement : statements) {
      Index index = statement.index();
      try {
        loaded.whatIf().takeFromCaller(index);
        requireBuildable(server, loaded.whatIf().evidence(), index);
        Bytes size = sizes.size(index).expected();

        Optional<String> twin = twin(index, simulated);
        if (twin.isPresent()) {
          others.add(
              () ->
                  run.addRedundant(
                      statement, size, "The index " + twin.get() + " does this already."));
        } else {
          simulated.put(index, statement);
          built.put(index, size);
        }
      } catch (AmazeException failure) {
        failure.throwIfFatal();
        others.add(
            () ->
                run.addUnplanned(
                    statement, "It cannot be simulated: " + failure.withoutValues() + "."));
      }
    }

    List<Index> set = List.copyOf(simulated.keySet());
    for (RankedIndex ranking : RankedIndex.of(set, loaded.whatIf())) {
      run.add(
          requireNonNull(simulated.get(ranking.index())),
          requireNonNull(built.get(ranking.index())),
          loaded.workload().share(ranking.effect().net()),
          RegressionRisk.of(ranking.index(), set, loaded.whatIf()),
          Explanation.of(ranking, set, loaded.whatIf()));
    }
    others.forEach(Runnable::run);
    Summary summary =
        loaded.workload().planned().isEmpty()
            ? Summary.ofNothingPlanned(loaded)
            : new Summary(loaded, run.outcome(), Optional.empty());
    return run.finish(loaded, Optional.empty(), List.of(), summary, events);
  }

  /** HypoPG refuses what a build would refuse, for the methods that it has. */
  private static void requireBuildable(
      DatabaseContext server, PredicateSelectivity selectivity, Index index) {
    if (!index.isInverted()) {
      server.planner().check(index);
      return;
    }
    for (Key key : index.keys()) {
      if (selectivity
          .operatorClasses(index.table(), selectivity.spelled(index.table(), key))
          .stream()
          .noneMatch(each -> each.method().equals(index.method()) && each.isNamed(key.options()))) {
        throw new AmazeException(
            SqlState.UNDEFINED_OBJECT,
            "no operator class of " + index.method() + " takes " + key,
            null);
      }
    }
  }

  private List<CreateIndex> parse(Catalog catalog) {
    IndexNames names = new IndexNames(catalog::isTaken);
    List<CreateIndex> statements = new ArrayList<>();
    for (String definition : definitions) {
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

  /** The name of a built index that covers this one, or of the same index earlier in the list. */
  private static Optional<String> twin(Index index, Map<Index, CreateIndex> earlier) {
    return CreateIndex.builtCover(index)
        .or(() -> Optional.ofNullable(earlier.get(index)).flatMap(CreateIndex::name));
  }
}
