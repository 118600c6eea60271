package amaze.redesign;

import amaze.apply.HiddenIndexes;
import amaze.apply.Servers;
import amaze.catalog.Table;
import amaze.db.Session;
import amaze.diagnose.StaleEstimates;
import amaze.index.unused.BuiltIndex;
import amaze.index.unused.DropCandidate;
import amaze.index.unused.StatsAge;
import amaze.index.unused.UnusedIndexAnalyzer;
import amaze.pipeline.PlannedWorkload;
import amaze.spi.Deadline;
import amaze.text.Resources;
import amaze.workload.PlannedStatement;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Which indexes may not be dropped, whatever the plans say. Some may go only while an index that
 * covers them stays. An exact duplicate may always go, and hands its reason to the one that stays.
 */
final class KeepRules {
  /** In a smaller table, the planner's choice today says little about the table's future. */
  private static final long FEWEST_PAGES = 128;

  /** Nor does it for the rows of a smaller partial index. */
  private static final long FEWEST_BYTES = 1 << 20;

  private final KnownStatements known;
  private final Inventory inventory;
  private final EarlierRedesigns earlier;
  private final StatsAge counters;
  private final ScanEvidence scans;
  private final StaleEstimates staleEstimates;
  private final Duration minAge;
  private final boolean hasReplica;
  private final boolean canHide;
  private final boolean lacksStatements;
  private final boolean resetSinceCalls;
  private final Set<Long> partitionsDiffer;
  private final Set<List<String>> hidden;
  private final Map<BuiltIndex, DropCandidate> findings = new HashMap<>();
  private final Map<TableIndex, KeepReason> kept = new HashMap<>();
  private final Map<TableIndex, KeepReason> needCover = new HashMap<>();

  KeepRules(
      PlannedWorkload plans,
      KnownStatements known,
      Inventory inventory,
      EarlierRedesigns earlier,
      Optional<Duration> minAge,
      Deadline deadline) {
    Session session = plans.server().session();
    this.known = known;
    this.inventory = inventory;
    this.earlier = earlier;
    this.counters = new StatsAge(session);
    this.minAge = minAge.orElseGet(counters::enoughForRedesign);
    this.scans = new ScanEvidence(plans, known, counters, deadline);
    this.hasReplica = Servers.hasReplica(session);
    this.staleEstimates = new StaleEstimates(plans.server(), known.tables(), deadline);
    this.canHide = plans.whatIf().canHide();
    this.lacksStatements =
        plans.input().age().isPresent()
            && session.replicas().readWithPrimary(KeepRules::lacksStatements).contains(true);
    // With replicas, neither age is that of any one server.
    this.resetSinceCalls =
        !session.replicas().all().isEmpty()
            || plans.input().age().map(age -> age.compareTo(counters.age()) > 0).orElse(true);
    this.partitionsDiffer =
        session.database().query(Resources.sql(KeepRules.class, "partitions-differ.sql")).stream()
            .map(row -> row.integer("oid"))
            .collect(Collectors.toSet());
    this.hidden =
        new HiddenIndexes(session)
            .all().stream()
                .map(each -> List.of(each.table(), each.index()))
                .collect(Collectors.toSet());
    List<TableIndex> all = inventory.all();
    new UnusedIndexAnalyzer(
            all.stream().filter(index -> !isHidden(index)).map(TableIndex::built).toList(),
            counters,
            StatsAge.LONG_ENOUGH,
            any -> false)
        .findings().stream()
            .filter(
                found ->
                    found.kind() == DropCandidate.Finding.DUPLICATE
                        || found.kind() == DropCandidate.Finding.INVALID)
            .forEach(found -> findings.put(found.index(), found));
    all.forEach(this::judge);
  }

  Optional<KeepReason> reason(TableIndex index) {
    return Optional.ofNullable(kept.get(index));
  }

  /** Why it may go only while another index covers it, if that is so. */
  Optional<KeepReason> needsCover(TableIndex index) {
    return Optional.ofNullable(needCover.get(index));
  }

  /**
   * Whether the plans that would let it go rest on wrong statistics. That takes samples, so it is
   * asked only when nothing else keeps the index. A small table has a rule of its own.
   */
  boolean restsOnStaleStatistics(TableIndex index) {
    boolean stale =
        index.isValid()
            && known.table(index.rootTable()).filter(KeepRules::isSmall).isEmpty()
            && known.on(index.rootTable()).stream()
                .anyMatch(
                    statement -> index.maySearch(statement) && staleEstimates.mislead(statement));
    if (stale) {
      needCover.put(index, KeepReason.STALE_STATISTICS);
    }
    return stale;
  }

  /** What amaze_unused() says of it, if it is invalid or a duplicate. */
  Optional<DropCandidate> finding(TableIndex index) {
    return index.isNew() ? Optional.empty() : Optional.ofNullable(findings.get(index.built()));
  }

  /** The equal index that stays. */
  Optional<TableIndex> twin(TableIndex index) {
    return finding(index)
        .flatMap(DropCandidate::coveredBy)
        .flatMap(
            twin ->
                inventory.on(index.rootTable()).stream()
                    .filter(other -> other.built().equals(twin))
                    .findFirst());
  }

  /** Such an index cannot stand in for another. */
  boolean isHidden(TableIndex index) {
    return !index.isNew() && hidden.contains(List.of(index.built().table(), index.built().name()));
  }

