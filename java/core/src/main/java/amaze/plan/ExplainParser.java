package amaze.plan;

import amaze.plan.PlanNode.Relationship;
import amaze.plan.PlanNode.Strategy;
import amaze.spi.AmazeException;
import amaze.spi.SqlState;
import amaze.sql.SqlText;
import amaze.sql.Tokens;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadFeature;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/** Reads EXPLAIN's JSON as a stream. An instance holds the fields of one node. */
final class ExplainParser {
  private static final JsonFactory JSON =
      JsonFactory.builder().enable(StreamReadFeature.USE_FAST_DOUBLE_PARSER).build();
  private static final Map<String, Clause> CLAUSES =
      Arrays.stream(Clause.values()).collect(Collectors.toMap(Clause::label, clause -> clause));

  private final Map<String, String> texts = new HashMap<>();
  private final Map<String, Double> numbers = new HashMap<>();
  private final Map<Clause, List<SqlText>> clauses = new EnumMap<>(Clause.class);
  private final List<PlanNode> children = new ArrayList<>();

  private ExplainParser() {}

  /** A rule can turn one statement into several plans, or into none. */
  static List<PlanNode> roots(String text) {
    List<PlanNode> roots = new ArrayList<>();
    try (JsonParser json = JSON.createParser(text)) {
      while (json.nextToken() != null) {
        if (json.isExpectedStartObjectToken() && "Plan".equals(json.currentName())) {
          roots.add(new ExplainParser().read(json));
        }
      }
    } catch (IOException tooLarge) {
      throw new AmazeException(
          SqlState.LIMIT_EXCEEDED,
          "the server's answer is too large or too deeply nested to read",
          null);
    }
    return roots;
  }

  private PlanNode read(JsonParser json) throws IOException {
    for (String field = json.nextFieldName(); field != null; field = json.nextFieldName()) {
      JsonToken value = json.nextToken();
      Clause clause = CLAUSES.get(field);
      if (clause != null) {
        readClause(clause, json);
      } else if (field.equals("Plans")) {
        while (json.nextToken() == JsonToken.START_OBJECT) {
          children.add(new ExplainParser().read(json));
        }
      } else if (value.isNumeric()) {
        numbers.put(field, json.getDoubleValue());
      } else if (value.isScalarValue()) {
        texts.put(field, json.getText());
      } else {
        json.skipChildren();
      }
    }
    return CustomScans.translate(text("Custom Plan Provider"), node());
  }

  private void readClause(Clause clause, JsonParser json) throws IOException {
    List<SqlText> expressions = new ArrayList<>();
    if (json.isExpectedStartArrayToken()) {
      while (json.nextToken() == JsonToken.VALUE_STRING) {
        expressions.add(new SqlText(json.getText()));
      }
    } else if (clause == Clause.CACHE_KEY) {
      Tokens.of(json.getText()).split(",").forEach(key -> expressions.add(new SqlText(key.text())));
    } else {
      expressions.add(new SqlText(json.getText()));
    }
    if (!expressions.isEmpty()) {
      clauses.put(clause, Collections.unmodifiableList(expressions));
    }
  }

  private PlanNode node() {
    return new PlanNode(
        new PlanNode.Operator(
            Labels.TYPES.of(text("Node Type")),
            text("Node Type"),
            Labels.JOINS.of(text("Join Type")),
            text("Inner Unique").equals("true"),
            Labels.STRATEGIES.of(text("Strategy")),
            text("Parallel Aware").equals("true"),
            text("Scan Direction").equals("Backward"),
            text("Operation")),
        new PlanNode.Source(
            text("Schema"),
            text("Relation Name"),
            text("Alias"),
            text("Index Name"),
            text("CTE Name"),
            text("Function Name")),
        Labels.RELATIONSHIPS.of(text("Parent Relationship")),
        text("Subplan Name"),
        new PlanNode.Estimate(
            number("Startup Cost"),
            number("Total Cost"),
            number("Plan Rows"),
            (int) number("Plan Width"),
            (int) number("Workers Planned"),
            OptionalDouble.empty()),
        numbers.containsKey("Actual Loops") ? Optional.of(actual()) : Optional.empty(),
        Collections.unmodifiableMap(clauses),
        List.copyOf(children));
  }

  private PlanNode.Actual actual() {
    return new PlanNode.Actual(
        number("Actual Rows"),
        number("Actual Loops"),
        number("Actual Startup Time"),
        number("Actual Total Time"),
        number("Rows Removed by Filter"),
        number("Rows Removed by Join Filter"),
        number("Rows Removed by Index Recheck"));
  }

  private String text(String field) {
    return texts.getOrDefault(field, "");
  }

  private double number(String field) {
    return numbers.getOrDefault(field, 0.0);
  }

  /** Finds the constant for a label: SEQ_SCAN for "Seq Scan", and SET_OP for "SetOp". */
  private record Labels<E extends Enum<E>>(E absent, E unknown, Map<String, E> seen) {
    static final Labels<NodeType> TYPES = new Labels<>(NodeType.OTHER, NodeType.OTHER);
    static final Labels<JoinType> JOINS = new Labels<>(JoinType.NONE, JoinType.OTHER);
    static final Labels<Strategy> STRATEGIES = new Labels<>(Strategy.NONE, Strategy.OTHER);
    static final Labels<Relationship> RELATIONSHIPS =
        new Labels<>(Relationship.NONE, Relationship.OTHER);

    Labels(E absent, E unknown) {
      this(absent, unknown, new ConcurrentHashMap<>());
    }

    E of(String label) {
      return label.isEmpty() ? absent : seen.computeIfAbsent(label, this::find);
    }

    private E find(String label) {
      return Arrays.stream(unknown.getDeclaringClass().getEnumConstants())
          .filter(each -> each.name().replace("_", "").equalsIgnoreCase(label.replace(" ", "")))
          .findFirst()
          .orElse(unknown);
    }
  }
}
