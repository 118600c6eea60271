package amaze.workload;

import static java.util.stream.Collectors.toSet;

import amaze.db.ExecutionRole;
import amaze.spi.AmazeException;
import amaze.spi.Deadline;
import amaze.sql.Tokens;
import amaze.text.Phrases;
import amaze.workload.Resolution.Way;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Finds out which schemas a recorded statement ran in, where its text and its role leave that open.
 *
 * <p>Up to PostgreSQL 17 each schema has an entry of its own, and {@link QueryIds} can often prove
 * which. Otherwise the tables' scan counters decide. From 18 on, and in a log, one entry stands for
 * all schemas, and its calls are divided among those that are scanned.
 */
final class SchemaResolver {
  private static final int SHARED_ENTRIES_SINCE = 18;

  /** Entries are paired with schemas by rank only if this share of the schemas has one. */
  private static final double PAIRED_SHARE = 0.8;

  /** What the entries of one statement in several schemas have in common. */
  private record RoleAndText(String role, String text) {}

  private record Parsed(RoleAndText key, List<RelationName> names) {}

  private final DatabaseContext server;
  private final SearchPaths paths;
  private final LexedTexts texts;
  private final QueryIds queryIds;
  private final TableScans tables;
  private final Resolutions resolutions;
  private final Map<Statement, Parsed> parsed = new HashMap<>();
  private final Map<RoleAndText, List<Statement>> entries = new HashMap<>();
  private final Map<Statement, Placement> placed = new HashMap<>();

  /** The calls of all statements that have a name, with or without a schema before it. */
  private final Map<RelationName, Double> calls = new HashMap<>();

  /** Each relation that some statement means, if its text and its known path are right. */
  private final Set<RelationName> meant = new HashSet<>();

  private final Set<String> unqualified = new HashSet<>();

  /** The statements are those that take most time first. */
  SchemaResolver(
      DatabaseContext server,
      SearchPaths paths,
      LexedTexts texts,
      List<Statement> statements,
      Deadline deadline) {
    this.server = server;
    this.paths = paths;
    this.texts = texts;
    this.queryIds = new QueryIds(server, deadline);
    statements.forEach(this::parse);
    this.tables =
        TableScans.read(
            server.session(), calls.keySet().stream().map(RelationName::name).collect(toSet()));
    this.resolutions = new Resolutions(paths, tables);
    parsed.keySet().forEach(this::noteMeant);
  }

  /** Whether another schema than the known one may have to be planned. */
  boolean mayMove(Statement statement) {
    return placed.containsKey(statement)
        || !candidates(statement).stream().allMatch(Resolution::isKnown);
  }

  Placement place(Statement statement) {
    if (placed.containsKey(statement)) {
      return placed.get(statement);
    }
    List<Resolution> candidates = candidates(statement);
    if (candidates.stream().allMatch(Resolution::isKnown)) {
      return Placement.of(statement, paths.known(statement));
    }
    Map<Resolution, Double> uses = resolutions.uses(candidates);
    if (candidates.size() == 1
        && (statement.queryId().isEmpty() || Collections.max(uses.values()) > 0)) {
      return Placement.of(part(statement, candidates.get(0), 1));
    }
    if (statement.measured().isEmpty() || statement.searchPath().isPresent()) {
      return Placement.of(statement, paths.known(statement));
    }
    if (sharesEntry(statement)) {
      return divide(statement, uses);
    }
    pair(statement, uses);
    return placed.getOrDefault(statement, unknown(statement, uses));
  }

  /** For a statement that lacks a function or a type: the one other schema that has its tables. */
  Optional<ExecutionRole> withSchemaOfItsTables(Statement statement) {
    Set<String> schemas =
        Set.copyOf(resolutions.known(statement, names(statement)).schemas().values());
    ExecutionRole known = paths.known(statement).get(0);
    List<String> others =
        schemas.stream().filter(schema -> !paths.schemasOf(known).contains(schema)).toList();
    return others.size() == 1 ? paths.adding(known, others.get(0), false) : Optional.empty();
  }

  TenantSchemas ofTenants() {
    return new TenantSchemas(this, paths, tables, resolutions);
  }

  private void parse(Statement statement) {
    Optional<Tokens> query = StatementText.query(texts.of(statement));
    if (query.isEmpty()) {
      return;
    }
    RoleAndText key = new RoleAndText(statement.role(), query.get().text());
    List<RelationName> names = RelationName.allIn(query.get());
    parsed.put(statement, new Parsed(key, names));
    if (statement.queryId().isPresent() && statement.searchPath().isEmpty()) {
      entries.computeIfAbsent(key, any -> new ArrayList<>()).add(statement);
    }
    for (RelationName name : names) {
      calls.merge(name.in(Optional.empty()), (double) statement.calls(), Double::sum);
      if (name.schema().isEmpty()) {
        unqualified.add(name.name());
      }
    }
  }

