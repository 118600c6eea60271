package amaze.workload;

import amaze.db.Session;
import amaze.spi.AmazeException;
import amaze.spi.Deadline;
import amaze.sql.NormalisedText;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;

/**
 * Joins the entries that are one statement in many schemas, and finds each tenant's calls. The work
 * for an entry does not grow with the number of tenants.
 */
final class TenantStatements {
  /** Up to this many tenants, each is planned by itself. */
  static final int FEW = 8;

  /** Among this many schemas, query identifiers are always worth computing. */
  private static final int CHEAP_PROOF = 32;

  /**
   * Among more, they are computed for this many schemas in all, where not all tenants run a text.
   */
  private static final int MOST_PROBES = 3_000;

  private static final double NEARLY_ALL = 0.8;

  /** Where entries get lost, a statement that this many tenants still have is taken to be all's. */
  private static final int COMMON = 3;

  /** A tuning run keeps no more statements of a period. */
  private static final int MOST_KEPT = 2_000;

  private final Session session;
  private final TenantSchemas schemas;
  private final LexedTexts texts;
  private final SampledCalls samples;
  private final boolean manyEntries;
  private Optional<Boolean> evicts = Optional.empty();
  private int probesLeft = MOST_PROBES;

  TenantStatements(
      Session session, TenantSchemas schemas, LexedTexts texts, SampledCalls samples, int entries) {
    this.session = session;
    this.schemas = schemas;
    this.texts = texts;
    this.samples = samples;
    this.manyEntries = entries >= MOST_KEPT;
  }

  /** Of these entries, those on tables that many tenants have, or a new tenant has. */
  List<TenantStatement> in(List<Statement> statements, SkipRules skipRules, Deadline deadline) {
    Map<List<Object>, List<Statement>> byText = new LinkedHashMap<>();
    for (Statement statement : statements) {
      if (schemas.copies(statement) > 1
          && !ForeignKeyCheckQuery.mayBe(statement.text())
          && NormalisedText.whyIncomplete(statement.text()).isEmpty()
          && (schemas.copies(statement) > FEW || !schemas.newSchemas(statement).isEmpty())
          && skipRules.byText(statement).isEmpty()) {
        String text =
            written(statement)
                .map(schema -> texts.of(statement).moved(schema, ""))
                .orElse(statement.text());
        byText
            .computeIfAbsent(
                List.of(text, statement.isNested(), statement.measured().isPresent()),
                any -> new ArrayList<>())
            .add(statement);
      }
    }
    List<TenantStatement> found = new ArrayList<>();
    for (List<Statement> entries : byText.values()) {
      Map<String, List<Statement>> byRole =
          entries.stream()
              .collect(
                  Collectors.groupingBy(Statement::role, LinkedHashMap::new, Collectors.toList()));
      boolean ownRoles = byRole.size() > FEW && areOfOwnRoles(byRole.values());
      for (List<Statement> same : ownRoles ? List.of(entries) : byRole.values()) {
        if (!deadline.passed()) {
          AmazeException.attempt(() -> join(same, ownRoles))
              .filter(joined -> !joined.entries().isEmpty())
              .ifPresent(found::add);
        }
      }
    }
    return found;
  }

  /** Whether each tenant logs in with a role of its own, whose path leads to its schema. */
  private boolean areOfOwnRoles(Collection<List<Statement>> byRole) {
    return byRole.stream()
            .flatMap(
                entries ->
                    AmazeException.attempt(() -> asWritten(entries.get(0)))
                        .flatMap(home -> home)
                        .stream())
            .distinct()
            .count()
        >= NEARLY_ALL * byRole.size();
  }

