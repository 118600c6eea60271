package amaze.drift.perturb;

import amaze.catalog.Table;
import amaze.sql.Token;
import amaze.sql.Tokens;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * One SELECT, UPDATE or DELETE within a statement: its clauses, and the columns that it can name.
 */
final class QueryBlock {
  private static final String[] CLAUSES = {
    "select",
    "update",
    "delete",
    "set",
    "into",
    "where",
    "having",
    "window",
    "limit",
    "offset",
    "fetch",
    "for",
    "returning"
  };
  private static final String[] NO_ALIAS = {
    "on", "using", "inner", "left", "right", "full", "cross", "natural", "tablesample"
  };

  private final boolean outermost;
  private final Map<String, TokenRange> clauses = new LinkedHashMap<>();
  private final List<ColumnReference> fields = new ArrayList<>();
  private final Set<ColumnReference> named;

  private QueryBlock(
      TokenRange whole, boolean outermost, Function<List<String>, Optional<Table>> tables) {
    this.outermost = outermost;
    List<Integer> starts = whole.where(i -> startsClause(whole, i));
    List<TokenRange> bodies = whole.between(starts);
    for (int i = 0; i < starts.size(); i++) {
      Token keyword = whole.get(starts.get(i));
      clauses.putIfAbsent(
          keyword.name(), bodies.get(i + 1).rest(keyword.is("group", "order") ? 1 : 0));
    }
    if (whole.get(0).is("update")) {
      clause("update").ifPresent(target -> addTables(target, tables));
    }
    clause("from").ifPresent(from -> addTables(from, tables));
    named = named(whole);
  }

  /** A name that is none of these tables, such as a view's, has no columns here. */
  static List<QueryBlock> in(Tokens statement, Collection<Table> known) {
    Set<String> subqueries = namesOfSubqueries(statement);
    Function<List<String>, Optional<Table>> tables =
        name ->
            name.size() == 1 && subqueries.contains(name.get(0))
                ? Optional.empty()
                : table(name, known);
    List<QueryBlock> blocks = new ArrayList<>();
    add(new TokenRange(statement, 0, statement.size()), true, tables, blocks);
    for (int i = 0; i < statement.size(); i++) {
      if (statement.get(i).is("(")
          && statement.partner(i) > i
          && startsQuery(statement.get(i + 1))) {
        add(new TokenRange(statement, i + 1, statement.partner(i)), false, tables, blocks);
      }
    }
    blocks.removeIf(block -> block.fields.isEmpty());
    return blocks;
  }

  Optional<TokenRange> clause(String keyword) {
    return Optional.ofNullable(clauses.get(keyword));
  }

  /**
   * Whether its rows go to the client, so that nothing in the statement depends on their columns.
   */
  boolean isOutermost() {
    return outermost;
  }

  /** The end of the clause that a WHERE would follow. */
  Optional<TokenRange> beforeWhere() {
    return clause("from").or(() -> clause("set")).map(TokenRange::end);
  }

  /** The columns that a constraint lets take another's place. */
  List<ColumnReference> fields(Constraint constraint) {
    return fields.stream()
        .filter(field -> constraint == Constraint.SHARED_TABLE || named.contains(field))
        .toList();
  }

  /** The column that a span is, if it is nothing else. */
  Optional<ColumnReference> field(TokenRange span) {
    if (!span.get(0).isName() || span.tokens().afterName(0) != span.size()) {
      return Optional.empty();
    }
    String name = span.get(span.size() - 1).name();
    String alias = span.get(span.size() - 3).name();
    return only(
        fields.stream()
            .filter(field -> field.column().name().equals(name))
            .filter(field -> span.size() == 1 || field.alias().name().equals(alias)));
  }

  /** The columns that a span names, outside its subqueries. */
  Set<ColumnReference> named(TokenRange span) {
    Set<ColumnReference> found = new HashSet<>();
    Tokens tokens = span.tokens();
    int i = 0;
    while (i < span.size()) {
      if (span.get(i).isName()) {
        int end = tokens.afterName(i);
        field(span.slice(i, end)).ifPresent(found::add);
        i = end;
      } else {
        i = span.get(i).is("(") && startsQuery(span.get(i + 1)) ? tokens.after(i) : i + 1;
      }
    }
    return found;
  }

