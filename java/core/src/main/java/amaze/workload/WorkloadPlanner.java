package amaze.workload;

import amaze.catalog.Table;
import amaze.db.ExecutionRole;
import amaze.spi.AmazeException;
import amaze.spi.Deadline;
import amaze.spi.EventListener;
import amaze.spi.SqlState;
import amaze.sql.NormalisedText;
import amaze.sql.Token;
import amaze.sql.Tokens;
import amaze.text.Phrases;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Plans each statement, as its own role. One that fails is skipped with the reason. */
public final class WorkloadPlanner {
  public static final int LONGEST_STATEMENT = 1_000_000;
  public static final int MOST_STATEMENTS = 20_000;

  /** For fewer statements, the second session is better opened when there are indexes to try. */
  private static final int WORTH_LOOKING_AHEAD = 50;

  /**
   * A statement with this share of the workload may have so many classes of calls. Others have one.
   */
  private static final double WORTH_CLASSES = 0.005;

  private static final int MOST_CLASSES = 4;

  /** The reason for a statement whose work, if it has any, is hidden inside a function. */
  public static final String CALLS_FUNCTION =
      "it reads no table itself, and statements inside functions are recorded only if amaze is"
          + " preloaded, or with pg_stat_statements.track = all";

  public static final String OUT_OF_TIME = "the time limit was reached before it was planned";

  private static final String TOO_MANY = "amaze plans the first " + MOST_STATEMENTS + " statements";

  private final DatabaseContext server;
  private final GenericPlanPrefetcher prefetcher;
  private final SearchPaths paths;
  private final SchemaResolver schemas;
  private final Deadline deadline;
  private final StatementPlanner statements;
  private final ClassPlanner classes;
  private final double allMilliseconds;
  private final double allCalls;
  private final List<PlannedStatement> planned = new ArrayList<>();
  private final List<SkippedStatement> skipped = new ArrayList<>();
  private final LexedTexts texts = new LexedTexts();
  private final SkipRules skipRules;
  private final Set<PlannedStatement> plannedAsSelect = new HashSet<>();

  private WorkloadPlanner(
      DatabaseContext server,
      List<Statement> given,
      GenericPlanPrefetcher prefetcher,
      Deadline deadline) {
    this.server = server;
    this.prefetcher = prefetcher;
    this.deadline = deadline;
    this.paths = new SearchPaths(server.session(), server.sandbox());
    this.schemas = new SchemaResolver(server, paths, texts, plannable(given).toList(), deadline);
    this.statements = new StatementPlanner(server, prefetcher, texts);
    this.classes = new ClassPlanner(server, statements);
    this.allMilliseconds =
        given.stream().mapToDouble(each -> StatementTotals.of(each).milliseconds()).sum();
    this.allCalls = given.stream().mapToDouble(Statement::calls).sum();
    this.skipRules =
        new SkipRules(server, statements, texts, given.stream().anyMatch(Statement::isNested));
  }

  public static Workload plan(
      DatabaseContext server, List<Statement> statements, Deadline deadline, EventListener events) {
    return plan(server, statements, Optional.empty(), deadline, events);
  }

  /**
   * The same, with a choice about tenants.
   *
   * @param byFamily if tenants are to be planned in groups: what keeps a table from getting indexes
   */
  public static Workload plan(
      DatabaseContext server,
      List<Statement> statements,
      Optional<Function<Table, Set<String>>> byFamily,
      Deadline deadline,
      EventListener events) {
    try (GenericPlanPrefetcher prefetcher = new GenericPlanPrefetcher(server.sessionPool())) {
      return new WorkloadPlanner(server, statements, prefetcher, deadline)
          .plan(statements, byFamily, events);
    }
  }

