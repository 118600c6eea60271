package amaze.workload;

import amaze.catalog.Column;
import amaze.catalog.Table;
import amaze.index.Index;
import amaze.index.Key;
import amaze.plan.ScanPredicate;
import java.util.List;
import java.util.Optional;

/** A value that amaze has assumed for a normalised constant, and that advice can depend on. */
public record ValueAssumption(Table table, Column column, Assumed kind) {
  /** What was assumed. */
  public enum Assumed {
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
   * Whether this index has the assumed value in its definition, or in its first index condition.
   * That need not be on its first key: the planner may read a whole index for a later one.
   */
  public boolean decides(Index index, List<ScanPredicate> predicates) {
    if (kind == Assumed.CONSTANT) {
      return index.table().equals(table)
          && index.keys().stream().anyMatch(key -> key.column().isEmpty())
          && index.dependencies().contains(column);
    }
    Key first =
        index.keys().stream()
            .filter(
                key ->
                    key.column().equals(Optional.of(column))
                        || predicates.stream()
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
  public String caveat(Evidence evidence) {
    return switch (kind) {
      case RARE_VALUE ->
          evidence.calls() > 1
              ? "The real values are not recorded: the saving is an average over rare and common values of "
                  + column
                  + "."
              : "The real values are not recorded: this assumes a rare value of " + column + ".";
      case RANGE ->
          "The real values are not recorded: this assumes a range of "
              + column
              + " that leaves out most rows.";
      case CONSTANT ->
          "The constant in its expression was inferred from the data, because the statement's own is not recorded: check that they are the same.";
    };
  }
}
