package amaze.ingest;

import amaze.sql.Token;
import amaze.sql.Tokens;
import amaze.workload.SqlTextSource;
import org.jspecify.annotations.Nullable;

/** The search_path that a session's statements have set. It is empty where they have set none. */
final class LoggedSearchPath {
  private String session = "";
  private @Nullable String local;

  String current() {
    return local == null ? session : local;
  }

  void follow(Tokens statement) {
    Token command = statement.get(0);
    int name = statement.get(1).is("local", "session") ? 2 : 1;
    if (command.is("set") && statement.get(name).is("search_path", "\"search_path\"", "schema")) {
      Tokens schemas = statement.from(name + (statement.get(name).is("schema") ? 1 : 2));
      set(SqlTextSource.searchPath(schemas).orElse(""), statement.get(1).is("local"));
    } else if (command.is("reset", "discard") && statement.get(1).is("search_path", "all")) {
      set("", false);
    } else if (command.is("commit", "end", "rollback", "abort")) {
      local = statement.find("to") < statement.size() ? local : null;
    } else if (command.is("select")) {
      Tokens call = statement.from(statement.reads(1, "pg_catalog", ".") ? 3 : 1);

      if (call.reads(0, "set_config", "(", "'search_path'", ",")
          && call.get(4).text().startsWith("'")) {
        set(call.get(4).value(), call.get(6).is("true", "'t'", "'true'"));
      }
    }
  }

  private void set(String path, boolean untilCommit) {
    local = untilCommit ? path : null;
    session = untilCommit ? session : path;
  }
}