  private Workload plan(
      List<Statement> all, Optional<Function<Table, Set<String>>> byFamily, EventListener events) {
    server.catalog().readAhead(names(all), deadline);
    SampledCalls samples = new SampledCalls(server.session(), all);
    QualstatsValues qualstats = QualstatsValues.read(server, all, events);
    ActivityValues activity = new ActivityValues(server.session());
    TenantPlanner tenants =
        new TenantPlanner(server, schemas.ofTenants(), samples, texts, this::planForTenants);
    TenantStatements ofTenants =
        new TenantStatements(server.session(), schemas.ofTenants(), texts, samples, all.size());
    Optional<Workload> groups =
        byFamily.map(
            limits -> tenants.plan(ofTenants.in(all, skipRules, deadline), limits, events));
    groups.ifPresent(
        workload -> {
          planned.addAll(workload.planned());
          skipped.addAll(workload.skipped());
        });
    List<Statement> given = all.stream().filter(each -> !tenants.covers(each)).toList();
    ForeignKeyChecks checks =
        new ForeignKeyChecks(server, tenants.representedSchemas(), this::planApart);
    boolean looksAhead = given.size() >= WORTH_LOOKING_AHEAD && server.sessionPool().openSecond();
    for (int i = 0; i < given.size(); i++) {
      events.progress("planning statements", i, given.size());
      Statement statement = given.get(i);
      if (looksAhead
          && i + GenericPlanPrefetcher.AHEAD < Math.min(given.size(), MOST_STATEMENTS)
          && !deadline.passed()) {
        Statement later = given.get(i + GenericPlanPrefetcher.AHEAD);
        if (!samples.knows(later) && !qualstats.knows(later) && !activity.knows(later)) {
          prefetch(later);
        }
      }
      Optional<String> incomplete = NormalisedText.whyIncomplete(statement.text());
      if (incomplete.isPresent()) {
        skip(statement, incomplete.get(), true);
      } else if (deadline.passed()) {
        skip(statement, OUT_OF_TIME, true);
      } else if (i >= MOST_STATEMENTS) {
        skip(statement, TOO_MANY, true);
      } else {
        skipRules
            .byText(statement)
            .ifPresentOrElse(
                skipped::add,
                () -> {
                  if (!checks.claims(statement)
                      && !addSampled(statement.with(samples.of(statement)))) {
                    Tokens tokens = texts.of(statement);
                    add(
                        activity.addTo(qualstats.addTo(statement, tokens), tokens),
                        () -> schemas.place(statement));
                  }
                });
      }
    }
    checks.separateFrom(planned).forEach(this::replace);
    for (Statement check : checks.statements()) {
      if (deadline.passed()) {
        skip(check, OUT_OF_TIME, true);
      } else {
        add(check);
      }
    }
    tellOfSelects(events);
    Workload workload = new Workload(planned, skipped);
    return groups.map(Workload::tenants).map(workload::with).orElse(workload);
  }

  private void tellOfSelects(EventListener events) {
    if (!plannedAsSelect.isEmpty()) {
      events.notice(
          "for "
              + Phrases.statements(PlannedStatement.count(plannedAsSelect))
              + " that may not write or lock with these rights, amaze planned the SELECT that finds the same rows",
          null);
    }
  }

  private Workload planForTenants(Statement statement, Placement placement) {
    boolean sampled = statement.examples().stream().allMatch(call -> call.searchPath().isPresent());
    return apart(
        () -> {
          if (deadline.passed()) {
            skip(statement, OUT_OF_TIME, true);
          } else if (!sampled || !addSampled(statement)) {
            add(statement, () -> placement);
          }
        });
  }

  /** Starts on the generic plan of a later statement. Any error is reported when its turn comes. */
  private void prefetch(Statement statement) {
    if (statement.isNested() || !statement.examples().isEmpty()) {
      return;
    }
    try {
      if (skipRules.byText(statement).isEmpty()
          && !texts.of(statement).parameters().isEmpty()
          && !schemas.mayMove(statement)) {
        prefetcher.expect(paths.known(statement).get(0), texts.repaired(statement));
      }
    } catch (RuntimeException | StackOverflowError failure) {
      AmazeException.from(failure).throwIfFatal();
    }
  }

  private static Stream<Statement> plannable(List<Statement> statements) {
    return statements.stream()
        .limit(MOST_STATEMENTS)
        .filter(statement -> statement.text().length() <= LONGEST_STATEMENT);
  }

  private Set<String> names(List<Statement> statements) {
    return plannable(statements)
        .flatMap(statement -> texts.of(statement).list().stream())
        .filter(Token::isName)
        .map(Token::name)
        .collect(Collectors.toCollection(TreeSet::new));
  }

  /** Plans a statement, and leaves it out of the workload. */
  private Optional<PlannedStatement> planApart(Statement statement) {
    return apart(() -> add(statement)).planned().stream().findFirst();
  }

  private Workload apart(Runnable adding) {
    int plannedBefore = planned.size();
    int skippedBefore = skipped.size();
    adding.run();
    List<PlannedStatement> added = planned.subList(plannedBefore, planned.size());
    List<SkippedStatement> refused = skipped.subList(skippedBefore, skipped.size());
    Workload result = new Workload(added, refused);
    added.forEach(plannedAsSelect::remove);
    added.clear();
    refused.clear();
    return result;
  }

  private void replace(PlannedStatement old, Statement statement) {
    planned.set(
        planned.indexOf(old),
        old.with(statement, old.writes(), StatementTotals.of(statement).milliseconds()));
  }

  /** Sampled calls know their own schemas. Says whether any of them could be planned. */
  private boolean addSampled(Statement statement) {
    List<StatementPlanner.Attempt> attempts;
    try {
      attempts = classes.ofSampledCalls(statement, mostClasses(statement));
    } catch (RuntimeException | StackOverflowError failure) {
      AmazeException.from(failure).throwIfFatal();
      return false;
    }
    keep(statement, attempts);
    return !attempts.isEmpty();
  }

