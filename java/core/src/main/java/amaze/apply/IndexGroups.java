package amaze.apply;

import amaze.text.Json;
import java.util.ArrayList;
import java.util.List;

/**
 * Indexes that help only together. A group is built whole or not at all, so that the workload is no
 * slower wherever an apply stops. Until it is whole, its builds have the mark awaits_group.
 */
final class IndexGroups {
  static final String INCOMPLETE = "it helps only together with an index that was not built";

  private IndexGroups() {}

  /**
   * Splits rows of a run, in their order. A group reaches to the last row that any member needs.
   *
   * @param advised whether the rows are advice, of which 0.3.0 stored only each one's saving
   */
  static List<List<RunRow>> of(List<RunRow> rows, boolean advised) {
    List<String> names = rows.stream().map(RunRow::name).toList();
    List<List<RunRow>> groups = new ArrayList<>();
    int start = 0;
    int end = 0;
    double saving = 0;
    for (int i = 0; i < rows.size(); i++) {
      for (String name : rows.get(i).needs()) {
        end = Math.max(end, names.indexOf(name));
      }
      saving += advised ? rows.get(i).savingPercent().orElse(0.0) : 0;
      if ((i >= end && saving >= 0) || i == rows.size() - 1) {
        groups.add(rows.subList(start, i + 1));
        start = i + 1;
        saving = 0;
      }
    }
    return groups;
  }

  static void markWhole(DdlJob job) {
    unfinished(job)
        .forEach(build -> job.builds().update(build, Json.object().put("awaits_group", false)));
  }

  static void takeBack(DdlJob job) {
    unfinished(job).forEach(build -> job.dropper().drop(build, DropReason.TAKEN_BACK, INCOMPLETE));
  }

  private static List<Build> unfinished(DdlJob job) {
    return job.builds().present().stream()
        .filter(build -> build.isLive() && build.awaitsGroup())
        .toList();
  }
}
