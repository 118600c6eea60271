package amaze.index.hazard;

import static java.util.Objects.requireNonNull;

import amaze.catalog.Column;
import amaze.catalog.Table;
import amaze.db.Session;
import amaze.index.Index;
import amaze.index.Key;
import amaze.sql.Tokens;
import amaze.text.Resources;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the hazards of indexes. They follow from types and constraints, and never from the rows
 * that a table holds today.
 */
public final class Hazards {
  private final Session session;
  private final List<Approval> approvals;
  private final Set<String> judgedIndexes;
  private final Map<Table, TableLimits> tables = new HashMap<>();
  private final Map<Index, IndexSafety> known = new HashMap<>();
  private @Nullable Boolean hasEventTriggers;

  public Hazards(Session session, List<Approval> approvals) {
    this(session, approvals, Set.of());
  }

  /** For indexes that are built already, by name. They must not count as their own guarantee. */
  public Hazards(Session session, List<Approval> approvals, Set<String> judgedIndexes) {
    this.judgedIndexes = judgedIndexes;
    this.session = session;
    this.approvals = approvals;
  }

  public List<Approval> approvals() {
    return approvals;
  }

  /** Those that keep a tuning run from building the index. */
  public List<Hazard> unapproved(Index index) {
    return of(index).stream().filter(hazard -> !isApproved(index.table(), hazard)).toList();
  }

  /** Whether a kind of hazard would be approved, whichever of the index's columns it came from. */
  public boolean approves(Index index, Hazard.Cause kind) {
    return isApproved(
        index.table(), new Hazard(kind, names(index.dependencies()), Optional.empty(), ""));
  }

  public List<Hazard> of(Index index) {
    return assess(index).hazards();
  }

  /** The index's expressions must be spelled as pg_get_indexdef() spells them. */
  public IndexSafety assess(Index index) {
    return known.computeIfAbsent(index, this::examine);
  }

  /** Whether computing a key could raise an error. */
  public boolean canFail(Table table, Key key) {
    if (key.column().isPresent()) {
      return false;
    }
    ExpressionAnalysis analysis = new ExpressionAnalysis(table, limits(table), key.sql());
    return analysis.canFail() || !analysis.functions().isEmpty();
  }

  private boolean isApproved(Table table, Hazard hazard) {
    List<String> columns = hazard.columns().isEmpty() ? List.of("") : hazard.columns();
    return columns.stream()
        .allMatch(
            column ->
                approvals.stream()
                    .anyMatch(
                        approval ->
                            approval.covers(table, hazard, column)
                                && session.hasRightsOf(approval.role(), table.owner())));
  }

  private TableLimits limits(Table table) {
    return tables.computeIfAbsent(
        table, any -> new TableLimits(session.database(), table, judgedIndexes));
  }

  private IndexSafety examine(Index index) {
    Table table = index.table();
    if (index.isPlain() && index.columns().stream().allMatch(Hazards::isSmall)) {
      return new IndexSafety(
          typeChange(index).stream().toList(),
          List.of(),
          Set.of(),
          EntrySize.spareBytes(index, session.blockSize()));
    }
    TableLimits limits = limits(table);
    List<Hazard> hazards = new ArrayList<>();
    Set<String> constraints = new TreeSet<>();
    Map<Key, ExpressionAnalysis.ValueBound> values = new LinkedHashMap<>();
    Stream<Key> predicate = index.predicate().stream().map(sql -> Key.of(sql, Optional.empty()));
    Map<Key, ExpressionAnalysis> analyses = new LinkedHashMap<>();
    Stream.concat(index.stored(), predicate)
        .forEach(key -> analyses.put(key, new ExpressionAnalysis(table, limits, key.sql())));
    index.stored().forEach(key -> values.put(key, requireNonNull(analyses.get(key)).value()));
    EntrySize whole =
        new EntrySize(index, new LinkedHashMap<>(values), limits, session.blockSize());
    for (Map.Entry<Key, ExpressionAnalysis> entry : analyses.entrySet()) {
      Key key = entry.getKey();
      ExpressionAnalysis analysis = entry.getValue();
      constraints.addAll(analysis.constraints());
      Optional<Hazard> hazard = ofExpression(table, key, analysis, whole);

      hazard.ifPresent(hazards::add);
      // Where the result's type is not known, the hazard just found covers its size too.
      if (hazard.isPresent() && analysis.value().type().isEmpty()) {
        values.remove(key);
      }
    }
    EntrySize size = new EntrySize(index, values, limits, session.blockSize());
    size.boundedBy().ifPresent(constraints::add);
    if (!size.oversized().isEmpty()) {
      hazards.add(entrySize(table, size));
    }
    typeChange(index).ifPresent(hazards::add);
    return new IndexSafety(List.copyOf(hazards), size.oversized(), constraints, size.spareBytes());
  }

