package amaze.review;

import amaze.advisor.TuningProblem;
import amaze.catalog.Bytes;
import amaze.catalog.Table;
import amaze.index.Index;
import amaze.pipeline.IndexAdvice;
import amaze.pipeline.InputWorkload;
import amaze.pipeline.Pipeline;
import amaze.pipeline.PlannedWorkload;
import amaze.pipeline.Recommendation;
import amaze.plan.PlanEstimate;
import amaze.spi.AmazeException;
import amaze.spi.SqlState;
import amaze.sql.Token;
import amaze.sql.Tokens;
import amaze.workload.PlannedStatement;
import amaze.workload.Statement;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** The indexes that the search gives some statements, when there is room for all that help. */
final class Cures {
  /** A statement needs an index that leaves it this share of its time, or less. */
  private static final double MOST_LEFT = 0.25;

  /** As a share of a table. */
  private static final double FEW_ROWS = 0.02;

  /** So that no statement's saving is lost beside the upkeep of an index. */
  private static final long CALLS = 1_000_000;

  private static final Bytes ANY_SIZE = new Bytes(1L << 46);

  /**
   * The indexes for one statement, as rows of advice, and its cost with them.
   *
   * @param isNeeded whether they make all the difference, as opposed to only helping
   */
  record Cure(List<Index> used, List<ObjectNode> indexes, double cost, boolean isNeeded) {
    List<Table> tables() {
      return used.stream().map(Index::table).toList();
    }

    String fix() {
      boolean one = indexes.size() == 1;
      return (one ? "Add this index" : "Add these indexes")
          + " to the migration."
          + (indexes.stream().anyMatch(row -> row.path(HAZARDOUS).asBoolean())
              ? " No safe one helps, so the next review reports its hazard until you remove or accept that."
              : "");
    }
  }

  private static final String HAZARDOUS = "hazardous";

  private final Map<String, Cure> byText = new HashMap<>();

  /** Each statement has the values that it was planned with. A safe index comes first. */
  Cures(Pipeline pipeline, List<PlannedStatement> statements) {
    Predicate<Index> safe =
        index -> NewIndexes.hazards(pipeline.server().hazards(), index).isEmpty();
    if (search(pipeline, statements, safe, safe)) {
      search(
          pipeline,
          statements.stream().filter(each -> of(each).filter(Cure::isNeeded).isEmpty()).toList(),
          any -> true,
          safe);
    }
  }

  Optional<Cure> of(PlannedStatement statement) {
    return Optional.ofNullable(byText.get(statement.sql()));
  }

  /** Half a review must not pass for a whole one. */
  static AmazeException outOfTime() {
    return new AmazeException(
        SqlState.LIMIT_EXCEEDED,
        "the review has reached its time limit",
        "Raise time_limit, or review fewer statements.");
  }

  /** Says whether it has refused a candidate. */
  private boolean search(
      Pipeline pipeline,
      List<PlannedStatement> statements,
      Predicate<Index> allowed,
      Predicate<Index> safe) {
    if (statements.isEmpty()) {
      return false;
    }
    PlannedWorkload plans =
        pipeline.plan(InputWorkload.of(statements.stream().map(Cures::given).distinct().toList()));
    TuningProblem all =
        pipeline.candidates(
            pipeline.problem(plans.whatIf(), plans.sizes(), ANY_SIZE), Cures::holdsNoValue);
    TuningProblem problem =
        all.with(
            all.candidates().stream().filter(each -> allowed.test(each.index())).toList(), false);
    Recommendation answer = pipeline.advise(plans, problem, "any budget");
    if (answer.advice().cutShort()) {
      throw outOfTime();
    }
    List<IndexAdvice> rows =
        answer.rows().stream()
            .filter(
                row ->
                    answer.rows().stream()
                        .noneMatch(
                            other ->
                                other.index().covers(row.index())
                                    && !row.index().covers(other.index())))
            .toList();
    List<Index> chosen = rows.stream().map(IndexAdvice::index).toList();
    Map<Index, ObjectNode> json = new HashMap<>();
    for (PlannedStatement statement : plans.workload().planned()) {
      PlanEstimate plan = plans.whatIf().estimate(statement, chosen);
      List<IndexAdvice> used = rows.stream().filter(row -> plan.uses(row.index())).toList();
      if (!used.isEmpty()) {
        for (IndexAdvice row : used) {
          json.computeIfAbsent(
              row.index(), index -> json(row, plans).put(HAZARDOUS, !safe.test(index)));
        }
        byText.put(
            statement.statement().text(),
            new Cure(
                used.stream().map(IndexAdvice::index).toList(),
                used.stream().map(row -> json.get(row.index())).toList(),
                plan.builtCost(),
                isNeeded(plan, statement.today())));
      }
    }
    return problem.candidates().size() < all.candidates().size();
  }

  /** Its share of these few statements' time would read as a share of production's. */
  private static ObjectNode json(IndexAdvice advice, PlannedWorkload plans) {
    ObjectNode row = advice.json(plans).without("saving_pct");
    return row.put(
        "reason",
        ("A review has found a statement that needs it. " + row.path("hazard").asText("")).strip());
  }

  /** An index that is only a narrower copy of its table is no cure for a scan. */
  private static boolean isNeeded(PlanEstimate plan, PlanEstimate today) {
    return plan.ratio() <= MOST_LEFT
        && (plan.builtCost() <= MOST_LEFT * today.cost()
            || plan.used().entrySet().stream()
                .allMatch(
                    scan -> scan.getValue() <= FEW_ROWS * scan.getKey().table().storage().rows()));
  }

  /** With its values, and nothing that was measured. */
  static Statement given(PlannedStatement planned) {
    return new Statement(
        planned.sql(),
        planned.actor().role(),
        CALLS,
        Optional.empty(),
        Optional.of(planned.actor().searchPath()),
        List.of());
  }

  /** The values here are a test's, or stand-ins. */
  private static boolean holdsNoValue(Index index) {
    return Tokens.of(index.predicate().orElse("")).list().stream().noneMatch(Token::isLiteral);
  }
}
