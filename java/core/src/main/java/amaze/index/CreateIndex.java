package amaze.index;

import amaze.catalog.Column;
import amaze.catalog.Table;
import amaze.spi.AmazeException;
import amaze.spi.SqlState;
import amaze.sql.Quoting;
import amaze.sql.Script;
import amaze.sql.SortKey;
import amaze.sql.Token;
import amaze.sql.Tokens;
import amaze.text.Phrases;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * A CREATE INDEX statement: one that amaze advises, a DBA's own, or one from pg_get_indexdef().
 *
 * @param name the name as the catalog would store it, where the statement gives one
 * @param storage its clauses NULLS, WITH and TABLESPACE, which are no part of the index's identity
 */
public record CreateIndex(Optional<String> name, boolean unique, Index index, String storage) {

  public static CreateIndex of(Index index) {
    return new CreateIndex(Optional.empty(), false, index, "");
  }

  public CreateIndex named(String newName) {
    return new CreateIndex(Optional.of(newName), unique, index, storage);
  }

  /** For a statement that has no storage clause yet. */
  public CreateIndex withFillFactor(int percent) {
    return new CreateIndex(name, unique, index, "WITH (fillfactor = " + percent + ")");
  }

  /** The one that its WITH clause sets. Throws if a build would refuse it. */
  public Optional<Integer> fillFactor() {
    Tokens clauses = Tokens.of(storage);
    int with = clauses.find("with");
    if (!clauses.reads(with, "with", "(")) {
      return Optional.empty();
    }
    return clauses.inside(with + 1).split(",").stream()
        .filter(setting -> setting.get(0).isName() && setting.get(0).name().equals("fillfactor"))
        .findFirst()
        .map(setting -> percent(setting.from(2).text().replace("'", "").strip()));
  }

  /** On one line. No partitioned index can be built concurrently, nor that of a hypertable. */
  public String ddl() {
    boolean byChunk = index.table().storage().layout().isHypertable() && !unique;
    return verb()
        + (index.table().storage().buildsConcurrently() ? "CONCURRENTLY " : "")
        + name.map(word -> quotedName(word) + " ").orElse("")
        + ("ON "
            + index.definitionOn(
                index.table().sql(), byChunk ? ChunkOption.addTo(storage) : storage)
            + ";");
  }

  /** On one line. None of amaze's own names needs quotes. */
  public static String quotedName(String name) {
    return name.matches("amaze_[a-z0-9_]*") ? name : Quoting.oneLine(Quoting.name(name));
  }

  /** The same index under another name, on its table or one of its partitions. Both as SQL. */
  public String ddlOn(String relation, String quotedName, boolean concurrently) {
    return verb()
        + (concurrently ? "CONCURRENTLY " + quotedName + " ON " : quotedName + " ON ONLY ")
        + index.definitionOn(relation, storage);
  }

  /** The tables are found by their names as SQL spells them. */
  public static CreateIndex parse(String sql, Function<String, Table> tables) {
    List<String> statements = Script.statements(sql);
    Tokens tokens = Tokens.of(statements.size() == 1 ? statements.get(0) : "");
    int on = tokens.find("on");
    int start = tokens.get(on + 1).is("only") ? on + 2 : on + 1;
    if (!(tokens.reads(0, "create", "index") || tokens.reads(0, "create", "unique", "index"))
        || !tokens.get(start).isName()) {
      throw malformed(sql);
    }
    int next = tokens.afterName(start);
    Table table = tables.apply(tokens.slice(start, next).text());
    String method = Index.BTREE;
    if (tokens.get(next).is("using")) {
      method = tokens.get(next + 1).name();
      next += 2;
    }
    Tokens rest = tokens.from(tokens.after(next));
    int where = rest.find("where");
    if (!tokens.get(next).is("(")
        || tokens.partner(next) == next
        || !method.matches("\\w+")
        || where == rest.size() - 1
        || !rest.get(0).is("", "include", "nulls", "with", "tablespace", "where")) {
      throw malformed(sql);
    }
    List<Key> keys = tokens.inside(next).split(",").stream().map(k -> key(k, table, sql)).toList();
    List<Column> included =
        rest.reads(0, "include", "(")
            ? rest.inside(1).split(",").stream().map(name -> column(name.get(0), table)).toList()
            : List.of();
    Optional<String> predicate =
        Optional.of(rest.from(where + 1).unwrapped().text()).filter(text -> !text.isEmpty());
    Token name = tokens.get(on - 1);
    return new CreateIndex(
        name.is("index", "concurrently") ? Optional.empty() : Optional.of(name.name()),
        tokens.get(1).is("unique"),
        new Index(table, method, keys, included, predicate),
        ChunkOption.removeFrom(rest.slice(included.isEmpty() ? 0 : rest.after(1), where)));
  }

  private String verb() {
    return unique ? "CREATE UNIQUE INDEX " : "CREATE INDEX ";
  }

  private static int percent(String value) {
    double number = value.matches("\\d+(\\.\\d*)?") ? Math.rint(Double.parseDouble(value)) : 0;
    if (number < 10 || number > 100) {
      throw AmazeException.invalid(
          "invalid fillfactor " + Phrases.quoted(value), "Use a number from 10 to 100.");
    }
    return (int) number;
  }

  private static Key key(Tokens tokens, Table table, String sql) {
    if (!tokens.get(0).isName() && !tokens.get(0).is("(")) {
      throw malformed(sql);
    }
    int end = tokens.get(0).is("(") ? 0 : tokens.afterName(0);
    end = tokens.get(end).is("(") ? tokens.after(end) : end;
    Tokens value = tokens.slice(0, end);
    SortKey order = SortKey.of(tokens);
    Optional<Column> column =
        value.unwrapped().size() == 1
            ? Optional.of(column(value.unwrapped().get(0), table))
            : Optional.empty();
    return new Key(
        column.map(Column::sql).orElse(value.text()),
        column,
        order.value().tokens().from(end).text(),
        order.descending(),
        order.nullsFirst());
  }

  private static Column column(Token name, Table table) {
    return table
        .column(name.name())
        .orElseThrow(
            () ->
                new AmazeException(
                    SqlState.UNDEFINED_COLUMN,
                    "column " + Phrases.quoted(name.name()) + " of " + table + " does not exist",
                    "Check its spelling, and put a name that has capital letters in double quotes. A virtual column cannot be indexed."));
  }

  private static AmazeException malformed(String sql) {
    return new AmazeException(
        SqlState.SYNTAX,
        "not one CREATE INDEX statement: " + Phrases.quoted(sql),
        "Write each index as in 'CREATE INDEX ON orders (customer_id, placed_at)'.");
  }
}
