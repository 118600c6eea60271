package amaze.candidate;

import amaze.catalog.Column;
import amaze.index.Index;
import amaze.index.Key;
import amaze.plan.TableAccess;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A rule that combines the columns of one table access into the keys of plain B-trees. R1 to R3 and
 * K1 are from Figure 3 of the AMAZe paper.
 */
interface CombinationRule extends CandidateRule {
  /** Keys may repeat a column or be too long: they are trimmed. */
  Stream<List<Key>> keys(TableAccess access);

  @Override
  default Stream<Index> propose(TableAccessContext context) {
    return context
        .accesses()
        .flatMap(this::keys)
        .map(keys -> trimmed(keys, context.width()))
        .filter(keys -> !keys.isEmpty())
        .map(keys -> Index.btree(context.table(), keys));
  }

  static List<Key> trimmed(List<Key> keys, IndexWidthLimit width) {
    Set<String> seen = new HashSet<>();
    return keys.stream()
        .takeWhile(key -> key.column().map(Column::sortable).orElse(true))
        .filter(key -> seen.add(key.sql()))
        .limit(width.keys())
        .toList();
  }
}
