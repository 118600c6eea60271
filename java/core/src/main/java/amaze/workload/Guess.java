package amaze.workload;

import amaze.catalog.Column;
import amaze.catalog.Table;
import amaze.index.Index;
import java.util.Optional;

/** A value that amaze drew for a condition with no evidence of how many rows it really selects. */
public record Guess(Table table, Column column, Kind kind) {
  /** What was assumed. */
  public enum Kind {
    /** Most rows have one value, and the statement is taken to ask for another. */
    RARE_VALUE,
    RANGE
  }

  /** Whether this index is searched by the guessed value first. */
  public boolean decides(Index index) {
    return index.table().equals(table) && index.keys().get(0).column().equals(Optional.of(column));
  }

  public String assumption() {
    return kind == Kind.RARE_VALUE
        ? "a rare value of " + column
        : "a range of " + column + " that leaves out most rows";
  }
}
