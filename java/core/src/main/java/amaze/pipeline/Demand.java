package amaze.pipeline;

import amaze.advisor.Advisor;
import amaze.advisor.TuningProblem;
import amaze.catalog.Bytes;
import amaze.index.Index;
import amaze.search.ConfigurationSearch;
import amaze.text.Json;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;

/**
 * What one database could do with a part of a budget that it shares with others.
 *
 * @param fixed what it takes whatever it gets
 * @param choices of each of these lists, one use can be had beside those of the others
 */
public record Demand(Bytes fixed, List<List<Use>> choices) {
  /**
   * A set of indexes.
   *
   * @param saving milliseconds for each second of the workload, or for all of it if it has no
   *     period
   */
  public record Use(long bytes, int indexes, double saving) {}

  /** The best sets of new indexes for all budgets up to the problem's. */
  public static List<Use> ofSearch(TuningProblem problem, CandidateScope scope) {
    ConfigurationSearch search = new ConfigurationSearch(problem, List.of(), Set.of());
    List<Index> best = search.best();
    Advisor.Advice advice = new Advisor.Advice(best, List.of(), false, search.offers());
    return FamilyAdvice.of(problem, advice, scope)
        .map(families -> ofCopies(families.rows(), problem))
        .orElseGet(
            () ->
                advice.curve().stream()
                    .map(
                        point ->
                            new Use(
                                point.reserved().value(),
                                point.indexes().size(),
                                saving(point.milliseconds(), problem)))
                    .toList());
  }

  /** So that a database whose figures cover a longer time does not seem busier. */
  public static double saving(double milliseconds, TuningProblem problem) {
    Duration period = problem.workload().period().orElse(Duration.ofSeconds(1));
    return 1000 * milliseconds / (double) Math.max(1, period.toMillis());
  }

  /** The search knows only whole families, of which a budget may hold some members. */
  private static List<Use> ofCopies(List<IndexAdvice> rows, TuningProblem problem) {
    List<Use> singles = new ArrayList<>();
    for (IndexAdvice row : rows) {
      long bytes = row.copy().orElseThrow().size().atMost().value();
      singles.add(
          new Use(bytes, 1, saving(row.saving() * problem.workload().milliseconds(), problem)));
    }
    singles.sort(
        Comparator.comparingDouble(use -> -use.saving() / (double) Math.max(1, use.bytes())));
    List<Use> uses = new ArrayList<>();
    Use sum = new Use(0, 0, 0);
    for (Use single : singles) {
      sum =
          new Use(sum.bytes() + single.bytes(), sum.indexes() + 1, sum.saving() + single.saving());
      uses.add(sum);
    }
    return uses;
  }

  public ObjectNode json() {
    ObjectNode json = Json.object().put("fixed", fixed.value());
    ArrayNode all = json.putArray("choices");
    for (List<Use> choice : choices) {
      ArrayNode uses = all.addArray();
      choice.forEach(use -> uses.addArray().add(use.bytes()).add(use.indexes()).add(use.saving()));
    }
    return json;
  }

  public static Demand of(JsonNode json) {
    return new Demand(
        new Bytes(json.path("fixed").asLong()),
        json.path("choices")
            .valueStream()
            .map(
                choice ->
                    choice
                        .valueStream()
                        .map(
                            use ->
                                new Use(
                                    use.path(0).asLong(),
                                    use.path(1).asInt(),
                                    use.path(2).asDouble()))
                        .toList())
            .toList());
  }
}
