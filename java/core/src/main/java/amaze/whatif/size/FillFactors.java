package amaze.whatif.size;

import amaze.catalog.Table;
import amaze.index.CreateIndex;
import amaze.index.Index;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * The fillfactor with which each new index would be built. It is no part of an index's identity.
 *
 * <p>The default leaves room in each page for later entries, which a table that is never written
 * does not need. That holds for B-trees and GiST. A full hash index only gets more overflow pages,
 * and GIN and BRIN have no fillfactor.
 */
public final class FillFactors {
  public static final int FULL = 100;

  private final Map<Index, Optional<Integer>> stated = new HashMap<>();
  private Predicate<Table> neverWritten = table -> false;

  /** From now on the indexes of these tables have full pages. It must come before any size. */
  public void fillWhere(Predicate<Table> tables) {
    neverWritten = tables;
  }

  /** Takes the fillfactor of the caller's own statement. The first for an index stands. */
  public void takeFrom(CreateIndex statement) {
    stated.putIfAbsent(statement.index(), statement.fillFactor());
  }

  /** None for the default of its access method. */
  public Optional<Integer> of(Index index) {
    return stated.getOrDefault(index, Optional.of(FULL).filter(any -> isFilled(index)));
  }

  /** Whether amaze itself has chosen full pages for it. */
  public boolean isFilled(Index index) {
    return !stated.containsKey(index)
        && (index.isBtree() || index.method().equals("gist"))
        && neverWritten.test(index.table());
  }

  /** The statement that builds an index of amaze's own. */
  public CreateIndex statement(Index index) {
    CreateIndex plain = CreateIndex.of(index);
    return isFilled(index) ? plain.withFillFactor(FULL) : plain;
  }
}
