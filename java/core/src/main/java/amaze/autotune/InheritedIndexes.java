package amaze.autotune;

import amaze.apply.Build;
import amaze.apply.DdlJob;
import amaze.apply.DropReason;
import amaze.apply.ManagedIndex;
import amaze.apply.Verdict;
import amaze.index.IndexNames;
import amaze.text.Json;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Judges the indexes that a partition has got because the one before it had them. The calls before
 * such a build ran on another partition and with the same index, so they show no gain, and any
 * slower write would count as harm. The first index of the series answers for them all.
 */
final class InheritedIndexes {
  private static final String NOT_COMPARED =
      "it continues the index of an earlier partition, so no call without it can be compared";

  private InheritedIndexes() {}

  static void judge(DdlJob job, List<ManagedIndex> inherited, Predicate<ManagedIndex> changeable) {
    for (ManagedIndex index : inherited) {
      Build build = index.build();
      Optional<Build> failed =
          job.builds().all().stream()
              .filter(
                  first ->
                      first.id() < build.id() && first.predictsSaving() && areAlike(first, build))
              .reduce((earlier, later) -> later)
              .filter(first -> first.has(DropReason.REVERTED, DropReason.REJECTED));
      if (failed.isPresent() && index.awaitsRows() && changeable.test(index)) {
        String why =
            "it continues " + failed.get().name() + ", which was " + failed.get().dropReason();
        job.dropper().drop(build, DropReason.TAKEN_BACK, why);
      } else if (build.has(Verdict.WAITING)) {
        job.builds().update(build, Json.object().put("verdict", Verdict.UNKNOWN.toString()));
        job.journal().tell(build, Verdict.UNKNOWN, NOT_COMPARED);
      }
    }
  }

  /** The indexes of partitions are named after their table. */
  private static boolean areAlike(Build one, Build other) {
    return IndexNames.stem(one.name()).equals(IndexNames.stem(other.name()))
        && definition(one).equals(definition(other));
  }

  private static String definition(Build build) {
    String on = " ON " + build.table();
    return build
        .ddl()
        .substring(build.ddl().indexOf(on) + on.length())
        .replace(" WITH (fillfactor = 100)", "");
  }
}
