package amaze.candidate;

import amaze.catalog.Column;
import amaze.index.Index;
import amaze.whatif.model.Evidence;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A B-tree in byte order, which serves LIKE 'abc%' under any collation. Where the pattern was
 * erased and pg_trgm is there and has room, a trigram index is the safer choice, because it serves
 * every pattern.
 *
 * <pre>WHERE code LIKE ?  ->  (code text_pattern_ops)</pre>
 */
final class ForPrefixes implements IndexKind {
  /** What a trigram index takes from the budget for each byte of text. */
  private static final double TRIGRAM_BYTES = 6;

  private static final int USUAL_WIDTH = 20;

  private static final Map<String, String> CLASSES =
      Map.of(
          "text",
          "text_pattern_ops",
          "character varying",
          "text_pattern_ops",
          "bpchar",
          "bpchar_pattern_ops");

  @Override
  public String name() {
    return "prefix pattern";
  }

  @Override
  public Stream<Index> propose(Opening opening) {
    return opening
        .searches()
        .filter(search -> search.isLike() && Evidence.mayBeAnchored(opening.statement(), search))
        .filter(
            search ->
                Evidence.realValues(opening.statement(), search).isPresent()
                    || Inverted.classFor(opening, search).isEmpty()
                    || !opening.hasRoomFor(
                        TRIGRAM_BYTES
                            * search.key().column().map(Column::width).orElse(USUAL_WIDTH)))
        .flatMap(
            search ->
                Stream.ofNullable(
                        CLASSES.get(opening.evidence().type(search.table(), search.key())))
                    .flatMap(
                        name -> opening.aloneAndAfterEqualities(search, search.key().with(name))));
  }
}
