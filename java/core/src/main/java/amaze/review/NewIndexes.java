package amaze.review;

import amaze.catalog.Column;
import amaze.catalog.Table;
import amaze.index.Index;
import amaze.index.hazard.Hazard;
import amaze.index.hazard.Hazards;
import amaze.index.unused.BuiltIndex;
import amaze.index.unused.BuiltIndexes;
import amaze.spi.EventListener;
import amaze.sql.Tokens;
import amaze.text.Phrases;
import amaze.workload.DatabaseContext;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Judges the indexes that a migration adds. It reads all that it needs of them at once. */
final class NewIndexes {
  /** Values of a smaller mean size are names and codes, far below the limit of an index entry. */
  private static final int WIDE_BYTES = 100;

  /**
   * @param others the other valid indexes of its table
   */
  private record Added(
      BuiltIndex built, Index index, List<BuiltIndex> others, List<Hazard> hazards) {}

  /**
   * What is known of the application after the migration.
   *
   * @param unplanned the texts of the statements that have no plan
   * @param hasTests whether those that the change adds are among them
   */
  record Statements(List<PlannedCall> planned, List<String> unplanned, boolean hasTests) {}

  private final List<Added> added = new ArrayList<>();
  private final Schema before;
  private final Schema after;
  private final double largeRows;

  NewIndexes(
      DatabaseContext server, Schema before, Schema after, double largeRows, EventListener events) {
    this.before = before;
    this.after = after;
    this.largeRows = largeRows;
    Set<Long> oids = after.indexesNewSince(before);
    List<BuiltIndex> all =
        oids.isEmpty() ? List.of() : BuiltIndexes.read(server.session(), any -> true).all();
    Hazards judge =
        new Hazards(
            server.session(),
            List.of(),
            all.stream()
                .filter(built -> oids.contains(built.oid()) && built.mayBeUnused())
                .map(BuiltIndex::name)
                .collect(Collectors.toSet()));
    for (BuiltIndex built : all) {
      if (oids.contains(built.oid()) && !built.isAttached() && built.isValid()) {
        Index index =
            server
                .existingIndexes()
                .of(server.catalog().withOid(built.tableOid()))
                .get(built.name());
        if (index != null) {
          List<BuiltIndex> others =
              all.stream()
                  .filter(
                      other ->
                          other.tableOid() == built.tableOid()
                              && other.isValid()
                              && !other.equals(built))
                  .toList();
          added.add(
              new Added(
                  built, index, others, built.mayBeUnused() ? hazards(judge, index) : List.of()));
        }
      }
    }
    List<String> unbounded =
        added.stream()
            .filter(each -> each.built().mayBeUnused() && each.hazards().isEmpty())
            .filter(each -> !judge.assess(each.index()).oversized().isEmpty())
            .map(each -> each.built().sql())
            .toList();
    if (!unbounded.isEmpty()) {
      events.notice(
          "a write fails if a value is too long for "
              + Phrases.some(unbounded, 5)
              + " (hazard entry_size), but production has no long values there",
          "A limit on the column's length rules that out.");
    }
  }

  /**
   * Those that are findings. That an index can stop a later change of type is none, as that fails
   * in the tests of the same migrations.
   */
  static List<Hazard> hazards(Hazards judge, Index index) {
    return judge.of(index).stream()
        .filter(hazard -> hazard.kind() != Hazard.Cause.TYPE_CHANGE)
        .filter(
            hazard ->
                hazard.kind() != Hazard.Cause.ENTRY_SIZE || hasLongValues(index.table(), hazard))
        .toList();
  }

  /** A value that is stored apart counts in the statistics with the size of its pointer. */
  private static boolean hasLongValues(Table table, Hazard hazard) {
    List<Column> unbounded = table.columns().stream().filter(Column::unbounded).toList();
    return hazard.columns().stream()
        .flatMap(name -> table.column(name).stream())
        .anyMatch(
            column ->
                column.width() >= WIDE_BYTES
                    || (table.storage().toasted()
                        && unbounded.stream().allMatch(other -> other.width() <= column.width())));
  }

