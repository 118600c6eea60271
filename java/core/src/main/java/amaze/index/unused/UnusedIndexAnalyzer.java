package amaze.index.unused;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.groupingBy;

import amaze.index.unused.DropCandidate.Finding;
import amaze.text.Json;
import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Decides which indexes can go. An index that is the reason for dropping another one stays, so it
 * is safe to drop all of the findings, or any of them. An index that amaze may drop is never such a
 * reason.
 */
public final class UnusedIndexAnalyzer {
  /** Why an index that looks useless is kept. */
  public enum KeepReason {
    BEING_BUILT,
    PARTLY_ATTACHED,
    REFUSES_DUPLICATES,
    FOREIGN_KEY,
    REPLACED_BY_AMAZE,
    TOO_YOUNG
  }

  /** Of two equal indexes the first stays. A parent is decided before its partitions. */
  private static final Comparator<BuiltIndex> KEEP_FIRST =
      comparing(BuiltIndex::isOfAmaze)
          .thenComparing(index -> index.row().integer("table_depth"))
          .thenComparing(index -> -index.signature().keys().size())
          .thenComparing(index -> -index.signature().values().size())
          .thenComparing(index -> !index.refusesDuplicates())
          .thenComparing(index -> !index.isRequired())
          .thenComparing(index -> -index.scans())
          .thenComparing(BuiltIndex::size)
          .thenComparing(BuiltIndex::oid);

  private final List<BuiltIndex> indexes;
  private final Map<Long, List<BuiltIndex>> byTable;
  private final Map<BuiltIndex, DropCandidate> findings = new HashMap<>();
  private final Set<BuiltIndex> reliedOn = new HashSet<>();
  private final Map<KeepReason, List<BuiltIndex>> kept = new EnumMap<>(KeepReason.class);

  /**
   * An index is unused only if its scans have been counted for the given time.
   *
   * @param onlyProbed whether all scans of an index were the planner's own
   */
  public UnusedIndexAnalyzer(
      List<BuiltIndex> all, StatsAge counters, Duration minAge, Predicate<BuiltIndex> onlyProbed) {
    indexes = all.stream().sorted(KEEP_FIRST).toList();
    byTable = indexes.stream().collect(groupingBy(BuiltIndex::tableOid));

    open().filter(BuiltIndex::isValid).forEach(this::findDuplicate);
    open().filter(index -> !index.isValid()).forEach(this::judgeInvalid);
    open().filter(UnusedIndexAnalyzer::onlyServesScans).forEach(this::findWider);
    if (counters.areCounting()) {
      open()
          .filter(index -> onlyServesScans(index) && (index.scans() == 0 || onlyProbed.test(index)))
          .filter(index -> !index.leaves().isEmpty())
          // The largest first, so that a foreign key is left with the smallest.
          .sorted(comparing(BuiltIndex::size).reversed())
          .forEach(
              index ->
                  judgeUnused(
                      index,
                      counters.certainAge().compareTo(minAge) < 0
                          || counters
                              .ageIfYounger(index)
                              .filter(age -> age.compareTo(minAge) < 0)
                              .isPresent()));
    }
  }

  /** The largest first. */
  public List<DropCandidate> findings() {
    return findings.values().stream()
        .sorted(
            comparing((DropCandidate finding) -> finding.index().size())
                .reversed()
                .thenComparing(finding -> finding.index().sql()))
        .toList();
  }

  public Map<KeepReason, List<BuiltIndex>> kept() {
    return kept;
  }

  private void findDuplicate(BuiltIndex index) {
    staying(index)
        .filter(other -> KEEP_FIRST.compare(other, index) < 0 && other.duplicates(index))
        .findFirst()
        .ifPresent(other -> drop(index, Finding.DUPLICATE, Optional.of(other)));
  }

  private void findWider(BuiltIndex index) {
    staying(index)
        .filter(other -> other.signature().covers(index.signature()))
        .min(comparing(BuiltIndex::size))
        .ifPresent(other -> drop(index, Finding.REDUNDANT, Optional.of(other)));
  }

  private void judgeInvalid(BuiltIndex index) {
    Optional<BuiltIndex> duplicate =
        staying(index).filter(other -> other.duplicates(index)).findFirst();
    if (index.row().isTrue("building")) {
      keep(index, KeepReason.BEING_BUILT);
    } else if (index.leaves().stream().anyMatch(BuiltIndex::isValid)) {
      keep(index, KeepReason.PARTLY_ATTACHED);
    } else if (index.refusesDuplicates() && duplicate.isEmpty()) {
      keep(index, KeepReason.REFUSES_DUPLICATES);
    } else {
      drop(index, Finding.INVALID, duplicate);
    }
  }

  private void judgeUnused(BuiltIndex index, boolean tooYoung) {
    if (reliedOn.contains(index)) {
      return;
    }
    if (index.members().stream().anyMatch(this::isBestForForeignKey)) {
      keep(index, KeepReason.FOREIGN_KEY);
    } else if (!index.isOfAmaze()
        && index.members().stream().anyMatch(this::sharesKeyWithManagedIndex)) {
      keep(index, KeepReason.REPLACED_BY_AMAZE);
    } else if (tooYoung) {
      keep(index, KeepReason.TOO_YOUNG);
    } else {
      drop(index, Finding.UNUSED, Optional.empty());
    }
  }

  private boolean sharesKeyWithManagedIndex(BuiltIndex index) {
    return byTable.getOrDefault(index.tableOid(), List.of()).stream()
        .anyMatch(other -> other.isOfAmaze() && other.signature().sharesKeyWith(index.signature()));
  }

  private boolean isBestForForeignKey(BuiltIndex index) {
    for (JsonNode foreignKey : index.row().json("foreign_keys")) {
      List<String> columns = Json.texts(foreignKey);
      long served = index.signature().columnsServed(columns);
      if (served > 0
          && staying(index).allMatch(other -> other.signature().columnsServed(columns) < served)) {
        return true;
      }
    }
    return false;
  }

  private static boolean onlyServesScans(BuiltIndex index) {
    return index.isValid() && !index.refusesDuplicates();
  }

  /** The indexes that may still be dropped, each looked at only when its turn has come. */
  private Stream<BuiltIndex> open() {
    return indexes.stream()
        .filter(index -> index.row().isTrue("readable") && !index.isRequired())
        .filter(index -> !findings.containsKey(index) && !reliedOn.contains(index));
  }

  /** The other usable indexes of its table that neither this analysis nor amaze may drop. */
  private Stream<BuiltIndex> staying(BuiltIndex index) {
    return byTable.getOrDefault(index.tableOid(), List.of()).stream()
        .filter(other -> !other.equals(index) && other.isValid() && !other.isOfAmaze())
        .filter(other -> !findings.containsKey(other.root()));
  }

  private void drop(BuiltIndex index, Finding kind, Optional<BuiltIndex> coveredBy) {
    findings.put(index, new DropCandidate(index, kind, coveredBy));
    coveredBy.ifPresent(other -> reliedOn.add(other.root()));
  }

  private void keep(BuiltIndex index, KeepReason reason) {
    kept.computeIfAbsent(reason, any -> new ArrayList<>()).add(index);
  }
}
