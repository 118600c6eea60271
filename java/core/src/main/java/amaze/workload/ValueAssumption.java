package amaze.workload;

import amaze.catalog.Column;
import amaze.catalog.Table;
import amaze.index.Index;
import amaze.index.Key;
import amaze.plan.ScanPredicate;
import java.util.List;
import java.util.Optional;

/** Something that amaze has put in the place of an erased value, and that advice can hang on. */
public record ValueAssumption(Table table, Column column, Kind kind) {
  /** What was assumed. */
  public enum Kind {
    /** Most rows have one value, and the statement is taken to ask for another. */
    RARE_VALUE,
    RANGE,
    /** One inside an expression on the column. */
    CONSTANT
  }

  /** The share of rows that a range is taken to select, with both ends and with one. */
  public static double shareOfRange(boolean bounded) {
    return bounded ? 0.03 : 1.0 / 3;
  }

  /**
   * Whether this index is searched by the guessed value first, or has it in its definition. A key
   * that none of the statement's searches is about only goes along.
   */
  public boolean decides(Index index, List<ScanPredicate> searches) {
    if (kind == Kind.CONSTANT) {
      return index.table().equals(table)
          && index.keys().stream().anyMatch(key -> key.column().isEmpty())
          && index.dependencies().contains(column);
    }
    Key first =
        index.keys().stream()
            .filter(
                key ->
                    key.column().equals(Optional.of(column))
                        || searches.stream()
                            .anyMatch(
                                predicate ->
                                    predicate.table().equals(table)
                                        && predicate.key().sql().equals(key.sql())))
            .findFirst()
            .orElse(index.keys().get(0));
    return index.table().equals(table)
        && (first.column().equals(Optional.of(column))
            || index.conditions().orElse(List.of()).stream()
                .anyMatch(each -> each.hasValue() && each.column().equals(column)));
  }

  /** As a sentence of a reason. */
  public String caveat() {
    return switch (kind) {
      case RARE_VALUE ->
          "The real values are not recorded: this assumes a rare value of " + column + ".";
      case RANGE ->
          "The real values are not recorded: this assumes a range of "
              + column
              + " that leaves out most rows.";
      case CONSTANT ->
          "The constant in its expression was inferred from the data, because the statement's own is not recorded: check that they are the same.";
    };
  }
}