  List<Finding> findings(Statements statements) {
    List<Finding> findings = new ArrayList<>();
    for (Added each : added) {
      if (!each.hazards().isEmpty()) {
        findings.add(
            finding(
                Finding.Kind.HAZARDOUS_INDEX,
                each,
                Hazard.describe(each.hazards()),
                "Remove the hazard or the index, or accept this finding."));
      }
      Optional<BuiltIndex> covering = covering(each);
      if (covering.isPresent()) {
        findings.add(
            finding(
                Finding.Kind.REDUNDANT_INDEX,
                each,
                "%s serves every scan that the new index %s could, and each write pays for both."
                    .formatted(covering.get().sql(), each.built().name()),
                "Leave it out, or drop the other in the same migration."));
      } else if (isUnused(each, statements)) {
        findings.add(
            finding(
                Finding.Kind.UNUSED_INDEX,
                each,
                "No plan of a statement of production%s uses the new index %s, and each write pays for it."
                    .formatted(
                        statements.hasTests() ? " or of the tests" : "", each.built().name()),
                statements.hasTests()
                    ? "Leave it out, or add a test that runs the statement which needs it."
                    : "Leave it out, or pass the statement which needs it in --workload."));
      }
    }
    return findings;
  }

  /** Of two equal ones the older stays. On a new table, frameworks index each foreign key alone. */
  private Optional<BuiltIndex> covering(Added each) {
    BuiltIndex built = each.built();
    boolean onlyScans = built.mayBeUnused();
    boolean isOldTable = before.table(built.tableOid()).isPresent();
    return each.others().stream()
        .filter(any -> !built.isPrimaryKey() && (onlyScans || built.refusesDuplicates()))
        .filter(
            other ->
                other.duplicates(built)
                    ? other.oid() < built.oid()
                        || other.isPrimaryKey()
                        || !built.duplicates(other)
                        || !isAdded(other)
                    : onlyScans && isOldTable && other.covers(built))
        .findFirst();
  }

  private boolean isAdded(BuiltIndex index) {
    return added.stream().anyMatch(each -> each.built().equals(index));
  }

  /** On a small table the planner has no use for any index, so nothing can be told. */
  private boolean isUnused(Added each, Statements statements) {
    Index index = each.index();
    BuiltIndex built = each.built();
    if (!built.mayBeUnused()
        || index.table().storage().rows() < largeRows
        || statements.planned().isEmpty()
        || supportsForeignKey(each)) {
      return false;
    }
    List<String> names =
        index.keys().get(0).columns(index.table()).stream().map(Column::name).toList();
    Set<String> changed = after.columnsChangedSince(before, built.tableOid());
    boolean lacksStatistics =
        index.dependencies().stream().anyMatch(column -> changed.contains(column.name()));
    if (lacksStatistics && !statements.hasTests()) {
      return false;
    }
    // Without statistics or the real constants, a plan that does without the index proves nothing.
    boolean inDoubt =
        lacksStatistics
            || !index.isPlain()
            || index.keys().get(0).servesPatterns()
            || !index.isBtree();
    List<String> searched = new ArrayList<>(names);
    index.predicateColumns().forEach(column -> searched.add(column.name()));
    for (PlannedCall call : statements.planned()) {
      Set<String> used = call.indexes(built.rootTableOid());
      boolean readsTable =
          call.tables().stream().anyMatch(table -> table.oid() == built.rootTableOid());
      if (sameColumns(each).stream().anyMatch(twin -> !Collections.disjoint(used, twin.names()))
          || ((inDoubt || guesses(call, searched))
              && readsTable
              && !Collections.disjoint(call.searchedNames(), searched))) {
        return false;
      }
    }
    return statements.unplanned().stream()
        .map(text -> Tokens.of(text).names())
        .noneMatch(words -> words.contains(index.table().name()) && words.containsAll(names));
  }

  /** Whether the width of a range, or the rarity of a value, is only assumed for such a column. */
  private static boolean guesses(PlannedCall call, List<String> columns) {
    return call.statement().guesses().stream()
        .anyMatch(guess -> columns.contains(guess.column().name()));
  }

  /** Itself and, as Django adds one to each index on text, its twin for patterns. */
  private List<BuiltIndex> sameColumns(Added each) {
    return added.stream()
        .filter(
            other ->
                other.equals(each)
                    || (other.index().table().equals(each.index().table())
                        && other.index().keys().get(0).servesPatterns()
                        && other.index().columns().equals(each.index().columns())))
        .map(Added::built)
        .toList();
  }

  private static boolean supportsForeignKey(Added each) {
    return each.built().foreignKeys().stream()
        .anyMatch(
            key -> {
              long served = each.built().columnsServed(key);
              return served > 0
                  && each.others().stream().allMatch(other -> other.columnsServed(key) < served);
            });
  }

  private static Finding finding(Finding.Kind kind, Added each, String reason, String fix) {
    BuiltIndex built = each.built();
    return new Finding(
        kind,
        each.index().definition(),
        built.table(),
        built.name(),
        built.definition(),
        null,
        reason,
        fix,
        List.of());
  }
}
