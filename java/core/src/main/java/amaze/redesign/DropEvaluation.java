package amaze.redesign;

import amaze.catalog.Table;
import amaze.db.Caller;
import amaze.db.ExecutionRole;
import amaze.index.CreateIndex;
import amaze.index.unused.BuiltIndex;
import amaze.index.unused.BuiltIndexes;
import amaze.pipeline.ExistingIndexAdvice;
import amaze.pipeline.PlannedWorkload;
import amaze.spi.AmazeException;
import amaze.spi.Deadline;
import amaze.spi.SqlState;
import amaze.sql.Quoting;
import amaze.sql.Tokens;
import amaze.text.Phrases;
import amaze.workload.DatabaseContext;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The DROP INDEX statements among those that amaze_evaluate is given. */
public final class DropEvaluation {
  private static final String HINT = "Write each drop as in 'DROP INDEX orders_customer_id_idx'.";

  private final List<BuiltIndex> built;
  private final Set<BuiltIndex> named = new LinkedHashSet<>();

  public DropEvaluation(DatabaseContext server, List<String> statements) {
    BuiltIndexes all = BuiltIndexes.read(server.session(), any -> true);
    built = all.all();
    for (String statement : statements) {
      boolean mayBeMissing =
          Stream.of(2, 3).anyMatch(at -> Tokens.of(statement).reads(at, "if", "exists"));
      for (String name : names(statement)) {
        Optional<BuiltIndex> index = find(server, name, all);
        if (index.isEmpty() && !mayBeMissing) {
          throw new AmazeException(
              SqlState.UNDEFINED_OBJECT, "index " + Phrases.quoted(name) + " does not exist", HINT);
        }
        index.ifPresent(named::add);
      }
    }
  }

  public static boolean isDrop(String statement) {
    return Tokens.of(statement).reads(0, "drop", "index");
  }

  /** The names in one DROP INDEX statement, as SQL. */
  static List<String> names(String statement) {
    Tokens tokens = Tokens.of(statement).from(2);
    tokens = tokens.from(tokens.get(0).is("concurrently") ? 1 : 0);
    tokens = tokens.from(tokens.reads(0, "if", "exists") ? 2 : 0);
    int last = tokens.size() - 1;
    if (last > 0
        && tokens.get(last).is("cascade", "restrict")
        && !tokens.get(last - 1).is(",", ".")) {
      tokens = tokens.slice(0, last);
    }
    List<Tokens> names = tokens.split(",");
    if (tokens.size() == 0
        || names.stream()
            .anyMatch(name -> !name.get(0).isName() || name.afterName(0) != name.size())) {
      throw new AmazeException(
          SqlState.SYNTAX, "not one DROP INDEX statement: " + Phrases.quoted(statement), HINT);
    }
    return names.stream().map(Tokens::text).toList();
  }

  public boolean drops(Table table, String index) {
    return named.stream()
        .anyMatch(each -> each.tableOid() == table.oid() && each.name().equals(index));
  }

  /** What each drop does after these indexes are built, and after the drops before it. */
  public ExistingIndexAdvice evaluate(PlannedWorkload plans, List<CreateIndex> creates) {
    Subject subject = Subject.of(plans, Optional.empty(), built, Optional.empty(), Deadline.NEVER);
    Map<TableIndex, CreateIndex> created = new LinkedHashMap<>();
    creates.forEach(statement -> created.put(subject.set().propose(statement.index()), statement));
    List<TableIndex> dropped = new ArrayList<>();
    for (BuiltIndex index : named) {
      dropped.add(
          subject.inventory().on(index.rootTableOid()).stream()
              .filter(each -> each.built().equals(index))
              .findFirst()
              .orElseThrow(
                  () ->
                      AmazeException.invalid(
                          "the index " + index.sql() + " is on probation, so no plan reads it",
                          "amaze.drops says until when.")));
    }
    return new RedesignRows(subject, created, dropped).existing(List.of());
  }

  private static Optional<BuiltIndex> find(DatabaseContext server, String name, BuiltIndexes all) {
    Caller caller = server.session().caller();
    String sql =
        "SELECT COALESCE(pg_catalog.to_regclass(%s)::pg_catalog.oid, 0::pg_catalog.oid)::pg_catalog.text";
    long oid =
        Long.parseLong(
            server
                .sandbox()
                .text(
                    new ExecutionRole(caller.role(), caller.searchPath()),
                    sql.formatted(Quoting.literal(Quoting.forRegclass(name)))));
    if (oid == 0) {
      return Optional.empty();
    }
    BuiltIndex index =
        all.all().stream()
            .filter(each -> each.oid() == oid)
            .findFirst()
            .orElseThrow(
                () ->
                    AmazeException.invalid(
                        Phrases.quoted(name)
                            + " is no index of a user's table"
                            + (all.locked().isEmpty() ? "" : ", or its table is locked"),
                        HINT));
    if (!index.isReadable()) {
      throw new AmazeException(
          SqlState.NO_PRIVILEGE,
          "permission denied for table " + index.table(),
          "Evaluating an index needs SELECT on its table.");
    }
    if (index.isAttached()) {
      throw AmazeException.invalid(
          Phrases.quoted(name) + " is a partition of another index",
          "Name the index of the partitioned table.");
    }
    return Optional.of(index);
  }
}
