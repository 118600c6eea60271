package amaze.workload;

import static java.util.Objects.requireNonNull;

import amaze.catalog.Parts;
import amaze.catalog.Table;
import amaze.catalog.TableCopy;
import amaze.spi.AmazeException;
import amaze.spi.EventListener;
import amaze.sql.Tokens;
import amaze.workload.TenantGroups.Tenant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Plans the statements of many tenants once for each group of alike tenants, in the schema of the
 * group's representative and with the calls and time of all its members.
 */
final class TenantPlanner {
  /** An INSERT of this many rows that each tenant has run once has filled its table. */
  private static final double LOADED_ROWS = 100;

  /** Plans one statement, and gives its classes or why it was skipped. */
  interface Planning {
    Workload of(Statement statement, Placement placement);
  }

  /** Statements that have tables in common, with the columns of each that they test. */
  private record Family(List<TenantStatement> statements, Map<String, Set<String>> columns) {}

  /** A statement as it was planned for a group, of which these members run it. */
  private record Planned(Tenant representative, List<Tenant> members, Workload result) {}

  private final DatabaseContext server;
  private final TenantSchemas schemas;
  private final SampledCalls samples;
  private final LexedTexts texts;
  private final Planning planning;
  private final Map<String, Table> models = new HashMap<>();
  private final Map<Table, List<TableCopy>> copies = new HashMap<>();
  private final Map<Object, Map<String, Tenants.Share>> shares = new HashMap<>();
  private final List<PlannedStatement> planned = new ArrayList<>();
  private final List<SkippedStatement> skipped = new ArrayList<>();
  private final Set<Statement> covered = new HashSet<>();
  private final Set<String> represented = new HashSet<>();
  private final Set<String> representatives = new HashSet<>();

  TenantPlanner(
      DatabaseContext server,
      TenantSchemas schemas,
      SampledCalls samples,
      LexedTexts texts,
      Planning planning) {
    this.server = server;
    this.schemas = schemas;
    this.samples = samples;
    this.texts = texts;
    this.planning = planning;
  }

  /**
   * @param limits what keeps a table from getting indexes, as texts that are equal across schemas
   */
  Workload plan(
      List<TenantStatement> statements, Function<Table, Set<String>> limits, EventListener events) {
    int done = 0;
    for (Family family : families(statements)) {
      Set<String> members = new TreeSet<>();
      family.statements().forEach(statement -> members.addAll(statement.schemas()));
      if (members.size() > TenantStatements.FEW
          || family.statements().stream().anyMatch(each -> !each.assumed().isEmpty())) {
        List<Tenant> tenants = tenants(family, members, limits);
        if (haveParts(tenants)) {
          continue;
        }
        List<List<Tenant>> groups = TenantGroups.of(tenants);
        groups.forEach(this::noteCopies);
        for (TenantStatement statement : family.statements()) {
          events.progress("planning the tenants' statements", done++, statements.size());
          plan(statement, groups);
        }
      }
    }
    if (represented.size() > representatives.size()) {
      events.notice(
          "%s schemas have the same tables, so they were grouped by size and skew, and planned in %s of them"
              .formatted(represented.size(), representatives.size()),
          null);
    }
    return new Workload(planned, skipped).with(new Tenants(copies, shares));
  }

  /** Whether an entry's calls are among those that were planned. */
  boolean covers(Statement entry) {
    return covered.contains(entry);
  }

  /** Those in which nothing was planned, since another stands for them. */
  Set<String> representedSchemas() {
    Set<String> others = new TreeSet<>(represented);
    others.removeAll(representatives);
    return others;
  }

