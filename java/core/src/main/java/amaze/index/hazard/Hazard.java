package amaze.index.hazard;

import static java.util.stream.Collectors.joining;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * A way in which an index can change what succeeds, or what a query returns.
 *
 * @param columns the names of the columns that it arises from
 * @param expression the key that it arises from, unless the columns' types alone cause it
 * @param description whole sentences, with the constraint that would remove it if there is one
 */
public record Hazard(
    Cause kind, List<String> columns, Optional<String> expression, String description) {
  /** The unit in which a DBA approves hazards for a whole database. */
  public enum Cause {
    ENTRY_SIZE,
    FAILING_EXPRESSION,
    USER_FUNCTION,
    TYPE_CHANGE;

    public static Optional<Cause> named(String name) {
      return Arrays.stream(values()).filter(kind -> kind.toString().equals(name)).findFirst();
    }

    /** As the history, the messages and the option "approve" spell it. */
    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  public static String describe(List<Hazard> hazards) {
    return hazards.stream().map(Hazard::toString).collect(joining(" "));
  }

  /** The same hazard on another table that has the same constraints. Both are given as SQL. */
  public Hazard on(String table, String other) {
    String alter = "ALTER TABLE ";
    return new Hazard(kind, columns, expression, description.replace(alter + table, alter + other));
  }

  /** As amaze.builds stores them. */
  public static List<String> kinds(List<Hazard> hazards) {
    return hazards.stream().map(each -> each.kind().toString()).distinct().toList();
  }

  @Override
  public String toString() {
    return "Hazard " + kind + ": " + description;
  }
}
