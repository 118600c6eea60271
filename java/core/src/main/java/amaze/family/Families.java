package amaze.family;

import amaze.advisor.Group;
import amaze.advisor.Limits;
import amaze.advisor.RankedIndex;
import amaze.advisor.TuningProblem;
import amaze.candidate.Candidate;
import amaze.catalog.Bytes;
import amaze.catalog.Table;
import amaze.index.Index;
import amaze.search.Additions;
import amaze.whatif.ConfigurationDelta;
import amaze.whatif.PlanTimes;
import amaze.whatif.size.IndexSize;
import amaze.whatif.size.SizeModel;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Lets the search treat a family of tables as one, and then turns its answer into indexes.
 *
 * <pre>
 * planned                       built
 * t7.orders (customer_id)   ->  t7.orders, t12.orders, t40.orders: the tenants that gain enough
 * events (account_id)       ->  events_11, events_12: the hot partition, and the next
 * </pre>
 */
public final class Families {
  /**
   * An index to build.
   *
   * @param ranked the planned index in its place. There is none for a partition that comes next
   * @param needs the others without which it should not be built
   * @param sharesSaving whether it helps only together with some of those
   */
  public record Member(
      IndexCopy copy,
      Optional<RankedIndex> ranked,
      double milliseconds,
      List<Index> needs,
      boolean sharesSaving) {}

  /** The copies of a group's indexes for one tenant, or for all. */
  private record Unit(
      Group group, List<IndexCopy> copies, double milliseconds, List<Index> needs) {}

  private static final String ALL = "";

  private final TuningProblem problem;
  private final SizeModel sizes;
  private final Predicate<Table> tables;
  private final Predicate<Index> allowed;
  private final TenantIndexes tenants;
  private final HotPartitions partitions;

  /**
   * @param tables those that may get indexes. A partition may if its table may
   * @param allowed whether nothing speaks against an index on its own table or partition
   */
  public Families(TuningProblem problem, Predicate<Table> tables, Predicate<Index> allowed) {
    this.tables = tables;
    this.problem = problem;
    this.sizes = problem.sizes();
    this.allowed = allowed;
    this.tenants =
        new TenantIndexes(problem, index -> tables.test(index.table()) && allowed.test(index));
    this.partitions = new HotPartitions(problem);
  }

  /** Makes each candidate take of the budget what all its copies would. */
  public void weigh() {
    for (Candidate candidate : problem.candidates()) {
      Index index = candidate.index();
      if (tenants.standsForOthers(index)) {
        sizes.takeFamily(
            index, atLeast(IndexCopy.size(tenants.of(index).values()), sizes.size(index)));
      } else if (index.table().storage().partitioned()) {
        partitions
            .choose(index, problem.whatIf().seen().bestEffect(index, PlanTimes.PREDICTED))
            .ifPresent(choice -> sizes.takeFamily(index, IndexCopy.size(choice.copies())));
      }
    }
  }

  /** Whether an answer has anything to gain from {@link #members}. */
  public boolean matter() {
    return problem.candidates().stream().map(Candidate::index).anyMatch(sizes::standsForOthers)
        || !new NextPartitions(problem, partitions).after(List.of()).isEmpty();
  }

  /**
   * Indexes for which the budget has no room in all their tenants, though it may have in the
   * busiest ones.
   */
  public List<RankedIndex> beyondBudget(List<Index> chosen) {
    Bytes room = problem.limits().budget().minus(problem.reserved(chosen));
    List<Index> offered =
        problem.candidates().stream()
            .map(Candidate::index)
            .filter(
                index -> tenants.standsForOthers(index) && problem.reserved(index).exceeds(room))
            .filter(index -> !chosen.contains(index) && chosen.stream().noneMatch(index::overlaps))
            .toList();
    return Additions.to(chosen, offered, problem.within(problem.reserved(offered)));
  }

  /** Within the limits, in the order of the groups, and for each with the largest saving first. */
  public List<Member> members(List<Group> groups, List<Index> chosen) {
    List<Unit> units = new ArrayList<>();
    Map<Index, Map<String, List<IndexCopy>>> offered = new HashMap<>();
    groups.forEach(group -> units.addAll(units(group, offered)));
    List<Allocation.Offer<Index>> offers = new ArrayList<>();
    for (Unit unit : units) {
      Map<Index, Long> bytes = new HashMap<>();
      unit.copies().forEach(copy -> bytes.put(copy.index(), copy.size().atMost().value()));
      offers.add(
          new Allocation.Offer<>(
              bytes,
              unit.milliseconds(),
              new LinkedHashSet<>(unit.needs()),
              chosen.containsAll(unit.group().indexes())));
    }
    Limits limits = problem.limits();
    Map<Index, Member> members = new LinkedHashMap<>();
    for (int position : Allocation.of(offers, limits.budget().value(), limits.maxIndexes())) {
      add(units.get(position), members);
    }
    List<IndexCopy> copies = new ArrayList<>(members.values().stream().map(Member::copy).toList());
    for (IndexCopy next : new NextPartitions(problem, partitions).after(List.copyOf(copies))) {
      Bytes size = IndexCopy.size(copies).atMost().plus(next.size().atMost());
      if (tables.test(next.planned().table())
          && allowed.test(next.index())
          && copies.size() < limits.maxIndexes()
          && !size.exceeds(limits.budget())
          && copies.stream()
              .noneMatch(
                  copy ->
                      copy.index().covers(next.index()) || copy.index().covers(next.planned()))) {
        copies.add(next);
        members.put(next.index(), new Member(next, Optional.empty(), 0, List.of(), false));
      }
    }
    return List.copyOf(members.values());
  }

