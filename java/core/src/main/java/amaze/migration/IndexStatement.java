package amaze.migration;

import amaze.index.ChunkOption;
import amaze.index.CreateIndex;
import amaze.sql.Quoting;
import amaze.sql.Tokens;
import amaze.text.Digest;
import java.util.List;
import java.util.Optional;

/**
 * The parts of a CREATE INDEX that amaze or the server has written, read without a catalog.
 *
 * @param table with its schema
 * @param rest all that follows the table
 */
record IndexStatement(String name, boolean unique, Tokens table, Tokens rest) {
  private static final int DIGEST_LENGTH = 6;

  static Optional<IndexStatement> of(Tokens sql) {
    if (!sql.reads(0, "create", "index") && !sql.reads(0, "create", "unique", "index")) {
      return Optional.empty();
    }
    int on = sql.find("on");
    int start = sql.get(on + 1).is("only") ? on + 2 : on + 1;
    int end = sql.afterName(start);
    return Optional.of(
        new IndexStatement(
            sql.get(on - 1).name(), sql.get(1).is("unique"), sql.slice(start, end), sql.from(end)));
  }

  /** Whether every tool takes this name as it is. */
  static boolean isSimple(String name) {
    return name.matches("[a-z][a-z0-9_]*");
  }

  IndexStatement named(String other) {
    return new IndexStatement(other, unique, table, rest);
  }

  IndexStatement byChunk() {
    String storage = ChunkOption.addTo(storage().text());
    String all =
        rest.slice(0, storageStart()).text()
            + " "
            + storage
            + " "
            + rest.from(rest.find("where")).text();
    return new IndexStatement(name, unique, table, Tokens.of(all));
  }

  /**
   * A name that depends only on the definition, so that an index which has it already is this one.
   */
  String stableName(int longest) {
    String words =
        name.replaceFirst("^amaze_", "").replaceFirst("_\\d+$", "").replaceAll("[^a-z0-9]+", "_");
    String stem = isSimple(words) ? words : "index_" + words;
    return stem.substring(0, Math.min(stem.length(), longest - DIGEST_LENGTH - 1))
            .replaceFirst("_+$", "")
        + "_"
        + Digest.of(unique + table.text() + rest.text()).substring(0, DIGEST_LENGTH);
  }

  String schema() {
    return table.get(0).name();
  }

  String tableName() {
    return table.get(table.size() - 1).name();
  }

  String quotedName() {
    // No keyword ends like a stable name.
    return name.matches("[a-z][a-z0-9_]*_[0-9a-f]{6}") ? name : CreateIndex.quotedName(name);
  }

  String qualifiedName() {
    return table.get(0).text() + "." + quotedName();
  }

  /** An expression that is its OID, or NULL. */
  String lookUp() {
    return lookUp(qualifiedName());
  }

  static String lookUp(String relation) {
    return "to_regclass(" + Quoting.literal(Quoting.forRegclass(relation)) + ")";
  }

  String verb() {
    return unique ? "CREATE UNIQUE INDEX" : "CREATE INDEX";
  }

  /** Each of the two words is empty or ends with a space. */
  String create(String concurrently, String only) {
    return "%s %sIF NOT EXISTS %s ON %s%s %s"
        .formatted(verb(), concurrently, quotedName(), only, table.text(), rest.text());
  }

  String method() {
    return rest.get(0).is("using") ? rest.get(1).name() : "btree";
  }

  List<Tokens> keys() {
    return rest.inside(rest.find("(")).split(",");
  }

  List<String> included() {
    int next = rest.after(rest.find("("));
    return rest.get(next).is("include")
        ? rest.inside(next + 1).split(",").stream().map(column -> column.get(0).name()).toList()
        : List.of();
  }

  /** Its clauses NULLS, WITH and TABLESPACE. */
  Tokens storage() {
    return rest.slice(storageStart(), rest.find("where"));
  }

  /** If its storage clauses say nothing else. */
  Optional<String> fillFactor() {
    return Optional.of(storage().text().replaceAll("[ ']", ""))
        .filter(clauses -> clauses.matches("WITH\\(fillfactor=\\d+\\)"))
        .map(clauses -> clauses.replaceAll("\\D", ""));
  }

  Optional<String> predicate() {
    return Optional.of(rest.from(rest.find("where") + 1).text()).filter(text -> !text.isEmpty());
  }

  boolean hasExpression() {
    return keys().stream().anyMatch(key -> key.find("(") < key.size());
  }

  private int storageStart() {
    int next = rest.after(rest.find("("));
    return rest.get(next).is("include") ? rest.after(next + 1) : next;
  }
}
