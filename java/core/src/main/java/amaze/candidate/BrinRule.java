package amaze.candidate;

import amaze.index.Index;
import amaze.index.Key;
import amaze.plan.ColumnUse;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * BRIN, which takes next to no room, on a column whose values follow the order of the rows. It is
 * only ever a fallback index.
 *
 * <pre>WHERE logged_at BETWEEN ? AND ?  ->  USING brin (logged_at)</pre>
 */
final class BrinRule implements CandidateRule {
  private static final double IN_ORDER = 0.95;

  /** A range is 128 pages, and a table of only a few leaves nothing to pass over. */
  private static final int FEWEST_PAGES = 4 * 128;

  private static final Pattern TYPES =
      Pattern.compile(
          "smallint|integer|bigint|numeric|real|double precision|date|timestamp.*|uuid|text|character varying");

  @Override
  public Stream<Index> propose(TableAccessContext context) {
    return Stream.of();
  }

  @Override
  public Stream<Index> fallbackIndexes(TableAccessContext context) {
    return context
        .accesses()
        .filter(any -> context.table().storage().pages() >= FEWEST_PAGES)
        .flatMap(
            access ->
                access
                    .columns(
                        ColumnUse.Purpose.RANGE, ColumnUse.Purpose.EQUALITY, ColumnUse.Purpose.JOIN)
                    .stream())
        .filter(
            column ->
                TYPES.matcher(column.type()).matches()
                    && !(column.unbounded() && context.table().storage().toasted()))
        .filter(
            column ->
                context
                    .distribution(column)
                    .filter(found -> Math.abs(found.correlation()) >= IN_ORDER)
                    .isPresent())
        .filter(
            column -> context.server().sampledStatistics().liesInRanges(context.table(), column))
        .map(column -> Index.using("brin", context.table(), Key.of(column)));
  }
}
