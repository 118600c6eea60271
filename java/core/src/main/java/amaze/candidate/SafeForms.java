package amaze.candidate;

import amaze.catalog.Bytes;
import amaze.catalog.Column;
import amaze.catalog.Table;
import amaze.index.Condition;
import amaze.index.Index;
import amaze.index.Key;
import amaze.index.hazard.Hazard;
import amaze.plan.ColumnUse;
import amaze.plan.TableAccess;
import amaze.spi.AmazeException;
import amaze.spi.Deadline;
import amaze.whatif.WhatIf;
import amaze.workload.DatabaseContext;
import amaze.workload.PlannedStatement;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * For a B-tree whose entries could be too large, the forms without that hazard. Where one of them
 * serves as well, it takes the B-tree's place. Nothing here depends on the budget.
 *
 * <pre>
 * (url)            ->  USING hash (url)
 * (owner, title)   ->  (owner)
 * (state, placed)  ->  (placed) WHERE state &lt;&gt; 'done'
 * </pre>
 */
public final class SafeForms {
  /** The share of each statement's gain that a form must keep, to serve as well. */
  private static final double AS_WELL = 0.9;

  /** A form that is this many times larger leaves the B-tree to the budgets that it exceeds. */
  private static final double MOST_GROWTH = 3;

  private final DatabaseContext server;
  private final WhatIf whatIf;
  private final Map<Index, List<Index>> replacements = new LinkedHashMap<>();
  private final Set<Index> needless = new HashSet<>();

  public SafeForms(DatabaseContext server, WhatIf whatIf) {
    this.server = server;
    this.whatIf = whatIf;
  }

  /** The candidates, and those of their safe forms that some plan would use. */
  public List<Candidate> addTo(List<Candidate> candidates, Deadline deadline) {
    Map<Index, Candidate> all = new LinkedHashMap<>();
    candidates.forEach(candidate -> all.put(candidate.index(), candidate));
    for (Candidate candidate : candidates) {
      Index index = candidate.index();
      if (deadline.passed() || !index.isBtree()) {
        continue;
      }
      try {
        for (Index form : usefulForms(index)) {
          all.putIfAbsent(form, new Candidate("i" + (all.size() + 1), form, "safe form"));
        }
      } catch (AmazeException failure) {
        failure.throwIfFatal();
      }
    }
    shareReplacements(deadline);
    return List.copyOf(all.values());
  }

  /** Without those that a safe form among them replaces. */
  public List<Candidate> prefer(List<Candidate> candidates, Function<Index, Bytes> size) {
    Set<Index> offered = candidates.stream().map(Candidate::index).collect(Collectors.toSet());
    return candidates.stream()
        .filter(each -> !needless.contains(each.index()))
        .filter(
            each ->
                replacements.getOrDefault(each.index(), List.of()).stream()
                    .filter(offered::contains)
                    .allMatch(
                        form ->
                            size.apply(form).exceeds(size.apply(each.index()).times(MOST_GROWTH))))
        .toList();
  }

  /** Or else the hazard of a replaced index would come back in an index on a part of its keys. */
  private void shareReplacements(Deadline deadline) {
    Map<Index, List<Index>> own = new LinkedHashMap<>(replacements);
    for (Index index : own.keySet()) {
      if (deadline.passed()) {
        return;
      }
      Stream<Index> forms =
          own.entrySet().stream()
              .filter(wider -> wider.getKey().table().equals(index.table()))
              .filter(wider -> wider.getKey().keys().containsAll(index.keys()))
              .flatMap(wider -> wider.getValue().stream());
      try {
        replacements.put(index, servingAsWell(index, forms.distinct().toList()));
      } catch (AmazeException failure) {
        failure.throwIfFatal();
      }
    }
  }

  private List<Index> servingAsWell(Index index, List<Index> forms) {
    List<PlannedStatement> users = users(index);
    return forms.stream()
        .filter(
            form ->
                users.stream().allMatch(user -> gain(user, form) >= AS_WELL * gain(user, index)))
        .toList();
  }

  private List<PlannedStatement> users(Index index) {
    return whatIf.affectedBy(index).stream()
        .filter(
            each -> whatIf.workload().isSmall() || whatIf.seen().indexesOf(each).contains(index))
        .toList();
  }

