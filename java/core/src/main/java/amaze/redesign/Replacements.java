package amaze.redesign;

import amaze.candidate.Proposals;
import amaze.catalog.Column;
import amaze.index.Condition;
import amaze.index.Index;
import amaze.index.Key;
import amaze.pipeline.Pipeline;
import amaze.whatif.WhatIf;
import amaze.whatif.size.SizeModel;
import amaze.workload.PlannedStatement;
import amaze.workload.StatementText;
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
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * The indexes that could take the place of one, and be smaller or serve for two.
 *
 * <pre>
 * (a, b, c)               narrowed   (a, b)  or  (a)
 * (a, b) beside (a, c)    merged     (a, b, c)  or  (a, c, b)
 * (a, b, c)               reordered  (b, a), as the rules propose it for its statements
 * (a, done_at)            partial    (a) WHERE done_at IS NULL, likewise
 * </pre>
 */
final class Replacements {
  private static final int MOST_KEYS = 6;

  /** The proposals of so many of an index's statements are looked at. */
  private static final int MOST_STATEMENTS = 3;

  /** Of each kind, so many are tried. */
  private static final int MOST_REPLACEMENTS = 6;

  private final Pipeline pipeline;
  private final Subject subject;
  private final IndexSet set;
  private final WhatIf whatIf;
  private final Map<List<Object>, List<Index>> proposals = new HashMap<>();

  Replacements(Pipeline pipeline, Subject subject) {
    this.pipeline = pipeline;
    this.subject = subject;
    this.set = subject.set();
    this.whatIf = subject.plans().whatIf();
  }

  boolean isReplaceable(TableIndex index) {
    return subject.rules().canHide()
        && !pipeline.deadline().isNear()
        && subject.rules().reason(index).isEmpty()
        && index.table() == index.rootTable()
        && index.size().value() >= 2 * RedesignPolicy.FEWEST_BYTES
        && index.definition().filter(Replacements::isSimple).isPresent();
  }

  /** The merged ones first, and then the smallest. One that was to be dropped needs no build. */
  List<TableIndex> of(TableIndex index) {
    Index definition = index.definition().orElseThrow();
    SizeModel sizes = whatIf.sizes();
    Map<Index, Long> freed = new LinkedHashMap<>();
    long own = sizes.guess(definition).value();
    Consumer<Index> offer = other -> freed.put(other, own - sizes.guess(other).value());
    narrowed(definition).forEach(offer);
    List<PlannedStatement> users = set.users(index);
    proposals
        .computeIfAbsent(List.of(index, users), any -> proposed(definition, users))
        .forEach(offer);
    freed
        .values()
        .removeIf(bytes -> (double) bytes < RedesignPolicy.WORTH_A_REBUILD / 2 * (double) own);
    Set<Index> merges = new LinkedHashSet<>();
    set.on(index.rootTable()).stream()
        .filter(other -> !other.equals(index) && isReplaceable(other))
        .forEach(
            other -> merged(definition, other.definition().orElseThrow()).ifPresent(merges::add));
    Stream<Index> smaller =
        freed.keySet().stream()
            .sorted(Comparator.comparing(other -> -freed.getOrDefault(other, 0L)));
    return Stream.concat(merges.stream().limit(MOST_REPLACEMENTS), smaller.limit(MOST_REPLACEMENTS))
        .distinct()
        .filter(other -> pipeline.scope().blocklist().against(other).isEmpty())
        .map(this::builtOrNew)
        .filter(other -> !set.has(other))
        .toList();
  }

  private TableIndex builtOrNew(Index index) {
    return subject.inventory().on(index.table().oid()).stream()
        .filter(
            built ->
                built.isValid()
                    && built.table() == built.rootTable()
                    && built.definition().equals(Optional.of(index)))
        .max(Comparator.comparing(set::has))
        .orElseGet(() -> set.propose(index));
  }

  static Set<Index> narrowed(Index index) {
    Set<Index> found = new LinkedHashSet<>();
    for (int keys = 1; keys <= index.keys().size(); keys++) {
      found.add(
          new Index(
              index.table(),
              index.method(),
              index.keys().subList(0, keys),
              List.of(),
              index.predicate()));
    }
    found.remove(index);
    return found;
  }

  /** It covers the first, and holds the columns of the second too. */
  static Optional<Index> merged(Index first, Index second) {
    List<Key> keys = new ArrayList<>(first.keys());
    second.keys().stream()
        .filter(key -> first.keys().stream().noneMatch(key::searchesLike))
        .forEach(keys::add);
    List<Column> included =
        Stream.concat(first.included().stream(), second.included().stream())
            .distinct()
            .filter(
                column -> keys.stream().noneMatch(key -> key.column().equals(Optional.of(column))))
            .toList();
    return Optional.of(new Index(first.table(), first.method(), keys, included, first.predicate()))
        .filter(any -> first.predicate().equals(second.predicate()) && keys.size() <= MOST_KEYS)
        .filter(any -> !Collections.disjoint(first.keys(), second.keys()))
        .filter(index -> !index.equals(first) && !index.equals(second));
  }

  /** Those that hold no other columns than the index, apart from those of their predicate. */
  private List<Index> proposed(Index index, List<PlannedStatement> users) {
    return users.stream()
        .limit(MOST_STATEMENTS)
        .flatMap(user -> Proposals.of(pipeline.server(), whatIf, user, index.table()).stream())
        .distinct()
        .filter(
            other ->
                isSimple(other)
                    && !other.equals(index)
                    && index.columns().containsAll(other.columns()))
        .filter(
            other ->
                other.conditions().orElseThrow().stream()
                    .allMatch(each -> holdsForAllCalls(each, users)))
        .toList();
  }

  /** A B-tree on columns, with at most a predicate that runs no function. */
  static boolean isSimple(Index index) {
    return index.isBtree()
        && index.conditions().isPresent()
        && index.keys().stream()
            .allMatch(key -> key.column().isPresent() && key.options().isEmpty());
  }

  /** A recorded statement does not show its values, and a rare call may have another. */
  private static boolean holdsForAllCalls(Condition condition, List<PlannedStatement> users) {
    return !condition.hasValue()
        || users.stream().allMatch(user -> StatementText.isGiven(user.statement()));
  }
}
