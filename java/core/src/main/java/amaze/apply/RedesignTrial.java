package amaze.apply;

import amaze.index.unused.BuiltIndex;
import amaze.text.Json;
import amaze.text.Phrases;
import amaze.trial.IndexTrial;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/** Runs a {@link DropTrial} for some drops, and shows or drops the new indexes that they need. */
record RedesignTrial(DdlJob job, double maxSlowdown) {
  /** Gives the reason for each drop that must not be made. */
  Map<PlannedDrop, String> run(List<PlannedDrop> drops, DropPreconditions now) {
    Map<Long, ManagedIndex> pending =
        job.builds().owned().stream()
            .filter(index -> index.build().awaitsTrial())
            .collect(Collectors.toMap(ManagedIndex::oid, index -> index));
    Map<Long, ManagedIndex> created = new LinkedHashMap<>();
    Map<Long, Set<Long>> needs = new LinkedHashMap<>();
    List<ManagedIndex> subjects = new ArrayList<>();
    for (int i = 0; i < drops.size(); i++) {
      BuiltIndex index = now.index(drops.get(i)).orElseThrow();
      List<ManagedIndex> needed =
          now.needs(drops.get(i)).stream()
              .map(need -> pending.get(need.oid()))
              .filter(Objects::nonNull)
              .toList();
      needed.forEach(each -> created.put(each.build().id(), each));
      if (UserIndexDropper.canBeHidden(index)) {
        needs.put(
            -1L - i, needed.stream().map(each -> each.build().id()).collect(Collectors.toSet()));
        subjects.add(UserIndexDropper.standIn(-1L - i, drops.get(i), index));
      }
    }
    if (subjects.isEmpty()) {
      return Map.of();
    }
    subjects.addAll(created.values());
    job.journal()
        .step(
            drops.get(0), "try", "time calls with and without " + Phrases.indexes(subjects.size()));
    Map<Long, String> objections;
    try (TrialSession session = new TrialSession(job)) {

      objections =
          new DropTrial(created.keySet(), needs.keySet(), maxSlowdown)
              .run(session.statements(subjects), needs);
    }
    created.forEach((id, index) -> conclude(index.build(), objections, needs));
    Map<PlannedDrop, String> refused = new LinkedHashMap<>();
    needs.keySet().stream()
        .filter(objections::containsKey)
        .forEach(id -> refused.put(drops.get((int) (-1 - id)), objections.get(id)));
    return refused;
  }

  /** One that no drop needs any more goes on waiting, and must pass the usual trial. */
  private void conclude(Build build, Map<Long, String> objections, Map<Long, Set<Long>> needs) {
    String objection = objections.get(build.id());
    if (objection != null) {
      job.builds().update(build, Json.object().put("trial", DropReason.REJECTED.toString()));
      job.dropper().drop(build, DropReason.REJECTED, objection);
    } else if (needs.entrySet().stream()
        .anyMatch(
            old -> old.getValue().contains(build.id()) && !objections.containsKey(old.getKey()))) {
      job.inOneTransaction(
          () -> {
            new HiddenIndexes(job.session()).show(build);
            job.builds()
                .update(build, Json.object().put("trial", IndexTrial.Finding.PROVED.toString()));
          });
      job.journal()
          .tell(
              build,
              IndexTrial.Finding.PROVED,
              "no call that could be timed is too slow with it in the place of the old indexes");
    }
  }
}
