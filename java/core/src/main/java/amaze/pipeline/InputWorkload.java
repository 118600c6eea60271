package amaze.pipeline;

import amaze.workload.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * The statements that a run is about, before any is planned.
 *
 * @param age how long pg_stat_statements has been counting, if it is the source
 * @param period the time in which the calls were made, if that is known
 * @param hintIfEmpty what to do if none of them reads or writes a table
 */
public record InputWorkload(
    List<Statement> statements,
    Optional<Duration> age,
    Optional<Duration> period,
    Optional<String> hintIfEmpty) {
  public InputWorkload(
      List<Statement> statements, Optional<Duration> age, Optional<String> hintIfEmpty) {
    this(statements, age, age, hintIfEmpty);
  }

  public static InputWorkload of(List<Statement> statements) {
    return new InputWorkload(statements, Optional.empty(), Optional.empty());
  }
}
