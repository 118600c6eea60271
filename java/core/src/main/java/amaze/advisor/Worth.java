package amaze.advisor;

import amaze.index.Index;
import amaze.whatif.Effect;
import java.util.List;
import java.util.Optional;

/** Whether what an index saves is worth having one more index. */
public final class Worth {
  /** Some statement must gain this share of its time, and about this many page reads. */
  private static final double NOTABLE_SHARE = 0.05;

  private static final double NOTABLE_COST = 20;

  /** The share for an index that experience doubts. */
  private static final double CONVINCING_SHARE = 0.25;

  /** A gain that somebody waits for counts, however much other time the workload has. */
  private static final double FELT_MILLISECONDS = 100;

  private Worth() {}

  /** What speaks against it, if anything. */
  public static Optional<String> objection(Index index, Effect effect, Problem problem) {
    if (effect.changes().stream().noneMatch(change -> change.after().uses(index))) {
      return Optional.of("no plan uses it");
    }
    if (effect.net() <= 0 && effect.upkeep() > 0) {
      return Optional.of("it saves less than its upkeep costs the writes");
    }
    double needed =
        Experience.doubts(Experience.about(index, effect)) ? CONVINCING_SHARE : NOTABLE_SHARE;
    List<Effect.Change> notable =
        effect.changes().stream()
            .filter(change -> change.savedShare() >= needed && change.costSaved() >= NOTABLE_COST)
            .toList();
    boolean felt =
        notable.stream()
            .anyMatch(
                change ->
                    change.saved() >= FELT_MILLISECONDS * change.statement().statement().calls());
    boolean counts = problem.workload().share(effect.net()) >= problem.limits().minSaving();
    return effect.net() > 0 && !notable.isEmpty() && (counts || felt)
        ? Optional.empty()
        : Optional.of("it saves too little");
  }
}