  private void noteMeant(Statement statement) {
    List<RelationName> names = names(statement);
    try {
      if (names.stream().anyMatch(name -> tables.schemasWith(name.name()).size() > 1)) {
        resolutions
            .known(statement, names)
            .schemas()
            .forEach((name, schema) -> meant.add(name.in(Optional.of(schema))));
      }
    } catch (AmazeException failure) {
      // It will be skipped with this reason when its turn comes.
      failure.throwIfFatal();
    }
  }

  /** The system catalogs are found before any path. */
  List<RelationName> names(Statement statement) {
    return Optional.ofNullable(parsed.get(statement)).map(Parsed::names).orElse(List.of()).stream()
        .filter(name -> !tables.schemasWith(name.name()).contains("pg_catalog"))
        .toList();
  }

  private List<Resolution> candidates(Statement statement) {
    List<RelationName> names = names(statement);
    if (names.isEmpty()) {
      return List.of();
    }
    List<Resolution> byPath = resolutions.underAnyPath(statement, names);
    return byPath.stream().allMatch(Resolution::isKnown)
            && statement.queryId().isPresent()
            && sharesEntry(statement)
        ? resolutions.withAnySchemaWritten(statement, names)
        : byPath;
  }

  /** Whether its entry may hold the calls of several schemas. */
  boolean sharesEntry(Statement statement) {
    return statement.queryId().isEmpty() || server.session().version() >= SHARED_ENTRIES_SINCE;
  }

  /** For an entry that stands for all schemas. */
  private Placement divide(Statement statement, Map<Resolution, Double> uses) {
    Map<Resolution, Double> shares = shares(uses);
    Resolution first = uses.keySet().iterator().next();
    boolean written = uses.keySet().stream().anyMatch(each -> each.way() == Way.WRITTEN);
    if (written ? staysAsWritten(statement, uses, shares) : staysOnPath(statement, uses, shares)) {
      return Placement.of(part(statement, first, 1));
    }
    List<Placement.Part> parts = new ArrayList<>();
    shares.forEach((resolution, share) -> parts.add(part(statement, resolution, share)));
    return parts.isEmpty() ? unknown(statement, uses) : new Placement(parts, "");
  }

  /** For all entries that have this one's text, each of which ran in one schema. */
  private void pair(Statement statement, Map<Resolution, Double> uses) {
    List<Statement> sameText =
        Optional.ofNullable(parsed.get(statement))
            .map(each -> entries.get(each.key()))
            .orElse(List.of(statement));
    Map<Long, Resolution> proven = prove(sameText, uses);
    List<Statement> open = new ArrayList<>();
    Placement unknown = unknown(statement, uses);
    for (Statement entry : sameText) {
      Optional<Resolution> its = entry.queryId().map(proven::get);
      placed.put(entry, its.map(each -> Placement.of(part(entry, each, 1))).orElse(unknown));
      if (its.isEmpty()) {
        open.add(entry);
      }
    }
    Map<Resolution, Double> shares = shares(uses);
    List<Resolution> free = new ArrayList<>(shares.keySet());
    free.removeAll(Set.copyOf(proven.values()));
    Resolution first = uses.keySet().iterator().next();
    boolean accountsForCalls =
        shares.containsKey(first) && uses.getOrDefault(first, 0.0) >= (double) statement.calls();
    if (proven.isEmpty()
        && (staysOnPath(statement, uses, shares)
            || (sameText.size() == 1 && first.isKnown() && accountsForCalls))
        && (sameText.size() == 1 || shares.size() == 1)) {
      free = Collections.nCopies(open.size(), first);
    } else if (proven.isEmpty() && free.size() == 1) {
      // Drivers that send other types have entries of their own.
      free = Collections.nCopies(open.size(), free.get(0));
    } else if (open.size() < PAIRED_SHARE * free.size()) {
      return;
    }
    open.sort(Comparator.comparingLong(entry -> -entry.calls()));
    for (int i = 0; i < Math.min(open.size(), free.size()); i++) {
      placed.put(open.get(i), Placement.of(part(open.get(i), free.get(i), 1)));
    }
  }