  static boolean startsQuery(Token token) {
    return token.is("select", "with", "update", "delete", "insert");
  }

  private static void add(
      TokenRange query,
      boolean outermost,
      Function<List<String>, Optional<Table>> tables,
      List<QueryBlock> blocks) {
    List<Integer> verbs =
        query.where(i -> query.get(i).is("select", "update", "delete", "insert", "merge"));
    if (verbs.isEmpty() || query.get(verbs.get(0)).is("merge")) {
      return;
    }
    TokenRange body = query.rest(verbs.get(0));
    if (body.get(0).is("insert")) {
      TokenRange source =
          body.between(body.where(i -> body.tokens().reads(i, "on", "conflict"))).get(0);
      add(source.rest(1), false, tables, blocks);
      return;
    }
    boolean alone = query.split("union", "intersect", "except").size() == 1;
    for (TokenRange arm : body.split("union", "intersect", "except")) {
      TokenRange block = arm.rest(arm.get(0).is("all", "distinct") ? 1 : 0);
      if (block.get(0).is("select", "update", "delete")) {
        blocks.add(new QueryBlock(block, outermost && alone, tables));
      }
    }
  }

  private static boolean startsClause(TokenRange block, int i) {
    Token token = block.get(i);
    return token.is(CLAUSES)
        || (token.is("from") && !block.get(i - 1).is("distinct", "rows"))
        || (token.is("group", "order") && block.get(i + 1).is("by"));
  }

  private void addTables(TokenRange list, Function<List<String>, Optional<Table>> tables) {
    List<Integer> separators =
        list.where(
            i ->
                list.get(i).is(",", "join")
                    || (list.get(i).is("using") && !list.get(i + 1).is("(")));
    for (TokenRange item : list.between(separators)) {
      TokenRange relation = item.rest(item.get(0).is("only") ? 1 : 0);
      if (relation.get(0).isName()) {
        addTable(relation, tables);
      } else if (relation.get(0).is("(") && !startsQuery(relation.get(1))) {
        TokenRange after = relation.rest(relation.tokens().after(0));
        // An alias of a whole join hides the names within it.
        if (after.size() == 0 || after.get(0).is(NO_ALIAS)) {
          addTables(relation.slice(1, relation.tokens().partner(0)), tables);
        }
      }
    }
  }

  private void addTable(TokenRange relation, Function<List<String>, Optional<Table>> tables) {
    int end = relation.tokens().afterName(0);
    int place = relation.get(end).is("as") ? end + 1 : end;
    boolean aliased = relation.get(place).isName() && !relation.get(place).is(NO_ALIAS);
    if (relation.get(aliased ? place + 1 : end).is("(")) {
      return;
    }
    Token alias = relation.get(aliased ? place : end - 1);
    tables
        .apply(
            relation.slice(0, end).tokens().list().stream()
                .filter(Token::isName)
                .map(Token::name)
                .toList())
        .ifPresent(
            table ->
                table
                    .columns()
                    .forEach(column -> fields.add(new ColumnReference(alias, table, column))));
  }

  private static Optional<Table> table(List<String> name, Collection<Table> known) {
    return only(
        known.stream()
            .distinct()
            .filter(table -> table.name().equals(name.get(name.size() - 1)))
            .filter(table -> name.size() == 1 || table.schema().equals(name.get(name.size() - 2))));
  }

  private static Set<String> namesOfSubqueries(Tokens statement) {
    Set<String> names = new HashSet<>();
    for (int i = 0; i < statement.size(); i++) {
      int next = statement.get(i + 1).is("(") ? statement.after(i + 1) : i + 1;
      if (statement.get(i).isName()
          && statement.get(next).is("as")
          && statement.get(next + 1).is("(", "not", "materialized")) {
        names.add(statement.get(i).name());
      }
    }
    return names;
  }

  private static <T> Optional<T> only(Stream<T> matches) {
    List<T> found = matches.limit(2).toList();
    return found.size() == 1 ? Optional.of(found.get(0)) : Optional.empty();
  }
}
