package amaze.workload;

import java.util.Optional;

/**
 * One real call of a statement. It stays in memory: nothing may store or show its text.
 *
 * @param sql with its values. Any that is unknown is left as a parameter or a variable
 * @param weight in proportion to the calls that it stands for
 * @param milliseconds 0 where they are unknown, or were measured under other indexes
 * @param generic whether it ran with a generic plan, so that its sql hides bound values from the
 *     planner
 * @param confidential whether the caller could not have seen its values
 * @param asGeneric its sql for a generic plan, if it has bound values and ran with a custom plan
 */
public record Call(
    Evidence.Source source,
    String sql,
    Optional<String> searchPath,
    double weight,
    double milliseconds,
    double rows,
    Optional<Double> blocks,
    boolean generic,
    boolean confidential,
    Optional<String> asGeneric) {
  /** One of which only the text is known, and perhaps the time. */
  public static Call of(Evidence.Source source, String sql, double milliseconds) {
    return new Call(
        source,
        sql,
        Optional.empty(),
        1,
        milliseconds,
        0,
        Optional.empty(),
        false,
        false,
        Optional.empty());
  }

  @Override
  public String toString() {
    return "a call from " + source;
  }
}
