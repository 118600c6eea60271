package amaze.candidate;

import amaze.index.Index;
import amaze.plan.ScanPredicate;
import java.util.stream.Stream;

/**
 * A B-tree on what a statement computes from a row.
 *
 * <pre>WHERE t = ? AND lower(email) = ?  ->  (lower(email)), (t, lower(email))</pre>
 */
final class ExpressionIndexRule implements CandidateRule {
  @Override
  public Stream<Index> propose(TableAccessContext context) {
    return context
        .predicates()
        .filter(
            predicate ->
                predicate.key().column().isEmpty()
                    && (predicate.isEquality() || predicate.isRange()))
        // A function that is a test by itself has the value that is searched for inside it.
        .filter(
            predicate ->
                predicate.place() == ScanPredicate.Place.ORDER
                    || !predicate.operator().matches("|NOT"))
        .filter(
            predicate ->
                context
                    .server()
                    .catalog()
                    .isSortable(context.evidence().type(predicate.table(), predicate.key())))
        .flatMap(predicate -> context.aloneAndAfterEqualities(predicate, predicate.key()));
  }
}
