package amaze.apply;

import amaze.db.Session;
import amaze.history.History;
import amaze.host.AmazeException;
import amaze.index.Index;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** The indexes that are not to be built again for now. */
public final class Bars {
  public static final Bars NONE = new Bars(List.of(), List.of());

  private final List<Build> barred;
  private final List<Build> proven;

  private Bars(List<Build> barred, List<Build> proven) {
    this.barred = barred;
    this.proven = proven;
  }

  /** What no night builds. */
  public static Bars of(Ledger ledger) {
    Instant now = ledger.now();
    return new Bars(
        ledger.all().stream().filter(build -> build.isBarredAt(now)).toList(),
        ledger.all().stream()
            .filter(build -> build.has(Fate.EVICTED) && build.has(Verdict.HELPED))
            .toList());
  }

  /** What is not even advised, because it has made things worse. */
  public static Bars ofHarm(Session session) {
    try {
      return History.open(session).keepsBuilds() ? of(new Ledger(session, true)).forHarm() : NONE;
    } catch (AmazeException noHistory) {
      noHistory.throwIfFatal();
      return NONE;
    }
  }

  public Bars forHarm() {
    return new Bars(barred.stream().filter(build -> build.has(Fate.REVERTED)).toList(), proven);
  }

  public List<Build> builds() {
    return barred;
  }

  /**
   * The build whose bar holds for an index. One that starts with the same key lures the planner and
   * burdens the writes in the same way. Of one that could not be built, a narrower form may do. One
   * that had helped, and then made way for the barred one, may come back.
   */
  public Optional<Build> against(Index index) {
    boolean helped =
        proven.stream()
            .flatMap(build -> build.indexOn(index.table()).stream())
            .anyMatch(earlier -> Likeness.areAlike(index, earlier));
    return barred.stream()
        .filter(
            build ->
                build
                    .indexOn(index.table())
                    .filter(earlier -> !helped || Likeness.areAlike(index, earlier))
                    .filter(
                        earlier ->
                            (build.has(Fate.TOO_LARGE) || build.has(Fate.FAILED))
                                ? index.covers(earlier)
                                : Likeness.startAlike(index, earlier))
                    .isPresent())
        .findFirst();
  }
}