  private List<Index> usefulForms(Index index) {
    Set<Hazard.Cause> hazards = kinds(index);
    if (!hazards.remove(Hazard.Cause.ENTRY_SIZE)) {
      return List.of();
    }
    List<Key> oversized = server.hazards().assess(index).oversized();
    List<PlannedStatement> users = users(index);
    // An index-only scan is not worth a write that fails.
    if (oversized.stream().allMatch(key -> isOnlyRead(index, key, users))) {
      needless.add(index);
    }
    List<Index> useful = new ArrayList<>();
    for (Index form : forms(index, oversized, users).toList()) {
      if (!server.existingIndexes().cover(form)
          && hazards.containsAll(kinds(form))
          && users.stream().anyMatch(user -> whatIf.estimate(user, List.of(form)).uses(form))) {
        useful.add(form);
      }
    }
    if (users.stream().anyMatch(user -> gain(user, index) > 0)) {
      replacements.put(index, servingAsWell(index, useful));
    }
    return useful;
  }

  private Set<Hazard.Cause> kinds(Index index) {
    return server.hazards().unapproved(index).stream()
        .map(Hazard::kind)
        .collect(Collectors.toCollection(HashSet::new));
  }

  private double gain(PlannedStatement statement, Index index) {
    return statement.milliseconds(statement.today())
        - statement.milliseconds(whatIf.estimate(statement, List.of(index)));
  }

  private static boolean isOnlyRead(Index index, Key key, List<PlannedStatement> users) {
    return key.column().isPresent()
        && !key.equals(index.keys().get(0))
        && key.options().isEmpty()
        && accesses(index.table(), users)
            .flatMap(access -> access.uses().stream())
            .noneMatch(
                use ->
                    use.column().equals(key.column().get())
                        && use.kind() != ColumnUse.Purpose.OTHER);
  }

  private static Stream<TableAccess> accesses(Table table, List<PlannedStatement> users) {
    return users.stream()
        .flatMap(user -> user.accesses().stream())
        .filter(access -> access.table().equals(table));
  }

  private Stream<Index> forms(Index index, List<Key> oversized, List<PlannedStatement> users) {
    Table table = index.table();
    List<Key> rest = index.keys().stream().filter(key -> !oversized.contains(key)).toList();
    List<Column> included =
        index.included().stream().filter(column -> !oversized.contains(Key.of(column))).toList();
    Stream<Index> shorter =
        Stream.of(rest)
            .filter(keys -> !keys.isEmpty())
            .map(
                keys ->
                    new Index(
                        table,
                        Index.BTREE,
                        Index.btree(table, keys).keys(),
                        included,
                        index.predicate()));
    Stream<Index> hashes =
        oversized.stream()
            .filter(key -> index.keys().contains(key) && key.options().isEmpty())
            .flatMap(key -> new HashForm(server, whatIf.selectivity()).of(index, key).stream());
    return Stream.of(shorter, hashes, withPredicate(index, oversized, rest, users).stream())
        .flatMap(forms -> forms);
  }

  /** With no other key, any small column will do, and best one that the statements sort by. */
  private Optional<Index> withPredicate(
      Index index, List<Key> oversized, List<Key> rest, List<PlannedStatement> users) {
    Table table = index.table();
    List<Condition> predicate = new ArrayList<>(index.conditions().orElse(List.of()));
    List<Condition> rare =
        oversized.stream()
            .flatMap(key -> key.column().stream())
            .flatMap(
                column ->
                    server.distribution(table, column).stream()
                        .filter(found -> found.distinct() > 1)
                        .flatMap(
                            found -> PartialIndexRule.withoutCommonValues(column, found).stream()))
            .toList();
    Set<Column> restricted = predicate.stream().map(Condition::column).collect(Collectors.toSet());
    rare.stream()
        .filter(condition -> !restricted.contains(condition.column()))
        .forEach(predicate::add);
    List<Key> keys =
        rest.isEmpty()
            ? KeyBuilders.of(
                Stream.concat(
                        accesses(table, users)
                            .flatMap(
                                access ->
                                    access
                                        .columns(ColumnUse.Purpose.SORT, ColumnUse.Purpose.RANGE)
                                        .stream()),
                        table.columns().stream())
                    .filter(column -> column.length() > 0 && column.sortable())
                    .limit(1)
                    .toList())
            : rest;
    return rare.isEmpty() || keys.isEmpty()
        ? Optional.empty()
        : Optional.of(Index.btree(table, keys).where(predicate));
  }
}
