package amaze.command;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;

/** The rows of a command. A row may lack a column, which is then NULL, and may have others. */
public record Result(List<String> columns, List<ObjectNode> rows) {
  static Result of(String columns, List<ObjectNode> rows) {
    return new Result(List.of(columns.split(" ")), rows);
  }
}