  private TenantStatement join(List<Statement> all, boolean ownRoles) {
    Map<String, List<Statement>> own = new LinkedHashMap<>();
    Map<String, Double> divided = new HashMap<>();
    Set<Statement> placed = new HashSet<>();
    List<Statement> open = new ArrayList<>();
    BiConsumer<Statement, String> owns =
        (entry, schema) -> {
          own.computeIfAbsent(schema, any -> new ArrayList<>()).add(entry);
          placed.add(entry);
        };
    for (Statement entry : all) {
      (ownRoles ? asWritten(entry) : knownSchema(entry))
          .ifPresentOrElse(schema -> owns.accept(entry, schema), () -> open.add(entry));
    }
    Statement first = all.get(0);
    Map<String, Double> scanned =
        ownRoles || first.measured().isEmpty() ? Map.of() : schemas.scanned(first, written(first));
    Map<String, Double> others = new HashMap<>(scanned);
    others.keySet().removeAll(own.keySet());
    boolean resolves =
        schemas.resolver().sharesEntry(first) || mayProve(open.size(), others.size());
    double scans = others.values().stream().mapToDouble(share -> share).sum();
    for (Statement entry : ownRoles || !resolves ? List.<Statement>of() : open) {
      List<Placement.Part> parts = schemas.resolver().place(entry).parts();
      for (Placement.Part part : parts) {
        Optional<String> schema =
            part.schema().isEmpty() ? asWritten(entry) : Optional.of(part.schema());
        if (parts.size() == 1) {
          schema.ifPresent(its -> owns.accept(entry, its));
        } else if (schema.isPresent()) {
          divided.merge(schema.get(), part.share() * (double) entry.calls(), Double::sum);
          placed.add(entry);
        }
      }
    }
    if (!resolves && !others.isEmpty()) {
      double calls = TenantStatement.sum(open).calls();
      others.forEach((schema, share) -> divided.put(schema, calls * share / scans));
      placed.addAll(open);
    }
    Map<String, String> roles = new HashMap<>();
    own.forEach((schema, entries) -> roles.put(schema, entries.get(0).role()));
    TenantStatement joined =
        new TenantStatement(
            all.stream().filter(placed::contains).toList(),
            own,
            divided,
            new HashMap<>(),
            schema -> roles.getOrDefault(schema, first.role()),
            this::written);
    if (!ownRoles && first.measured().isPresent() && !placed.isEmpty()) {
      assumeLost(joined, scanned);
      assumeNew(joined, scanned.size());
    }
    return joined;
  }

  /** The scans of a tenant whose entry was evicted show that it runs the statement too. */
  private void assumeLost(TenantStatement statement, Map<String, Double> scanned) {
    if (statement.divided().isEmpty() && statement.own().size() >= COMMON && losesEntries()) {
      double calls = TenantStatement.sum(statement.entries()).calls();
      scanned.forEach(
          (schema, share) -> {
            if (!statement.own().containsKey(schema)) {
              statement.assumed().put(schema, calls * share);
            }
          });
    }
  }

  /** A new tenant is expected to be as busy as the median one, with what most of them run. */
  private void assumeNew(TenantStatement statement, int active) {
    Set<String> fresh = schemas.newSchemas(statement.entries().get(0));
    double[] calls =
        statement.schemas().stream()
            .filter(schema -> !fresh.contains(schema))
            .mapToDouble(statement::calls)
            .sorted()
            .toArray();
    if (calls.length > 0 && 2 * calls.length >= active - fresh.size()) {
      for (String schema : fresh) {
        double lacking = calls[calls.length / 2] - statement.calls(schema);
        if (lacking > 0) {
          statement.assumed().merge(schema, lacking, Double::sum);
        }
      }
    }
  }

  /** Scan counters cannot tell which tenants run a statement that only some of them do. */
  private boolean mayProve(int entries, int tenants) {
    if (entries == 0 || tenants <= CHEAP_PROOF) {
      return true;
    }
    if (tenants > probesLeft
        || entries >= NEARLY_ALL * tenants
        || (entries >= COMMON && losesEntries())) {
      return false;
    }
    probesLeft -= tenants;
    return true;
  }

  private Optional<String> knownSchema(Statement entry) {
    if (entry.measured().isEmpty() || entry.searchPath().isPresent()) {
      return asWritten(entry);
    }
    if (schemas.resolver().sharesEntry(entry)) {
      return Optional.empty();
    }
    return written(entry)
        .or(
            () ->
                samples.searchPaths(entry).stream()
                    .flatMap(path -> schemas.schemaUnder(entry, path).stream())
                    .findFirst());
  }

  /** By its text, and the search path that its role is known to have. */
  private Optional<String> asWritten(Statement entry) {
    return written(entry).or(() -> schemas.knownSchema(entry));
  }

  /** The tenant that its text names. Tenants share what is in public. */
  private Optional<String> written(Statement entry) {
    List<String> named =
        schemas.copiedNames(entry).stream()
            .flatMap(name -> name.schema().stream())
            .filter(schema -> !schema.equals("public"))
            .distinct()
            .toList();
    return named.stream().filter(any -> named.size() == 1).findFirst();
  }

  private boolean losesEntries() {
    if (evicts.isEmpty()) {
      evicts = Optional.of(manyEntries || AmazeException.attempt(this::hasEvicted).orElse(false));
    }
    return evicts.get();
  }

  private boolean hasEvicted() {
    return session
        .database()
        .exists(
            "SELECT FROM %s.pg_stat_statements_info WHERE dealloc > 0"
                .formatted(session.schemaOf("pg_stat_statements")));
  }
}
