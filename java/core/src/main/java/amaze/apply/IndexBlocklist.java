package amaze.apply;

import amaze.db.Session;
import amaze.history.History;
import amaze.index.Index;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** The indexes that are not to be built again for now. */
public final class IndexBlocklist {
  public static final IndexBlocklist NONE = new IndexBlocklist(List.of(), List.of());

  private final List<Build> blockedBuilds;
  private final List<Build> proven;

  private IndexBlocklist(List<Build> blockedBuilds, List<Build> proven) {
    this.blockedBuilds = blockedBuilds;
    this.proven = proven;
  }

  /** What no tuning run builds. */
  public static IndexBlocklist of(BuildStore buildStore) {
    Instant now = buildStore.now();
    return new IndexBlocklist(
        buildStore.all().stream().filter(build -> build.isBlockedAt(now)).toList(),
        buildStore.all().stream()
            .filter(build -> build.has(DropReason.EVICTED) && build.has(Verdict.HELPED))
            .toList());
  }

  /** What is not even advised, because it has made things worse. */
  public static IndexBlocklist ofHarm(Session session) {
    return stored(session).forHarm();
  }

  /** It is empty where the session has no history. */
  public static IndexBlocklist stored(Session session) {
    return History.ifUsable(session, any -> of(new BuildStore(session, true))).orElse(NONE);
  }

  public IndexBlocklist forHarm() {
    return new IndexBlocklist(
        blockedBuilds.stream().filter(build -> build.has(DropReason.REVERTED)).toList(), proven);
  }

  public List<Build> builds() {
    return blockedBuilds;
  }

  /**
   * The build that blocks an index. One that starts with the same key attracts the planner and
   * burdens the writes in the same way. Of one that could not be built, a narrower form may do. One
   * that had helped, and then made way for the blocked one, may come back.
   */
  public Optional<Build> against(Index index) {
    boolean helped =
        proven.stream()
            .flatMap(build -> build.indexOn(index.table()).stream())
            .anyMatch(earlier -> IndexDefinitionComparator.areAlike(index, earlier));
    for (Build build : blockedBuilds) {
      Optional<Index> blocked = build.indexOn(index.table());
      if (blocked.isEmpty()
          || (helped && !IndexDefinitionComparator.areAlike(index, blocked.get()))) {
        continue;
      }
      if (blocks(build, blocked.get(), index)) {
        return Optional.of(build);
      }
    }
    return Optional.empty();
  }

  /** The indexes that have failed their trial, and start with the same key as this one. */
  public List<Index> rejectedLike(Index index) {
    return blockedBuilds.stream()
        .filter(build -> build.has(DropReason.REJECTED))
        .flatMap(build -> build.indexOn(index.table()).stream())
        .filter(rejected -> IndexDefinitionComparator.startAlike(index, rejected))
        .toList();
  }

  private static boolean blocks(Build build, Index blocked, Index index) {
    if (build.has(DropReason.REJECTED)) {
      return blocked.covers(index) || IndexDefinitionComparator.areAlike(index, blocked);
    }
    return build.has(DropReason.TOO_LARGE, DropReason.FAILED)
        ? index.covers(blocked) || index.covers(blocked.withoutPredicate())
        : IndexDefinitionComparator.startAlike(index, blocked);
  }
}