  /** An index of a shared table may be in the units of many tenants, and saves for each. */
  private static void add(Unit unit, Map<Index, Member> members) {
    List<RankedIndex> ranked = unit.group().members();
    for (IndexCopy copy : unit.copies()) {
      double saved = unit.milliseconds() * copy.part() / ranked.size();
      Member earlier = members.get(copy.index());
      List<Index> needs =
          Stream.concat(
                  unit.group().needs().isEmpty() ? Stream.of() : unit.needs().stream(),
                  unit.copies().stream()
                      .filter(other -> !other.planned().equals(copy.planned()))
                      .map(IndexCopy::index))
              .toList();
      members.put(
          copy.index(),
          new Member(
              copy,
              ranked.stream().filter(each -> each.index().equals(copy.planned())).findFirst(),
              saved + (earlier == null ? 0 : earlier.milliseconds()),
              earlier == null ? needs : earlier.needs(),
              ranked.size() > 1));
    }
  }

  /**
   * @param offered by planned index and schema, the copies in the units of earlier groups
   */
  private List<Unit> units(Group group, Map<Index, Map<String, List<IndexCopy>>> offered) {
    Map<Index, List<IndexCopy>> shared = new LinkedHashMap<>();
    double kept = 1;
    for (RankedIndex ranked : group.members()) {
      Index index = ranked.index();
      if (!tenants.standsForOthers(index)) {
        Optional<HotPartitions.Choice> hot =
            sizes.standsForOthers(index)
                ? partitions.choose(index, ranked.effect())
                : Optional.empty();
        kept = Math.min(kept, hot.map(HotPartitions.Choice::kept).orElse(1.0));
        shared.put(
            index,
            hot.map(HotPartitions.Choice::copies)
                .orElse(List.of(IndexCopy.itself(index, sizes.size(index)))));
      }
    }
    if (kept == 0
        || !shared.values().stream()
            .flatMap(List::stream)
            .filter(IndexCopy::isOnPartition)
            .map(IndexCopy::index)
            .allMatch(allowed)) {
      return List.of();
    }
    ConfigurationDelta effect =
        new ConfigurationDelta(
            group.members().stream().flatMap(each -> each.effect().changes().stream()).toList(),
            group.members().stream().mapToDouble(each -> each.effect().maintenance()).sum());
    List<Index> copied = group.indexes().stream().filter(tenants::standsForOthers).toList();
    List<Unit> units = new ArrayList<>();
    for (String schema : copied.isEmpty() ? Set.of(ALL) : tenants.of(copied.get(0)).keySet()) {
      List<IndexCopy> own =
          copied.stream()
              .flatMap(index -> Stream.ofNullable(tenants.of(index).get(schema)))
              .toList();
      double saved =
          copied.isEmpty()
              ? kept * (group.saving() + effect.maintenance()) - effect.maintenance()
              : own.size() < copied.size() ? 0 : tenants.saving(schema, effect, copied.get(0), own);
      List<IndexCopy> copies =
          Stream.concat(own.stream(), shared.values().stream().flatMap(List::stream)).toList();
      Optional<List<Index>> needs = needs(group, effect, schema, offered);
      if (saved > 0 && needs.isPresent()) {
        units.add(new Unit(group, copies, saved, needs.get()));
        own.forEach(
            copy ->
                offered
                    .computeIfAbsent(copy.planned(), any -> new LinkedHashMap<>())
                    .put(schema, List.of(copy)));
        shared.forEach((index, its) -> offered.put(index, Map.of(ALL, its)));
      }
    }
    units.sort(Comparator.comparingDouble(unit -> -unit.milliseconds()));
    return units;
  }

  /**
   * The earlier indexes that its plans use. None if this tenant cannot get one that it must have.
   */
  private Optional<List<Index>> needs(
      Group group,
      ConfigurationDelta effect,
      String schema,
      Map<Index, Map<String, List<IndexCopy>>> offered) {
    Set<Index> used = new LinkedHashSet<>(group.needs());
    effect.changes().stream()
        .map(change -> change.after().used().keySet())
        .filter(indexes -> !Collections.disjoint(indexes, group.indexes()))
        .forEach(used::addAll);
    group.indexes().forEach(used::remove);
    List<Index> needs = new ArrayList<>();
    for (Index index : used) {
      Map<String, List<IndexCopy>> bySchema = offered.getOrDefault(index, Map.of());
      List<IndexCopy> copies =
          schema.equals(ALL) && group.needs().contains(index)
              ? bySchema.values().stream().flatMap(List::stream).toList()
              : bySchema.getOrDefault(schema, bySchema.getOrDefault(ALL, List.of()));
      if (copies.isEmpty() && group.needs().contains(index) && !tenants.has(schema, index)) {
        return Optional.empty();
      }
      copies.forEach(copy -> needs.add(copy.index()));
    }
    return Optional.of(needs);
  }

  private static IndexSize atLeast(IndexSize size, IndexSize least) {
    return least.atMost().exceeds(size.atMost()) ? least : size;
  }
}