  /** Only a plan tells which tables lie behind a view, so each is first planned in one schema. */
  private List<Family> families(List<TenantStatement> statements) {
    IdentityHashMap<TenantStatement, String> busiest = new IdentityHashMap<>();
    Set<String> unplanned = new HashSet<>();
    for (TenantStatement statement : statements) {
      Set<String> all = statement.schemas();
      busiest.put(statement, Collections.max(all, Comparator.comparingDouble(statement::calls)));
      unplanned.addAll(all);
    }
    unplanned.removeAll(Set.copyOf(busiest.values()));
    ForeignKeyCascade cascade = new ForeignKeyCascade(server, unplanned);
    List<Family> families = new ArrayList<>();
    for (TenantStatement statement : statements) {
      String schema = requireNonNull(busiest.get(statement));
      Family family = new Family(new ArrayList<>(List.of(statement)), new TreeMap<>());
      BiConsumer<Table, Stream<String>> uses =
          (table, columns) -> {
            if (table.schema().equals(schema)) {
              models.putIfAbsent(table.name(), table);
              columns.forEach(
                  family.columns().computeIfAbsent(table.name(), any -> new TreeSet<>())::add);
            }
          };
      for (PlannedStatement each : planIn(schema, statement, 1).planned()) {
        each.tables().forEach(table -> uses.accept(table, Stream.of()));
        each.accesses()
            .forEach(
                access ->
                    uses.accept(
                        access.table(), access.uses().stream().map(use -> use.column().name())));
        cascade
            .of(each)
            .forEach(step -> uses.accept(step.child(), step.check().key().columnNames().stream()));
      }
      for (Family other : List.copyOf(families)) {
        if (!Collections.disjoint(other.columns().keySet(), family.columns().keySet())) {
          families.removeIf(each -> each.statements() == other.statements());
          family.statements().addAll(0, other.statements());
          other
              .columns()
              .forEach(
                  (table, columns) ->
                      family
                          .columns()
                          .computeIfAbsent(table, any -> new TreeSet<>())
                          .addAll(columns));
        }
      }
      families.add(family);
    }
    return families;
  }

  private List<Tenant> tenants(
      Family family, Set<String> members, Function<Table, Set<String>> limits) {
    Map<String, Tenant> tenants = new TreeMap<>();
    for (String schema : members) {
      double calls = family.statements().stream().mapToDouble(each -> each.calls(schema)).sum();
      tenants.put(schema, new Tenant(schema, new TreeMap<>(), new HashMap<>(), calls));
    }
    for (TableCopy copy : TableCopy.read(server.session(), family.columns(), members)) {
      Tenant tenant = requireNonNull(tenants.get(copy.schema()));
      tenant.tables().put(copy.name(), copy);
      if (!copy.isSmall()) {
        Set<String> all = new HashSet<>(copy.indexes());
        all.addAll(limits.apply(copy.like(requireNonNull(models.get(copy.name())))));
        tenant.limits().put(copy.name(), all);
      }
    }
    return List.copyOf(tenants.values());
  }

  /** A table with shards or chunks looks empty, so such tenants are planned one by one. */
  private boolean haveParts(List<Tenant> tenants) {
    List<Long> tables =
        tenants.stream()
            .flatMap(each -> each.tables().values().stream())
            .map(TableCopy::oid)
            .toList();
    return !Parts.locate(server.session().database(), tables).isEmpty();
  }

  private void noteCopies(List<Tenant> group) {
    Tenant representative = group.get(0);
    representatives.add(representative.schema());
    group.forEach(tenant -> represented.add(tenant.schema()));
    for (String name : representative.tables().keySet()) {
      List<TableCopy> all =
          group.stream().flatMap(tenant -> Stream.ofNullable(tenant.tables().get(name))).toList();
      // If it is locked, its statements are skipped with that reason.
      AmazeException.attempt(() -> server.catalog().table(representative.schema(), name))
          .flatMap(table -> table)
          .ifPresent(table -> copies.put(table, all));
    }
  }

  private void plan(TenantStatement statement, List<List<Tenant>> groups) {
    Set<String> running = statement.schemas();
    List<Planned> results = new ArrayList<>();
    Map<String, Double> predicted = new HashMap<>();
    for (List<Tenant> group : groups) {
      List<Tenant> members =
          group.stream().filter(each -> running.contains(each.schema())).toList();
      if (!members.isEmpty()) {
        double calls = members.stream().mapToDouble(each -> statement.calls(each.schema())).sum();
        Planned result =
            new Planned(group.get(0), members, planIn(group.get(0).schema(), statement, calls));
        results.add(result);
        members.forEach(member -> predicted.put(member.schema(), predicted(member, result)));
      }
    }
    double usual =
        predicted.values().stream()
            .mapToDouble(time -> time)
            .filter(time -> time > 0)
            .average()
            .orElse(1);
    predicted.replaceAll((schema, time) -> time > 0 ? time : usual);
    Map<String, Double> times = statement.times(schema -> predicted.getOrDefault(schema, usual));
    results.forEach(result -> keep(statement, result, times));
    covered.addAll(statement.entries());
  }

