package amaze.candidate;

import amaze.index.Index;
import amaze.index.Key;
import amaze.plan.ScanPredicate;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The keys of an ORDER BY that has an expression among several, with their directions and the place
 * of their NULLs.
 *
 * <pre>
 * WHERE t = ? ORDER BY coalesce(a, b), id DESC  ->  (coalesce(a, b), id DESC), (t, coalesce(a, b), id DESC)
 * </pre>
 */
final class ExpressionOrderRule implements CandidateRule {
  @Override
  public Stream<Index> propose(TableAccessContext context) {
    return context
        .predicates()
        .filter(
            predicate ->
                predicate.place() == ScanPredicate.Place.ORDER && predicate.operator().isEmpty())
        .collect(
            Collectors.groupingBy(
                predicate -> List.of(predicate.alias(), predicate.group()),
                LinkedHashMap::new,
                Collectors.toList()))
        .values()
        .stream()
        .flatMap(
            order -> {
              List<Key> keys =
                  order.stream()
                      .map(ScanPredicate::key)
                      .takeWhile(
                          key ->
                              context
                                  .server()
                                  .catalog()
                                  .isSortable(context.evidence().type(context.table(), key)))
                      .toList();
              return keys.size() > 1 && keys.stream().anyMatch(key -> key.column().isEmpty())
                  ? context.aloneAndAfterEqualities(order.get(0), SortOrder.leadingAscending(keys))
                  : Stream.of();
            });
  }
}
