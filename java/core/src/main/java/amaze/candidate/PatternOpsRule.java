package amaze.candidate;

import amaze.index.Index;
import amaze.plan.ScanPredicate;
import amaze.whatif.simulated.PredicateSelectivity;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A B-tree in byte order, which serves LIKE 'abc%' under any collation. Where the pattern was
 * normalised and pg_trgm is there and has room, a trigram index is the safer choice, because it
 * serves every pattern.
 *
 * <pre>WHERE code LIKE ?  ->  (code text_pattern_ops)</pre>
 */
final class PatternOpsRule implements CandidateRule {

  private static final Map<String, String> CLASSES =
      Map.of(
          "text",
          "text_pattern_ops",
          "character varying",
          "text_pattern_ops",
          "bpchar",
          "bpchar_pattern_ops");

  @Override
  public Stream<Index> propose(TableAccessContext context) {
    return forPrefixes(context, predicate -> GinGistRule.classFor(context, predicate).isEmpty());
  }

  @Override
  public Stream<Index> fallbackIndexes(TableAccessContext context) {
    return forPrefixes(context, predicate -> true);
  }

  /** An unknown pattern is taken for a prefix only where that may be guessed. */
  private static Stream<Index> forPrefixes(
      TableAccessContext context, Predicate<ScanPredicate> mayGuess) {
    return context
        .predicates()
        .filter(
            predicate ->
                predicate.isLike()
                    && PredicateSelectivity.mayBeAnchored(context.statement(), predicate))
        .filter(
            predicate ->
                PredicateSelectivity.realValues(context.statement(), predicate).isPresent()
                    || (mayGuess.test(predicate) && isWorthGuessing(context, predicate)))
        .flatMap(
            predicate ->
                Stream.ofNullable(
                        CLASSES.get(context.evidence().type(predicate.table(), predicate.key())))
                    .flatMap(
                        name ->
                            context.aloneAndAfterEqualities(
                                predicate, predicate.key().with(name))));
  }

  private static boolean isWorthGuessing(TableAccessContext context, ScanPredicate predicate) {

    // People search prose for a word anywhere in it, and names and codes by how they start.
    String role = context.evidence().role(predicate.table(), predicate.key());
    return context
            .server()
            .probe()
            .share(role, predicate.table(), predicate.key().sql() + " LIKE '% _% _% _%'")
            .orElse(0.0)
        < 0.5;
  }
}
