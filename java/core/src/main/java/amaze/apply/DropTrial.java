package amaze.apply;

import amaze.trial.Change;
import amaze.trial.TimedStatement;
import amaze.trial.TrialResult;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Times real calls with the indexes of today, and with the new ones in the place of those that are
 * to go. An old index stays if a statement that reads it would be too slow, and a new one goes if
 * it slows a statement down even beside the old ones.
 */
final class DropTrial {
  private final Set<Long> created;
  private final Set<Long> leaving;
  private final double maxSlowdown;
  private final Map<Long, String> objections = new HashMap<>();

  /** The indexes are given by the ids that the statements know them by. */
  DropTrial(Set<Long> created, Set<Long> leaving, double maxSlowdown) {
    this.created = created;
    this.leaving = leaving;
    this.maxSlowdown = maxSlowdown;
  }

  /**
   * Gives the reason for each old index that must stay, and each new one that must go.
   *
   * @param needs the new indexes without which each old one may not go
   */
  Map<Long, String> run(List<TimedStatement> statements, Map<Long, Set<Long>> needs) {
    for (int before = -1; before < objections.size(); ) {
      before = objections.size();
      statements.forEach(this::judge);
      needs.forEach(
          (old, needed) -> {
            if (needed.stream().anyMatch(objections::containsKey)) {
              objections.putIfAbsent(
                  old, "the index that was to take its place has failed its trial");
            }
          });
    }
    return objections;
  }

  private void judge(TimedStatement statement) {
    Set<Long> hidden = new HashSet<>(leaving);
    hidden.removeAll(objections.keySet());
    created.stream().filter(objections::containsKey).forEach(hidden::add);
    TrialResult result = statement.compare(created, hidden);
    if (!result.is(Change.SLOWER)
        || (result.obstacle().isEmpty()
            && !result.stopped()
            && result.after() <= (1 + maxSlowdown) * result.before())) {
      return;
    }
    List<Long> suspects = statement.used(created).stream().filter(hidden::contains).toList();
    if (suspects.isEmpty()) {
      suspects = statement.used(hidden).stream().filter(created::contains).toList();
    }
    if (suspects.isEmpty()) {
      // No plan reads the index, so the statistics of its expression have made the difference.
      suspects =
          statement.indexes().stream()
              .filter(id -> leaving.contains(id) && hidden.contains(id))
              .toList();
    }
    for (long id : suspects) {
      objections.put(
          id,
          statement.statement()
              + " "
              + result.describe()
              + (created.contains(id) ? " with it" : " without it"));
    }
  }
}