  private Map<Long, Resolution> prove(List<Statement> sameText, Map<Resolution, Double> uses) {
    Statement statement = sameText.get(0);
    Map<ExecutionRole, Resolution> byRole = new LinkedHashMap<>();
    uses.keySet().stream()
        .sorted(
            Comparator.comparing((Resolution each) -> !each.isKnown())
                .thenComparingDouble(each -> -uses.getOrDefault(each, 0.0)))
        .forEach(each -> roles(statement, each).forEach(runAs -> byRole.putIfAbsent(runAs, each)));
    Map<Long, Resolution> proven = new HashMap<>();
    queryIds
        .find(
            texts.repaired(statement),
            sameText.stream().flatMap(entry -> entry.queryId().stream()).collect(toSet()),
            List.copyOf(byRole.keySet()))
        .forEach((id, runAs) -> proven.put(id, byRole.get(runAs)));
    return proven;
  }

  Map<Resolution, Double> shares(Map<Resolution, Double> uses) {
    return ScanShares.of(
        uses,
        Resolutions.inDoubt(List.copyOf(uses.keySet())).stream()
            .mapToDouble(name -> calls.getOrDefault(name.in(Optional.empty()), 0.0))
            .min()
            .orElse(0));
  }

  /**
   * The known path holds if its tables are scanned, and other statements explain the scans in all
   * other schemas. Where the counters show next to nothing, it holds if there is a reason to
   * believe it: a log would have shown a SET, and somebody may have configured the path.
   */
  private boolean staysOnPath(
      Statement statement, Map<Resolution, Double> uses, Map<Resolution, Double> shares) {
    Resolution first = uses.keySet().iterator().next();
    if (!first.isKnown()) {
      return false;
    }
    if (!shares.isEmpty()) {
      return shares.containsKey(first) && shares.keySet().stream().allMatch(this::isMeant);
    }
    double own = uses.getOrDefault(first, 0.0);
    return statement.queryId().isEmpty()
        || paths.isConfigured(statement.role())
        || uses.values().stream().filter(each -> each >= own).count() == 1;
  }

  /**
   * An entry keeps the text of its first call, so a schema in that text may be just one tenant's.
   * It is taken to be all of the entry unless the counters point to tenants.
   */
  private boolean staysAsWritten(
      Statement statement, Map<Resolution, Double> uses, Map<Resolution, Double> shares) {
    Resolution written = uses.keySet().iterator().next();
    List<Resolution> others = shares.keySet().stream().filter(each -> !each.isKnown()).toList();
    List<String> path = paths.schemasOf(paths.known(statement).get(0));
    boolean isShared =
        Resolutions.inDoubt(List.copyOf(uses.keySet())).stream()
            .allMatch(
                name ->
                    path.contains(name.schema().orElse("")) && unqualified.contains(name.name()));
    return others.isEmpty()
        || statement.calls() == 1
        || isShared
        || (others.size() == 1 && isMeant(others.get(0)))
        || (!shares.containsKey(written)
            && uses.getOrDefault(written, 0.0) >= (double) statement.calls());
  }

  private boolean isMeant(Resolution resolution) {
    return resolution.schemas().entrySet().stream()
        .allMatch(each -> meant.contains(each.getKey().in(Optional.of(each.getValue()))));
  }

  private Placement.Part part(Statement statement, Resolution resolution, double share) {
    String text =
        resolution
            .replaced()
            .map(old -> texts.of(statement).moved(old, resolution.schema()))
            .orElse(statement.text());
    return new Placement.Part(resolution.schema(), text, roles(statement, resolution), share);
  }

  private List<ExecutionRole> roles(Statement statement, Resolution resolution) {
    List<ExecutionRole> known = paths.known(statement);
    return resolution.isKnown()
        ? known
        : paths
            .adding(known.get(0), resolution.schema(), resolution.way() == Way.FIRST_ON_PATH)
            .stream()
            .toList();
  }

  private Placement unknown(Statement statement, Map<Resolution, Double> uses) {
    for (Resolution scanned : shares(uses).keySet()) {
      if (roles(statement, scanned).isEmpty()) {
        return Placement.unknown(Placement.unsafe(scanned.schema(), statement.role()));
      }
    }
    List<Resolution> candidates = List.copyOf(uses.keySet());
    List<RelationName> doubtful = Resolutions.inDoubt(candidates);
    if (doubtful.isEmpty()) {
      return Placement.unknown("its search path is unknown");
    }
    RelationName name = doubtful.get(0);
    List<String> schemas =
        candidates.stream().map(each -> each.schemas().getOrDefault(name, "")).distinct().toList();
    return Placement.unknown(
        candidates.size() == 1
            ? ("relation " + Phrases.quoted(name.name()) + " does not exist on the search path of ")
                + (statement.role()
                    + ", and the one in "
                    + schemas.get(0)
                    + " has not been scanned")
            : ("its search path is unknown, and the scan counters do not tell which "
                    + Phrases.quoted(name.name()))
                + (" it uses: that of " + Phrases.some(schemas, 5)));
  }
}
