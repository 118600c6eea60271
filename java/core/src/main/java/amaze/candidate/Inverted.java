package amaze.candidate;

import amaze.catalog.OperatorClass;
import amaze.index.Index;
import amaze.index.Key;
import amaze.plan.Search;
import amaze.whatif.model.Evidence;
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
final class Inverted implements IndexKind {
  @Override
  public String name() {
    return "operator class";
  }

  @Override
  public Stream<Index> propose(Opening opening) {
    return opening
        .searches()
        .filter(Search::needsOperatorClass)
        .flatMap(
            search ->
                classFor(opening, search).stream()
                    .map(
                        found ->
                            Index.using(
                                found.method(),
                                search.table(),
                                search.key().with(found.option()))));
  }

  static Optional<OperatorClass> classFor(Opening opening, Search search) {
    return opening.evidence().operatorClasses(search.table(), search.key()).stream()
        .filter(each -> each.operators().contains(search.operator()))
        .findFirst();
  }

  /** The keys of the patterns that pg_trgm would serve, were it installed. */
  static Stream<Key> wantingTrigrams(Opening opening) {
    return opening
        .searches()
        .filter(
            search -> search.operator().matches("~~?\\*?") && classFor(opening, search).isEmpty())
        .filter(
            search ->
                !search.isLike()
                    || Evidence.realValues(opening.statement(), search).isEmpty()
                    || !Evidence.mayBeAnchored(opening.statement(), search))
        .map(Search::key)
        .filter(
            key -> opening.evidence().type(opening.table(), key).matches("text|character varying"));
  }
}
