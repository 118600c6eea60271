package amaze.apply;

import amaze.history.TableFingerprint;
import amaze.index.CreateIndex;
import amaze.index.Index;
import amaze.index.unused.BuiltIndex;
import amaze.index.unused.BuiltIndexes;
import amaze.spi.AmazeException;
import amaze.text.Phrases;
import amaze.workload.DatabaseContext;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Whether what a run knew of some indexes still holds, by one reading of the catalog. */
final class DropPreconditions {
  private final DdlJob job;
  private final DatabaseContext server;
  private final Set<String> locked;
  private final Map<String, List<BuiltIndex>> byTable;
  private final Set<List<String>> leaving = new HashSet<>();
  private final Set<List<String>> hidden = new HashSet<>();
  private final boolean hasReplica;

  /**
   * @param together the drops that are to be made, none of which can stand in for another
   * @param beforeTrial whether the indexes that wait for their trial count as there
   */
  DropPreconditions(
      DdlJob job, DatabaseContext server, List<PlannedDrop> together, boolean beforeTrial) {
    this.job = job;
    this.server = server;
    BuiltIndexes indexes = BuiltIndexes.read(job.session(), any -> true);
    this.locked = indexes.locked();
    this.byTable = indexes.all().stream().collect(Collectors.groupingBy(BuiltIndex::table));
    this.hasReplica = Servers.hasReplica(job.session());
    Stream.concat(
            together.stream(),
            job.drops().in(Drop.State.HIDDEN, Drop.State.DROPPING).stream().map(Drop::planned))
        .forEach(drop -> leaving.add(List.of(drop.table(), drop.name())));
    new HiddenIndexes(job.session())
        .all().stream()
            .filter(hiding -> !beforeTrial || hiding.queryId().isPresent())
            .forEach(hiding -> hidden.add(List.of(hiding.table(), hiding.index())));
  }

  Optional<BuiltIndex> index(PlannedDrop drop) {
    return on(drop.table()).filter(index -> index.name().equals(drop.name())).findFirst();
  }

  /** Whether an index is missing from this reading only because it would have meant waiting. */
  boolean isLocked(PlannedDrop drop) {
    return locked.contains(drop.table());
  }

  /** Why the index may not go, at the start of its probation or at the end. */
  Optional<String> objection(PlannedDrop drop) {
    Optional<BuiltIndex> found = index(drop);
    if (found.isEmpty()) {
      return Optional.of("it is gone, or has another name");
    }
    BuiltIndex index = found.get();
    boolean needless = drop.basis().path("needless").asBoolean();
    if (!index.definition().equals(drop.basis().path("definition").asText())
        || index.isValid() != drop.wasValid()) {
      return Optional.of("it has changed since the run");
    }
    if (index.isRequired()) {
      return Optional.of("a constraint, replication, CLUSTER or another object now relies on it");
    }
    if (hasReplica && !needless) {
      return Optional.of("a replica may use it");
    }
    for (PlannedDrop.Need need : drop.needs()) {
      if (find(need).isEmpty() && !(need.isNew() && job.isDryRun())) {
        return Optional.of("it can go only while " + need.name() + " is there for all statements");
      }
    }
    boolean supports =
        index.isValid()
            && index.foreignKeys().stream()
                .anyMatch(
                    key ->
                        index.columnsServed(key) > 0
                            && staying(drop.table())
                                .allMatch(
                                    other -> other.columnsServed(key) < index.columnsServed(key)));
    return Optional.of("it is the only support of a foreign key")
        .filter(
            any ->
                supports
                    && !(job.isDryRun()
                        && drop.needs().stream().anyMatch(PlannedDrop.Need::isNew)));
  }

  /** What has happened since the run that its plans did not foresee. The index must exist. */
  Optional<String> news(PlannedDrop drop) {
    BuiltIndex index = index(drop).orElseThrow();
    JsonNode basis = drop.basis();
    if (basis.path("needless").asBoolean()) {
      return Optional.empty();
    }
    boolean continued =
        index.oid() == basis.path("oid").asLong() && index.scans() >= basis.path("scans").asLong();
    long scans = index.scans() - (continued ? basis.path("scans").asLong() : 0);
    long entries = index.entriesRead() - (continued ? basis.path("entries_read").asLong() : 0);
    if (scans > 0
        && !basis.path("is_read").asBoolean()
        && !(basis.path("probed").asBoolean() && entries == scans)) {
      return Optional.of(
          "it has had "
              + Phrases.count(scans, "scan", "scans")
              + " since the run, which knew no statement that reads it");
    }
    return basis.has("table_state")
        ? TableFingerprint.change(basis.path("table_state"), server.catalog().named(drop.table()))
            .map(change -> "the table has changed since the run: " + change)
        : Optional.empty();
  }

  List<BuiltIndex> needs(PlannedDrop drop) {
    return drop.needs().stream().flatMap(need -> find(need).stream()).distinct().toList();
  }

  private Optional<BuiltIndex> find(PlannedDrop.Need need) {
    if (!need.isNew()) {
      return staying(need.table())
          .filter(index -> index.definition().equals(need.ddl()))
          .findFirst();
    }
    return AmazeException.attempt(() -> server.catalog().named(need.table()))
        .flatMap(
            table ->
                AmazeException.attempt(() -> CreateIndex.parse(need.ddl(), any -> table).index()))
        .flatMap(
            wanted ->
                staying(need.table())
                    .filter(index -> does(index, wanted))
                    .min(Comparator.comparing(index -> !index.name().equals(need.name()))));
  }

  private static boolean does(BuiltIndex built, Index wanted) {
    return AmazeException.attempt(
            () -> CreateIndex.parse(built.definition(), any -> wanted.table()).index())
        .filter(index -> index.covers(wanted) || IndexDefinitionComparator.areAlike(index, wanted))
        .isPresent();
  }

  private Stream<BuiltIndex> staying(String table) {
    return on(table)
        .filter(BuiltIndex::isValid)
        .filter(
            index ->
                !leaving.contains(List.of(table, index.name()))
                    && !hidden.contains(List.of(table, index.name())));
  }

  private Stream<BuiltIndex> on(String table) {
    return byTable.getOrDefault(table, List.of()).stream();
  }
}
