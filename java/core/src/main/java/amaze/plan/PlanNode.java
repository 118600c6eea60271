package amaze.plan;

import amaze.sql.Tokens;
import amaze.text.Json;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** One node of EXPLAIN's JSON. Schemas, outputs and qualified names need VERBOSE. */
public record PlanNode(JsonNode json) {
  public static final String FETCHED = "Fetched Rows";

  public static final List<String> CONDITIONS =
      List.of(
          "Filter",
          "Index Cond",
          "Recheck Cond",
          "Hash Cond",
          "Merge Cond",
          "Join Filter",
          "TID Cond");

  private static final Pattern HASHED = Pattern.compile("hashed (SubPlan \\w+)");

  public String type() {
    return json.path("Node Type").asText();
  }

  public boolean is(String... types) {
    return Arrays.asList(types).contains(type());
  }

  public double cost() {
    return json.path("Total Cost").asDouble();
  }

  public double startupCost() {
    return json.path("Startup Cost").asDouble();
  }

  /** Or the empty text, for a node that reads no relation. */
  public String alias() {
    return json.path("Alias").asText();
  }

  /** What an index gives before any filter, in a scan that amaze's own model has made. */
  public OptionalDouble fetchedRows() {
    return json.has(FETCHED)
        ? OptionalDouble.of(json.get(FETCHED).asDouble())
        : OptionalDouble.empty();
  }

  public double rows() {
    return json.path("Plan Rows").asDouble();
  }

  public Optional<String> text(String field) {
    return Optional.ofNullable(json.path(field).textValue());
  }

  /** A field that lists expressions, such as Output or Sort Key. */
  public List<Tokens> expressions(String field) {
    return Json.texts(json.path(field)).stream().map(Tokens::of).toList();
  }

  public List<Tokens> conditions() {
    return CONDITIONS.stream().flatMap(field -> text(field).stream()).map(Tokens::of).toList();
  }

  /** Whether its filter starts with the constant false. */
  public boolean rejectsEveryRow() {
    return text("One-Time Filter")
        .or(() -> text("Filter"))
        .filter(filter -> filter.equals("false") || filter.startsWith("(false AND "))
        .isPresent();
  }

  /** Whether it reads a table, as opposed to writing one or working on other nodes' rows. */
  public boolean scansTable() {
    return json.has("Relation Name") && !is("ModifyTable");
  }

  public List<PlanNode> children() {
    return json.path("Plans").valueStream().map(PlanNode::new).toList();
  }

  /** Itself and every node below it. */
  public List<PlanNode> withDescendants() {
    return Stream.concat(
            Stream.of(this), children().stream().flatMap(child -> child.withDescendants().stream()))
        .toList();
  }

  /** How many times its cost counts a child's. A subplan that is hashed runs once. */
  public double runsOf(PlanNode child) {
    if (child.isCalled()) {
      return Math.max(
          1,
          Math.floor(
              (cost() - input().map(PlanNode::cost).orElse(0.0)) / Math.max(0.01, child.cost())));
    }
    return loopsOver(child) && !child.is("Materialize", "Memoize")
        ? input().map(PlanNode::rows).orElse(1.0)
        : 1;
  }

  /** Whether it is a nested loop, and this child its inner side. */
  public boolean loopsOver(PlanNode child) {
    return is("Nested Loop") && child.role().equals("Inner");
  }

  /** What it is to its parent, such as Inner or InitPlan. */
  public String role() {
    return json.path("Parent Relationship").asText();
  }

  /** Whether it is a subplan that an expression calls, as opposed to one that runs first. */
  public boolean isCalled() {
    return role().equals("SubPlan");
  }

  /** Whether its conditions look rows up in a subplan's hashed result. */
  public boolean hashes(PlanNode subplan) {
    String name = subplan.text("Subplan Name").orElse("");
    return CONDITIONS.stream()
        .flatMap(field -> text(field).stream())
        .flatMap(condition -> HASHED.matcher(condition).results())
        .anyMatch(found -> found.group(1).equals(name));
  }

  /** The children that feed it, as opposed to subplans that an expression calls. */
  public List<PlanNode> inputs() {
    return children().stream().filter(child -> !child.json.has("Subplan Name")).toList();
  }

  public List<PlanNode> subplans() {
    return children().stream().filter(child -> child.json.has("Subplan Name")).toList();
  }

  public Optional<PlanNode> input() {
    return inputs().stream().findFirst();
  }
}
