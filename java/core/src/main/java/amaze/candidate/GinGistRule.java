package amaze.candidate;

import amaze.catalog.OperatorClass;
import amaze.index.Index;
import amaze.index.Key;
import amaze.plan.ScanPredicate;
import amaze.whatif.simulated.PredicateSelectivity;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * GIN or GiST, for an operator that no B-tree has. The catalog says which operator class serves it,
 * so those of extensions count as well.
 *
 * <pre>
 * WHERE payload @&gt; ?      ->  USING gin (payload jsonb_path_ops)
 * ORDER BY spot &lt;-&gt; ?     ->  USING gist (spot)
 * </pre>
 */
final class GinGistRule implements CandidateRule {
  @Override
  public Stream<Index> propose(TableAccessContext context) {
    return context
        .predicates()
        .filter(ScanPredicate::needsOperatorClass)
        .flatMap(
            predicate ->
                classFor(context, predicate).stream()
                    .map(
                        found ->
                            Index.using(
                                found.method(),
                                predicate.table(),
                                predicate.key().with(found.option()))));
  }

  static Optional<OperatorClass> classFor(TableAccessContext context, ScanPredicate predicate) {
    return context.evidence().operatorClasses(predicate.table(), predicate.key()).stream()
        .filter(each -> each.operators().contains(predicate.operator()))
        .findFirst();
  }

  /** The keys of the patterns that pg_trgm would serve, were it installed. */
  static Stream<Key> wantingTrigrams(TableAccessContext context) {
    return context
        .predicates()
        .filter(
            predicate ->
                predicate.operator().matches("~~?\\*?") && classFor(context, predicate).isEmpty())
        .filter(
            predicate ->
                !predicate.isLike()
                    || PredicateSelectivity.realValues(context.statement(), predicate).isEmpty()
                    || !PredicateSelectivity.mayBeAnchored(context.statement(), predicate))
        .map(ScanPredicate::key)
        .filter(
            key -> context.evidence().type(context.table(), key).matches("text|character varying"));
  }
}
