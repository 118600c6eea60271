package amaze.plan;

import amaze.text.Json;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * A plan as the regression indicator sees it: its steps and their figures, with no condition and so
 * no value from a table.
 *
 * @param nodes parents before their children
 * @param earlyExitCost as {@link Plan#earlyExitCost}
 * @param rescanCost as {@link Plan#rescanCost}
 */
public record PlanFeatures(List<Node> nodes, double earlyExitCost, double rescanCost) {
  private static final MathContext DIGITS = new MathContext(4);

  /** What can be said of a step besides its type. A stored sketch holds their bits. */
  public enum Trait {
    INNER(1),
    SUBPLAN(2),
    SEMI_OR_ANTI(4),
    HASHED(8),
    FILTERS(16),
    NEW_INDEX(32),
    SEARCHES(64);

    private final int bit;

    Trait(int bit) {
      this.bit = bit;
    }

    public int bit() {
      return bit;
    }
  }

  /**
   * One step.
   *
   * @param traits the bits of its {@link Trait}s
   * @param tests how many conditions it checks
   * @param plannedRows the planner's, for one run
   * @param countedRows amaze's
   * @param pessimisticRuns its runs if the joins before it give more rows than counted
   * @param share how much of its output is asked for
   * @param work its own, without that of its children
   */
  public record Node(
      int depth,
      String type,
      int traits,
      int tests,
      float cost,
      float plannedRows,
      float countedRows,
      float runs,
      float pessimisticRuns,
      float share,
      float work,
      Source source,
      Causes causes) {
    public boolean has(Trait trait) {
      return (traits & trait.bit()) != 0;
    }
  }

  /**
   * What a scan reads.
   *
   * @param column the first that its index is searched by, or the empty text
   * @param scatter from 0, where that column follows the table's order, to 1
   * @param skew how many times as common its most common value is as the mean one
   */
  public record Source(
      String table,
      String column,
      float rows,
      float pages,
      float distinct,
      float scatter,
      float skew) {
    public static final Source NONE = new Source("", "", 0, 0, 0, 0, 0);
  }

  /**
   * What can make a scan slower than its plan shows. A plan that amaze 0.3.0 stored has none.
   *
   * @param readRows in one run, before its filter
   * @param unsampled its conditions that no sample can run
   * @param lossy whether its index is no B-tree
   * @param skipsKey whether it searches its index without the first key
   * @param orderCorrelation how closely a scan that ends early follows the table's order
   * @param filterCorrelation the most that a column of its filter follows that order
   * @param beforeMatch the share of the index that lies before the first row to pass the filter
   * @param beforeJoin the share of the table that lies before the first row that also joins
   */
  public record Causes(
      float readRows,
      int unsampled,
      boolean lossy,
      boolean skipsKey,
      float orderCorrelation,
      float filterCorrelation,
      float beforeMatch,
      float beforeJoin) {
    public static final Causes NONE = new Causes(0, 0, false, false, 0, 0, 0, 0);
  }

  public double cost() {
    return nodes.get(0).cost();
  }

  public double work() {
    return nodes.stream().mapToDouble(Node::work).sum();
  }

  /**
   * The stored form: each node is an array of its components, with a scan's source and causes last.
   */
  public ObjectNode json() {
    ObjectNode json =
        Json.object().put("early_exit", brief(earlyExitCost)).put("rescan", brief(rescanCost));
    ArrayNode all = json.putArray("nodes");
    for (Node node : nodes) {
      ArrayNode row =
          all.addArray().add(node.depth).add(node.type).add(node.traits).add(node.tests);
      add(row, node.cost, node.plannedRows, node.countedRows);
      add(row, node.runs, node.pessimisticRuns, node.share, node.work);
      Source source = node.source;
      if (!source.equals(Source.NONE)) {
        ArrayNode last = row.addArray().add(source.table).add(source.column);
        add(last, source.rows, source.pages, source.distinct, source.scatter, source.skew);
        Causes causes = node.causes;
        add(
            last,
            causes.readRows,
            (float) causes.unsampled,
            causes.lossy ? 1 : 0,
            causes.skipsKey ? 1 : 0);
        add(last, causes.orderCorrelation, causes.filterCorrelation);
        add(last, causes.beforeMatch, causes.beforeJoin);
      }
    }
    return json;
  }

  /** None unless its nodes form a tree. */
  public static Optional<PlanFeatures> read(JsonNode json) {
    List<Node> nodes = json.path("nodes").valueStream().map(PlanFeatures::node).toList();
    boolean tree =
        !nodes.isEmpty()
            && nodes.get(0).depth == 0
            && IntStream.range(1, nodes.size())
                .allMatch(
                    i ->
                        nodes.get(i).depth > 0 && nodes.get(i).depth <= nodes.get(i - 1).depth + 1);
    return Optional.of(
            new PlanFeatures(
                nodes, json.path("early_exit").asDouble(), json.path("rescan").asDouble()))
        .filter(any -> tree);
  }

  /** Counts multiply, and can leave the range of a float. */
  public static float figure(double number) {
    return number > 0 ? (float) Math.min(1e30, number) : 0;
  }

  private static Node node(JsonNode row) {
    JsonNode source = row.path(11);
    return new Node(
        row.path(0).asInt(),
        row.path(1).asText(),
        row.path(2).asInt(),
        Math.max(0, row.path(3).asInt()),
        at(row, 4),
        at(row, 5),
        at(row, 6),
        at(row, 7),
        at(row, 8),
        at(row, 9),
        at(row, 10),
        new Source(
            source.path(0).asText(),
            source.path(1).asText(),
            at(source, 2),
            at(source, 3),
            at(source, 4),
            at(source, 5),
            at(source, 6)),
        new Causes(
            at(source, 7),
            (int) at(source, 8),
            at(source, 9) > 0,
            at(source, 10) > 0,
            at(source, 11),
            at(source, 12),
            at(source, 13),
            at(source, 14)));
  }

  private static float at(JsonNode row, int place) {
    return figure(row.path(place).asDouble());
  }

  private static void add(ArrayNode row, float... numbers) {
    for (float number : numbers) {
      row.add(brief(number));
    }
  }

  private static BigDecimal brief(double number) {
    return new BigDecimal(figure(number), DIGITS).stripTrailingZeros();
  }
}
