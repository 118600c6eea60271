package amaze.bench;

import amaze.spi.AmazeException;
import amaze.sql.Script;
import amaze.sql.Tokens;
import amaze.text.Phrases;
import java.util.List;

/** A CREATE INDEX without a name or CONCURRENTLY, so that two advisors' equal indexes are equal. */
record IndexDefinition(String sql) {
  static IndexDefinition of(String statement) {
    List<String> statements = Script.statements(statement);
    Tokens tokens = Tokens.of(statements.size() == 1 ? statements.get(0) : "");
    boolean unique = tokens.reads(0, "create", "unique", "index");
    int on = tokens.find("on");
    if (!(unique || tokens.reads(0, "create", "index")) || !tokens.get(on).is("on")) {
      throw AmazeException.invalid(
          Phrases.quoted(statement) + " is no CREATE INDEX", "A set holds nothing else.");
    }
    return new IndexDefinition(
        (unique ? "CREATE UNIQUE INDEX ON " : "CREATE INDEX ON ") + tokens.from(on + 1).text());
  }

  String named(String name) {
    return sql.replaceFirst(" ON ", " " + name + " ON ");
  }
}