  /** An index on such columns needs no look at its table's constraints. */
  private static boolean isSmall(Column column) {
    return column.length() > 0 && column.length() <= 32;
  }

  private Optional<Hazard> ofExpression(
      Table table, Key key, ExpressionAnalysis analysis, EntrySize size) {
    String expression = Tokens.of(key.sql()).unwrapped().text();
    List<String> columns = names(columnsOf(table, List.of(key)));
    if (!analysis.functions().isEmpty()) {
      return Optional.of(
          new Hazard(
              Hazard.Cause.USER_FUNCTION,
              columns,
              Optional.of(expression),
              "it stores results of "
                  + String.join(" and ", analysis.functions())
                  + ". A write on which that fails is refused, and queries return wrong rows if its results ever change."));
    }
    // Either CHECK computes the expression for each row.
    boolean mayNotFit = analysis.value().type().isEmpty() && size.oversized().contains(key);
    String test =
        mayNotFit
            ? size.check()
            : "(" + expression + ") IS NULL OR (" + expression + ") IS NOT NULL";
    return analysis.canFail()
        ? Optional.of(
            new Hazard(
                Hazard.Cause.FAILING_EXPRESSION,
                columns,
                Optional.of(expression),
                "a write fails if "
                    + expression
                    + " raises an error for its row"
                    + (mayNotFit ? ", or is too long for an index entry." : ".")
                    + remedy(
                        table,
                        "computes it for each row, so the table itself refuses such rows",
                        test)))
        : Optional.empty();
  }

  private Hazard entrySize(Table table, EntrySize size) {
    List<String> keys =
        size.oversized().stream().map(key -> Tokens.of(key.sql()).unwrapped().text()).toList();
    return new Hazard(
        Hazard.Cause.ENTRY_SIZE,
        names(columnsOf(table, size.oversized())),
        Optional.empty(),
        "a write fails if "
            + String.join(" or ", keys)
            + " is too long for an index entry."
            + remedy(table, "makes the table itself refuse such rows", size.check()));
  }

  private String remedy(Table table, String effect, String test) {
    if (!limits(table).takesConstraints()) {
      return " For a materialized view, that write is a REFRESH.";
    }
    return " This constraint "
        + effect
        + ", and the index is then safe: ALTER TABLE "
        + table.sql()
        + " ADD CHECK ("
        + test
        + ") NOT VALID;";
  }

  /**
   * ALTER COLUMN TYPE builds each index again from its text. An expression, a constant, a named
   * operator class or an access method for few types may then not fit the new type.
   */
  private Optional<Hazard> typeChange(Index index) {
    Table table = index.table();
    Stream<Key> keys =
        index.keys().stream()
            .filter(
                key -> key.column().isEmpty() || !key.options().isEmpty() || index.isInverted());
    Stream<Key> predicate =
        index.predicate().filter(any -> !onlyTestsForNull(index)).stream()
            .map(test -> Key.of(test, Optional.empty()));
    List<Column> columns = columnsOf(table, Stream.concat(keys, predicate).toList());
    return columns.isEmpty() || hasEventTriggers()
        ? Optional.empty()
        : Optional.of(
            new Hazard(
                Hazard.Cause.TYPE_CHANGE,
                names(columns),
                Optional.empty(),
                "a migration that changes the type of "
                    + String.join(" or ", columns.stream().map(Column::sql).toList())
                    + " can fail until the index is dropped."));
  }

  private static boolean onlyTestsForNull(Index index) {
    return index
        .conditions()
        .filter(all -> all.stream().allMatch(each -> each.operator().endsWith("NULL")))
        .isPresent();
  }

  /** Those of the extension, which drop an index of amaze's before it blocks a migration. */
  private boolean hasEventTriggers() {
    if (hasEventTriggers == null) {
      hasEventTriggers =
          session
              .database()
              .row(Resources.sql(Hazards.class, "event-triggers.sql"))
              .isTrue("enabled");
    }
    return hasEventTriggers;
  }

  private static List<Column> columnsOf(Table table, List<Key> keys) {
    return keys.stream().flatMap(key -> key.columns(table).stream()).distinct().toList();
  }

  private static List<String> names(Collection<Column> columns) {
    return columns.stream().map(Column::name).toList();
  }
}
