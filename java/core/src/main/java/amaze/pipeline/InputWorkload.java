package amaze.pipeline;

import amaze.workload.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * The statements that a run is about, before any is planned.
 *
 * @param age how long pg_stat_statements has been counting, if it is the source
 * @param hintIfEmpty what to do if none of them reads or writes a table
 */
public record InputWorkload(
    List<Statement> statements, Optional<Duration> age, Optional<String> hintIfEmpty) {
  public static InputWorkload of(List<Statement> statements) {
    return new InputWorkload(statements, Optional.empty(), Optional.empty());
  }
}
