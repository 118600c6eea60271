package amaze.history.statements;

import amaze.text.Json;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;

/**
 * What some calls of one statement add up to.
 *
 * @param squares the sum of the squares of their times
 * @param blocks the pages that they have touched, which the machine's load does not change
 */
public record ExecutionStats(
    double calls, double milliseconds, double squares, double rows, double blocks) {
  public static final ExecutionStats NONE = new ExecutionStats(0, 0, 0, 0, 0);

  /** No call takes less, and a time of 0 has no logarithm. */
  private static final double SHORTEST_MILLISECONDS = 0.001;

  /** From an entry of a {@link StatStatementsSnapshot}. */
  public static ExecutionStats ofEntry(JsonNode entry) {
    return new ExecutionStats(
        entry.path("calls").asDouble(),
        entry.path("total_ms").asDouble(),
        entry.path("squares").asDouble(),
        entry.path("rows").asDouble(),
        entry.path("blocks").asDouble());
  }

  /** From an array of the totals, in the order of the components. */
  public static ExecutionStats ofStored(JsonNode array) {
    return new ExecutionStats(
        array.path(0).asDouble(),
        array.path(1).asDouble(),
        array.path(2).asDouble(),
        array.path(3).asDouble(),
        array.path(4).asDouble());
  }

  ArrayNode stored() {
    return Json.array()
        .add((long) calls)
        .add((float) milliseconds)
        .add((float) squares)
        .add((long) rows)
        .add((long) blocks);
  }

  public ExecutionStats plus(ExecutionStats other) {
    return new ExecutionStats(
        calls + other.calls,
        milliseconds + other.milliseconds,
        squares + other.squares,
        rows + other.rows,
        blocks + other.blocks);
  }

  /** The same calls, had each taken this many times as long. */
  public ExecutionStats slowedBy(double factor) {
    return new ExecutionStats(
        calls, milliseconds * factor, squares * factor * factor, rows, blocks);
  }

  public double millisecondsPerCall() {
    return Math.max(SHORTEST_MILLISECONDS, milliseconds / calls);
  }

  public double rowsPerCall() {
    return rows / calls;
  }

  public double blocksPerCall() {
    return blocks / calls;
  }

  /**
   * The variance of the logarithm of the mean time. A few calls can agree by chance, so two more
   * are imagined that scatter as widely as their mean.
   */
  public double uncertainty() {
    double mean = millisecondsPerCall();
    double scatter = Math.max(0, squares / (mean * mean) - calls);
    return (scatter + 2) / (calls + 1) / calls;
  }

  /** Whether the calls touched about as many pages as those others, as they do with one plan. */
  public boolean worksLike(ExecutionStats other) {
    double least = Math.min(blocksPerCall(), other.blocksPerCall());
    return Math.abs(blocksPerCall() - other.blocksPerCall()) <= 0.1 * least + 0.5;
  }
}
