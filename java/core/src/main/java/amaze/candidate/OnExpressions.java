package amaze.candidate;

import amaze.index.Index;
import amaze.plan.Search;
import java.util.stream.Stream;

/**
 * A B-tree on what a statement computes from a row.
 *
 * <pre>WHERE t = ? AND lower(email) = ?  ->  (lower(email)), (t, lower(email))</pre>
 */
final class OnExpressions implements IndexKind {
  @Override
  public String name() {
    return "expression";
  }

  @Override
  public Stream<Index> propose(Opening opening) {
    return opening
        .searches()
        .filter(
            search -> search.key().column().isEmpty() && (search.isEquality() || search.isRange()))
        // A function that is a test by itself has the value that is searched for inside it.
        .filter(
            search -> search.place() == Search.Place.ORDER || !search.operator().matches("|NOT"))
        .filter(
            search ->
                opening
                    .server()
                    .catalog()
                    .isSortable(opening.evidence().type(search.table(), search.key())))
        .flatMap(search -> opening.aloneAndAfterEqualities(search, search.key()));
  }
}