  boolean canHide() {
    return canHide;
  }

  StatsAge counters() {
    return counters;
  }

  ScanEvidence scans() {
    return scans;
  }

  private void judge(TableIndex index) {
    Optional<KeepReason> own = ofItsKind(index);
    if (own.isPresent()) {
      kept.put(index, own.get());
    } else if (index.isValid()) {
      Optional<KeepReason> use =
          index.built().refusesDuplicates() ? Optional.of(KeepReason.REQUIRED) : ofItsUse(index);
      use.ifPresent(reason -> kept.putIfAbsent(twin(index).orElse(index), reason));
      ofMissingEvidence(index).ifPresent(reason -> needCover.put(index, reason));
    }
  }

  private Optional<KeepReason> ofItsKind(TableIndex index) {
    BuiltIndex built = index.built();
    boolean listed = finding(index).isPresent();
    if (built.isOnHypertable()) {
      return Optional.of(KeepReason.HYPERTABLE);
    }
    if (built.isRequired() || (built.refusesDuplicates() && !listed)) {
      return Optional.of(KeepReason.REQUIRED);
    }
    if (built.isDistributed()) {
      return Optional.of(KeepReason.DISTRIBUTED);
    }
    if (!built.isReadable()) {
      return Optional.of(KeepReason.NOT_READABLE);
    }
    if (!built.isValid() && !listed) {
      return Optional.of(KeepReason.INVALID);
    }
    if (partitionsDiffer.contains(built.oid())) {
      return Optional.of(KeepReason.PARTITIONS_DIFFER);
    }
    if (isHidden(index)) {
      return Optional.of(KeepReason.HIDDEN);
    }
    return Optional.of(KeepReason.SLOWER_WITHOUT).filter(any -> earlier.provedNeeded(built));
  }

  private Optional<KeepReason> ofItsUse(TableIndex index) {
    BuiltIndex built = index.built();
    List<PlannedStatement> readers = inventory.readers(index);
    if (hasReplica) {
      return Optional.of(KeepReason.REPLICA);
    }
    if (!counters.areCounting()) {
      return Optional.of(KeepReason.NOT_COUNTED);
    }
    if (built.scans() > 0 && !known.unplannedOn(index.table()).isEmpty()) {
      return Optional.of(KeepReason.UNPLANNED);
    }
    if (!scans.explains(index, readers)) {
      return Optional.of(KeepReason.UNEXPLAINED);
    }
    // The statistics of an expression serve plans that do not read its index.
    boolean affectsPlans =
        !readers.isEmpty()
            || (built.hasExpression()
                && known.on(index.rootTable()).stream().anyMatch(index::isNamedBy));
    return Optional.of(KeepReason.CANNOT_HIDE).filter(any -> affectsPlans && !canHide);
  }

  private Optional<KeepReason> ofMissingEvidence(TableIndex index) {
    // A recorded statement would have left a scan, unless the counters were reset after its calls.
    if (known.unplannedOn(index.table()).stream()
        .anyMatch(statement -> statement.measured().isEmpty() || resetSinceCalls)) {
      return Optional.of(KeepReason.UNPLANNED);
    }
    // Between two plans of about the same cost, the planner's choice turns on the values.
    if (inventory.readers(index).isEmpty() && earlier.hasJustCreated(index.built())) {
      return Optional.of(KeepReason.JUST_CREATED);
    }
    if (inventory.readers(index).isEmpty() && isYoung(index.built())) {
      return Optional.of(KeepReason.TOO_YOUNG);
    }
    if (lacksStatements && index.built().scans() > 0) {
      return Optional.of(KeepReason.UNKNOWN_READERS);
    }
    if (index.built().isPartial()
        && index.size().value() < FEWEST_BYTES
        && !inventory.readers(index).isEmpty()) {
      return Optional.of(KeepReason.FEW_ROWS);
    }
    if (known.table(index.rootTable()).isEmpty()
        && index.size().value() < RedesignPolicy.FEWEST_BYTES) {
      return Optional.of(KeepReason.SMALL_TABLE);
    }
    return Optional.of(KeepReason.SMALL_TABLE)
        .filter(any -> known.table(index.rootTable()).filter(KeepRules::isSmall).isPresent())
        .filter(
            any ->
                !inventory.readers(index).isEmpty()
                    || known.on(index.rootTable()).stream()
                        .anyMatch(
                            statement ->
                                index.maySearch(statement)
                                    && readsNoIndex(statement, index.rootTable())));
  }

  private boolean readsNoIndex(PlannedStatement statement, long table) {
    return inventory
        .in(statement, statement.today())
        .noneMatch(index -> index.rootTable() == table);
  }

  private static boolean isSmall(Table table) {
    return table.storage().pages() < FEWEST_PAGES;
  }

  private boolean isYoung(BuiltIndex index) {
    return Stream.of(counters.certainAge(), counters.ageIfYounger(index).orElse(counters.age()))
        .anyMatch(counted -> counted.compareTo(minAge) < 0);
  }

  private static boolean lacksStatements(Session session) {
    String sql =
        Resources.sql(KeepRules.class, "lacks-statements.sql")
            .replace(":schema", session.schemaOf("pg_stat_statements"));
    return session.database().row(sql, session.caller().role()).isTrue("lacks");
  }
}
