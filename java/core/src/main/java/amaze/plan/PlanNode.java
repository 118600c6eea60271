package amaze.plan;

import amaze.sql.Tokens;
import amaze.text.Json;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** One node of EXPLAIN's JSON. Schemas, outputs and qualified names need VERBOSE. */
public record PlanNode(JsonNode json) {
  private static final List<String> CONDITIONS =
      List.of(
          "Filter",
          "Index Cond",
          "Recheck Cond",
          "Hash Cond",
          "Merge Cond",
          "Join Filter",
          "TID Cond");

  public String type() {
    return json.path("Node Type").asText();
  }

  public boolean is(String... types) {
    return Arrays.asList(types).contains(type());
  }

  public double cost() {
    return json.path("Total Cost").asDouble();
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
    String role = child.text("Parent Relationship").orElse("");
    if (role.equals("SubPlan")) {
      return Math.max(
          1,
          Math.floor(
              (cost() - input().map(PlanNode::cost).orElse(0.0)) / Math.max(0.01, child.cost())));
    }
    return is("Nested Loop") && role.equals("Inner") && !child.is("Materialize", "Memoize")
        ? input().map(PlanNode::rows).orElse(1.0)
        : 1;
  }

  /** The child that feeds it, as opposed to a subplan that an expression calls. */
  public Optional<PlanNode> input() {
    return children().stream().filter(child -> !child.json.has("Subplan Name")).findFirst();
  }
}
