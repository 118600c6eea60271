package amaze.cli.mcp;

import amaze.spi.AmazeException;
import amaze.sql.StatementLabel;
import amaze.sql.ValueFilter;
import amaze.text.Json;
import amaze.text.Phrases;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Comparator;
import java.util.List;

/** What a call returns. Every text passes the filter here, and the whole fits a model's context. */
record Answer(ValueFilter filter) {
  private static final int USUAL_ROWS = 25;
  private static final int MOST_CHARACTERS = 40_000;
  private static final int MOST_MESSAGES = 12;
  private static final int MOST_ELEMENTS = 50;
  private static final int LONGEST_STATEMENT = 1_000;
  private static final int LONGEST_TEXT = 3_000;

  ObjectNode of(Tool tool, List<ObjectNode> rows, List<ObjectNode> messages, JsonNode arguments) {
    ObjectNode answer = Json.object();
    // A run's last message is its summary.
    boolean summed =
        !messages.isEmpty()
            && messages.get(messages.size() - 1).path("level").asText().equals("notice");
    List<ObjectNode> others = messages.subList(0, messages.size() - (summed ? 1 : 0));
    if (summed) {
      answer.put("summary", message(messages.get(messages.size() - 1)));
    }
    ArrayNode told = answer.putArray("messages");
    others.stream()
        .sorted(Comparator.comparing(each -> !each.path("level").asText().equals("warning")))
        .limit(MOST_MESSAGES)
        .forEach(each -> told.add(each.path("level").asText() + ": " + message(each)));
    if (others.size() > MOST_MESSAGES) {
      told.add("notice: " + (others.size() - MOST_MESSAGES) + " more messages are left out");
    }
    int room = MOST_CHARACTERS - answer.toString().length();
    int next = arguments.path("offset").asInt(0);
    ArrayNode shown = answer.put("total_rows", rows.size()).putArray("rows");
    for (; next < rows.size() && shown.size() < arguments.path("limit").asInt(USUAL_ROWS); next++) {
      ObjectNode row = row(tool, rows.get(next));
      room -= row.toString().length() + 1;
      if (room < 0 && !shown.isEmpty()) {
        break;
      }
      shown.add(row);
    }
    return next < rows.size() ? answer.put("next_offset", next) : answer;
  }

  /** Where the server's message is withheld, so is its hint. */
  String error(AmazeException failure) {
    boolean isShown = failure.message().equals(failure.withoutValues());
    return "ERROR: "
        + text("message", failure.withoutValues())
        + failure.hint().filter(any -> isShown).map(hint -> "\nHINT: " + cut(hint)).orElse("");
  }

  private String message(ObjectNode message) {
    return text(
        "message",
        message.path("message").asText()
            + (message.hasNonNull("hint") ? " HINT: " + message.get("hint").asText() : ""));
  }

  private ObjectNode row(Tool tool, ObjectNode row) {
    ObjectNode shown = Json.object();
    for (String column : tool.columns()) {
      JsonNode value = row.path(column);
      if (value.isTextual()) {
        // A review's fix is a sentence.
        shown.put(
            column,
            text(row.has("key") && column.equals("fix") ? "reason" : column, value.asText()));
      } else if (value.isArray()) {
        ArrayNode texts = shown.putArray(column);
        value
            .valueStream()
            .limit(MOST_ELEMENTS)
            .forEach(each -> texts.add(text(column, each.asText())));
      } else if (value.isNumber()) {
        shown.set(column, value);
      }
    }
    return shown;
  }

  private String text(String column, String text) {
    return switch (column) {
      case "query", "serves" -> StatementLabel.line(filter.sql(text), LONGEST_STATEMENT);
      case "ddl", "definition" -> cut(filter.sql(text));
      case "fix" -> cut(filter.script(text));
      default -> cut(filter.sentence(text));
    };
  }

  private static String cut(String text) {
    return text.length() <= LONGEST_TEXT ? text : Phrases.line(text, LONGEST_TEXT);
  }
}
