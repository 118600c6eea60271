package amaze.apply;

import amaze.spi.AmazeException;
import amaze.text.Phrases;
import amaze.workload.DatabaseContext;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Takes a redesign back: the old indexes return first, and the new ones go when none is missing.
 */
public final class RedesignReverter {
  private final DdlJob job;
  private final long runId;
  private final UserIndexDropper dropper;

  public RedesignReverter(DdlJob job, long runId) {
    this.job = job;
    this.runId = runId;
    this.dropper = new UserIndexDropper(job);
  }

  /** All of its indexes, or those of some names. */
  public void run(Optional<List<String>> chosen) {
    List<Drop> drops = job.drops().ofRun(runId);
    List<Build> builds =
        job.builds().all().stream().filter(build -> build.runId() == runId).toList();
    Set<String> names = new HashSet<>();
    drops.forEach(drop -> names.add(drop.planned().name()));
    builds.forEach(build -> names.add(build.name()));
    for (String name : chosen.orElse(List.of())) {
      if (!names.contains(name)) {
        throw AmazeException.invalid(
            "amaze has built or dropped no index " + Phrases.quoted(name) + " for run " + runId,
            "See amaze.builds and amaze.drops.");
      }
    }
    chosen.ifPresent(names::retainAll);
    List<Drop> away =
        drops.stream()
            .filter(drop -> drop.isAway() && names.contains(drop.planned().name()))
            .toList();
    List<Build> built =
        builds.stream()
            .filter(build -> names.contains(build.name()))
            .filter(
                build ->
                    build.isLive()
                        || (build.has(DropReason.HANDED_OVER)
                            && build.detail().equals(RedesignApplier.STANDS_IN)))
            .toList();
    Stream.concat(
            away.stream().map(drop -> drop.planned().table()), built.stream().map(Build::table))
        .distinct()
        .forEach(job::requireOwner);
    String why = "amaze_revert was called for run " + runId;
    away.stream()
        .filter(drop -> drop.is(Drop.State.HIDDEN))
        .forEach(drop -> dropper.show(drop, Drop.State.RESTORED, why));
    rebuild(away.stream().filter(drop -> drop.isAway() && drop.planned().wasValid()).toList());
    built.forEach(build -> drop(build, why));
  }

  /** In the reverse order of their drops, so those that statements read come first. */
  private void rebuild(List<Drop> drops) {
    DatabaseContext server = DatabaseContext.of(job.session());
    List<Drop> halfDropped = drops.stream().filter(drop -> drop.is(Drop.State.DROPPING)).toList();
    if (!halfDropped.isEmpty() && !job.isDryRun()) {
      DropPreconditions now = new DropPreconditions(job, server, List.of(), false);
      halfDropped.forEach(
          drop -> now.index(drop.planned()).ifPresent(index -> dropper.drop(drop, index)));
    }
    for (int i = drops.size() - 1; i >= 0; i--) {
      if (job.isDryRun() || !drops.get(i).is(Drop.State.DROPPING)) {
        new IndexRestorer(job).restore(drops.get(i), server);
      }
    }
  }

  private void drop(Build build, String why) {
    Optional<PlannedDrop> missing =
        job.drops().in(Drop.State.values()).stream()
            .filter(Drop::isAway)
            .map(Drop::planned)
            .filter(PlannedDrop::wasValid)
            .filter(
                drop ->
                    drop.needs().stream()
                        .anyMatch(
                            need ->
                                need.table().equals(build.table())
                                    && need.name().equals(build.name())))
            .findFirst();
    if (missing.isPresent()) {
      job.journal()
          .tell(
              build,
              Journal.SKIPPED,
              "it stands in for "
                  + missing.get().name()
                  + ", which run "
                  + missing.get().runId()
                  + " has taken away");
    } else if (job.builds().find(build).isPresent()) {
      job.dropper().drop(build, DropReason.UNDONE, why);
    }
  }
}