  private int mostClasses(Statement statement) {
    double time = StatementTotals.of(statement).milliseconds();
    boolean matters =
        statement.measured().isPresent()
            ? time
                >= Math.min(
                    WORTH_CLASSES * allMilliseconds,
                    PlannedStatement.LATENCY_SIGNIFICANT_MILLISECONDS * (double) statement.calls())
            : !statement.examples().isEmpty()
                && (double) statement.calls() >= WORTH_CLASSES * allCalls;
    return matters && !statement.isForeignKeyCheck() ? MOST_CLASSES : 1;
  }

  private void add(Statement statement) {
    add(statement, () -> schemas.place(statement));
  }

  private void add(Statement statement, Supplier<Placement> placement) {
    try {
      addAt(statement, placement.get());
    } catch (StackOverflowError tooDeep) {
      skip(statement, "it is nested too deeply", true);
    } catch (RuntimeException | OutOfMemoryError failure) {
      skip(statement, reason(statement, AmazeException.from(failure).throwIfFatal()), true);
    }
  }

  private void addAt(Statement statement, Placement placement) {
    List<Placement.Part> parts = placement.parts();
    if (parts.isEmpty()) {
      skip(statement, placement.reason(), true);
    } else if (parts.size() == 1) {
      Placement.Part only = parts.get(0);
      Statement placed =
          only.text().equals(statement.text()) ? statement : statement.portion(only.text(), 1, 1);
      keep(placed, attempt(placed, only, mostClasses(placed)));
    } else {
      addDivided(statement, parts);
    }
  }

  private void addDivided(Statement statement, List<Placement.Part> parts) {
    DividedEntry entry = new DividedEntry(statement);
    for (Placement.Part part : parts) {
      if (deadline.passed()) {
        entry.skip(part, OUT_OF_TIME);
      } else if (planned.size() + entry.size() >= MOST_STATEMENTS) {
        entry.skip(part, TOO_MANY);
      } else {
        try {
          entry.plan(part, portion -> attempt(portion, part, 1).get(0));
        } catch (AmazeException failure) {
          entry.skip(part, reason(statement, failure.throwIfFatal()));
        }
      }
    }
    skipped.addAll(entry.skipped());
    entry.timed().forEach(each -> keep(each.result().statement(), List.of(each)));
  }

  /** As the first of the roles for whom its names resolve. */
  private List<StatementPlanner.Attempt> attempt(
      Statement statement, Placement.Part part, int most) {
    if (part.roles().isEmpty()) {
      throw new AmazeException(
          SqlState.NOT_SUPPORTED,
          Placement.unsafe(part.schema(), statement.role()),
          "Set that role's search_path with ALTER ROLE.");
    }
    Tokens query = texts.repaired(statement);
    List<ExecutionRole> roles = new ArrayList<>(part.roles());
    List<AmazeException> failures = new ArrayList<>();
    for (int i = 0; i < roles.size(); i++) {
      try {
        return classes.of(roles.get(i), statement, query, most);
      } catch (AmazeException failure) {
        if (!failure.endsRun() && !part.schema().isEmpty()) {
          throw new AmazeException(
              failure.sqlState(),
              "in schema " + part.schema() + ": " + StatementText.reason(statement, failure),
              null);
        }
        if (failure.endsRun() || (i == 0 && !isAboutNames(failure))) {
          throw failure;
        }
        failures.add(failure);
        if (i == part.roles().size() - 1 && part.schema().isEmpty()) {
          schemas.withSchemaOfItsTables(statement).ifPresent(roles::add);
        }
      }
    }
    throw failures.get(0);
  }

  private String reason(Statement statement, AmazeException error) {
    boolean forWantOfRights =
        error.is(SqlState.NO_PRIVILEGE) && !server.sandbox().canBecome(statement.role());
    return (forWantOfRights ? server.session().role() + " may not plan it: " : "")
        + StatementText.reason(statement, error);
  }

  /** A class that must be skipped keeps its share of the statement. */
  private void keep(Statement statement, List<StatementPlanner.Attempt> attempts) {
    List<SkippedStatement> refused = new ArrayList<>();
    for (StatementPlanner.Attempt attempt : attempts) {
      skipRules
          .byPlan(attempt)
          .ifPresentOrElse(
              refused::add,
              () -> {
                planned.add(attempt.result());
                if (attempt.asSelect()) {
                  plannedAsSelect.add(attempt.result());
                }
              });
    }
    if (!refused.isEmpty() && refused.size() == attempts.size()) {
      skip(statement, refused.get(0).reason(), refused.get(0).counts());
    } else {
      skipped.addAll(refused);
    }
  }

  private void skip(Statement statement, String reason, boolean counts) {
    skipped.add(new SkippedStatement(statement, reason, counts));
  }

  private static boolean isAboutNames(AmazeException failure) {
    return failure.is(
        SqlState.UNDEFINED_TABLE,
        SqlState.UNDEFINED_COLUMN,
        SqlState.UNDEFINED_FUNCTION,
        SqlState.UNDEFINED_OBJECT);
  }
}