  /** The milliseconds of one call. A plan that reads whole tables takes as long as they are. */
  private static double predicted(Tenant member, Planned group) {
    double time = 0;
    double calls = 0;
    for (PlannedStatement each : group.result().planned()) {
      ToDoubleFunction<Tenant> pages =
          tenant ->
              1
                  + each.traits().scannedWhole().stream()
                      .mapToDouble(
                          table ->
                              Optional.ofNullable(tenant.tables().get(table.name()))
                                  .filter(
                                      any -> table.schema().equals(group.representative().schema()))
                                  .map(TableCopy::pages)
                                  .orElse(table.storage().pages()))
                      .sum();
      double scale = pages.applyAsDouble(member) / pages.applyAsDouble(group.representative());
      time += (double) each.statement().calls() * each.today().callMilliseconds() * scale;
      calls += (double) each.statement().calls();
    }
    return time / Math.max(1, calls);
  }

  private void keep(TenantStatement statement, Planned group, Map<String, Double> times) {
    List<String> members = group.members().stream().map(Tenant::schema).toList();
    String schema = group.representative().schema();
    double calls = members.stream().mapToDouble(statement::calls).sum();
    double time = members.stream().mapToDouble(each -> times.getOrDefault(each, 0.0)).sum();
    Map<String, Tenants.Share> parts = new LinkedHashMap<>();
    for (String member : members) {
      double ofCalls = statement.calls(member) / calls;
      parts.put(
          member,
          new Tenants.Share(ofCalls, time > 0 ? times.getOrDefault(member, 0.0) / time : ofCalls));
    }
    boolean isOneEntry =
        members.equals(List.of(schema)) && statement.recorded(schema).calls() == calls;
    // A statement that no index can serve is no part of the workload's time.
    double counted = group.result().milliseconds();
    double factor = counted > 0 ? time / counted : 1;
    UnaryOperator<Statement> ofGroup =
        part ->
            isOneEntry
                ? part
                : part.forOthers(Tenants.ofGroup(part.text(), members.size(), schema), factor);
    for (PlannedStatement each : group.result().planned()) {
      List<Write> writes =
          each.writes().stream()
              .filter(
                  write ->
                      isOneEntry
                          || !write.inserts()
                          || calls > members.size()
                          || write.rows() < LOADED_ROWS * calls)
              .toList();
      PlannedStatement scaled =
          each.with(ofGroup.apply(each.statement()), writes, each.milliseconds() * factor);
      planned.add(scaled);
      shares.put(scaled.origin(), parts);
    }
    group.result().skipped().stream()
        .map(
            each ->
                new SkippedStatement(ofGroup.apply(each.statement()), each.reason(), each.counts()))
        .forEach(skipped::add);
  }

  /** With this many calls. Pages, values and identifier are kept only if they are this schema's. */
  private Workload planIn(String schema, TenantStatement statement, double calls) {
    List<Statement> own = statement.own().getOrDefault(schema, List.of());
    Statement entry = own.isEmpty() ? statement.entries().get(0) : own.get(0);
    Optional<String> written = statement.written().apply(entry);
    StatementTotals totals = TenantStatement.sum(own.isEmpty() ? statement.entries() : own);
    long whole = Math.max(1, Math.round(calls));
    StatementTotals scaled = totals.times((double) whole / totals.calls());
    boolean isIts =
        !own.isEmpty() || (schemas.resolver().sharesEntry(entry) && entry.searchPath().isEmpty());
    Optional<Statement.Measured> measured =
        entry
            .measured()
            .map(
                its ->
                    new Statement.Measured(
                        its.queryId().filter(any -> isIts),
                        scaled.milliseconds(),
                        its.rows().map(any -> scaled.rows()),
                        its.blocks().filter(any -> !own.isEmpty()).map(any -> scaled.blocks()),
                        its.variation().filter(any -> !own.isEmpty()),
                        its.nested()));
    Stream<Call> examples =
        Stream.concat(entry.examples().stream(), isIts ? samples.of(entry).stream() : Stream.of());
    Statement moved =
        new Statement(
            written
                .filter(other -> !other.equals(schema))
                .map(named -> texts.of(entry).moved(named, schema))
                .orElse(entry.text()),
            statement.roles().apply(schema),
            whole,
            measured,
            entry.searchPath().filter(any -> !own.isEmpty()),
            examples.filter(call -> isIts && ranIn(schema, call, entry, written)).toList());
    return planning.of(
        moved, written.isPresent() ? schemas.asWritten(moved) : schemas.in(schema, moved));
  }

  private boolean ranIn(String schema, Call call, Statement entry, Optional<String> written) {
    return written.isPresent()
        ? RelationName.allIn(Tokens.of(call.sql())).stream()
            .anyMatch(name -> name.schema().equals(Optional.of(schema)))
        : call.searchPath()
            .map(path -> schemas.schemaUnder(entry, path).equals(Optional.of(schema)))
            .orElse(true);
  }
}
