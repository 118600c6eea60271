package amaze.advisor;

import amaze.index.Index;
import amaze.whatif.BatchPlanner;
import amaze.whatif.WhatIf;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Neighbours in a ranking that together save time, although the first of them saves none by itself.
 * Most groups are one index.
 *
 * @param needs the indexes of earlier groups without which this one makes the workload slower
 */
public record Group(List<RankedIndex> members, List<Index> needs) {
  /**
   * The last group loses time if the ranking's last indexes never make up for what they cost.
   *
   * @param whole whether those join the groups before them instead, so that none is left out
   */
  public static List<Group> of(List<RankedIndex> ranked, WhatIf whatIf, boolean whole) {
    List<List<RankedIndex>> groups = whole ? splitWhole(ranked) : split(ranked);
    // Only a group whose plans use earlier indexes can need any, so no other is planned alone.
    Stream<List<RankedIndex>> dependent =
        groups.stream().filter(group -> !othersUsed(group).isEmpty());
    new BatchPlanner(whatIf).settle(dependent.map(Group::indexes).toList());
    return groups.stream().map(members -> new Group(members, needs(members, whatIf))).toList();
  }

  static List<List<RankedIndex>> split(List<RankedIndex> ranked) {
    List<List<RankedIndex>> groups = new ArrayList<>();
    int start = 0;
    double saving = 0;
    for (int i = 0; i < ranked.size(); i++) {
      saving += ranked.get(i).effect().net();
      if (saving > 0 || i == ranked.size() - 1) {
        groups.add(ranked.subList(start, i + 1));
        start = i + 1;
        saving = 0;
      }
    }
    return groups;
  }

  static List<List<RankedIndex>> splitWhole(List<RankedIndex> ranked) {
    List<List<RankedIndex>> groups = split(ranked);
    for (int last = groups.size() - 1; last > 0 && saving(groups.get(last)) < 0; last--) {
      int size = groups.remove(last).size() + groups.get(last - 1).size();
      groups.set(last - 1, ranked.subList(ranked.size() - size, ranked.size()));
    }
    return groups;
  }

  public List<Index> indexes() {
    return indexes(members);
  }

  /** The milliseconds that it saves on top of the groups before it. */
  public double saving() {
    return saving(members);
  }

  private static double saving(List<RankedIndex> members) {
    return members.stream().mapToDouble(member -> member.effect().net()).sum();
  }

  private static List<Index> indexes(List<RankedIndex> members) {
    return members.stream().map(RankedIndex::index).toList();
  }

  private static List<Index> needs(List<RankedIndex> members, WhatIf whatIf) {
    List<Index> others = othersUsed(members);
    return others.isEmpty() || whatIf.saving(indexes(members)) >= 0 ? List.of() : others;
  }

  private static List<Index> othersUsed(List<RankedIndex> members) {
    List<Index> own = indexes(members);
    return members.stream()
        .flatMap(member -> member.effect().changes().stream())
        .flatMap(change -> change.after().used().keySet().stream())
        .filter(index -> !own.contains(index))
        .distinct()
        .toList();
  }
}
