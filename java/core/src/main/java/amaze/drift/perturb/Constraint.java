package amaze.drift.perturb;

import java.util.Locale;

/** What may change in a statement: Table I of the TRAP paper (Zhou et al.). Joins never do. */
public enum Constraint {
  /** The constants of its filters. */
  VALUE_ONLY,
  /** Also its columns, for others that it names. */
  COLUMN_CONSISTENT,
  /** Also operators, conjunctions and aggregates. It may gain any column of its tables. */
  SHARED_TABLE;

  /** As in "value only". */
  public String label() {
    return name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }

  boolean allows(Slot.Type type) {
    return switch (type) {
      case VALUE -> true;
      case COLUMN -> this != VALUE_ONLY;
      case OPERATOR, CONJUNCTION, AGGREGATOR -> this == SHARED_TABLE;
    };
  }
}
