package amaze.workload;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * An entry that is planned once for each of its schemas. The counters give each one's calls, and
 * the estimated execution cost of its plan then gives its part of the time.
 */
final class DividedEntry {
  private static final String TOO_FEW_CALLS =
      "its entry stands for several schemas, and has too few calls to tell which ones ran it";

  private final Statement statement;
  private final Map<Placement.Part, StatementPlanner.Attempt> attempts = new LinkedHashMap<>();
  private final Map<String, Double> unplanned = new LinkedHashMap<>();

  DividedEntry(Statement statement) {
    this.statement = statement;
  }

  void plan(Placement.Part part, Function<Statement, StatementPlanner.Attempt> planning) {
    if (part.share() * (double) statement.calls() <= 0.5) {
      skip(part, TOO_FEW_CALLS);
    } else {
      attempts.put(
          part, planning.apply(statement.portion(part.text(), part.share(), part.share())));
    }
  }

  void skip(Placement.Part part, String why) {
    unplanned.merge(why, part.share(), Double::sum);
  }

  /** How many parts have been planned. */
  int size() {
    return attempts.size();
  }

  List<SkippedStatement> skipped() {
    List<SkippedStatement> skipped = new ArrayList<>();
    unplanned.forEach(
        (why, share) ->
            skipped.add(
                new SkippedStatement(
                    statement.portion(statement.text(), share, share), why, true)));
    return skipped;
  }

  List<StatementPlanner.Attempt> timed() {
    double share = attempts.keySet().stream().mapToDouble(Placement.Part::share).sum();
    double predicted =
        attempts.entrySet().stream()
            .mapToDouble(
                each -> each.getKey().share() * each.getValue().result().today().callMilliseconds())
            .sum();
    List<StatementPlanner.Attempt> all = new ArrayList<>();
    attempts.forEach(
        (part, attempt) -> {
          PlannedStatement result = attempt.result();
          double ofTime = share * part.share() * result.today().callMilliseconds() / predicted;
          Statement timed = statement.portion(part.text(), part.share(), ofTime);
          double milliseconds =
              timed.measured().map(Statement.Measured::milliseconds).orElse(result.milliseconds());
          all.add(
              new StatementPlanner.Attempt(
                  result.with(timed, result.writes(), milliseconds),
                  attempt.plan(),
                  attempt.asSelect()));
        });
    return all;
  }
}
