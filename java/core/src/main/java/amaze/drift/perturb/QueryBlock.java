package amaze.drift.perturb;

import amaze.catalog.Table;
import amaze.sql.Expression;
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
  private static final String[] CLAUSES =
      "select update delete set into where having window limit offset fetch for returning"
          .split(" ");
  private static final String[] NO_ALIAS = {
    "on", "using", "inner", "left", "right", "full", "cross", "natural", "tablesample"
  };

  private static final String[] JOIN_TYPES = {
    "inner", "left", "right", "full", "outer", "cross", "natural"
  };
  private static final int DEEPEST_VIEW = 5;

  private final boolean outermost;
  private final Map<String, Tokens> clauses = new LinkedHashMap<>();
  private final List<ColumnReference> references = new ArrayList<>();
  private final List<Tokens> joinConditions = new ArrayList<>();
  private final Set<ColumnReference> named;

  private QueryBlock(
      Tokens whole, boolean outermost, Function<List<String>, List<ColumnReference>> tables) {
    this.outermost = outermost;
    List<Integer> starts = whole.positions(i -> startsClause(whole, i));
    List<Tokens> bodies = whole.splitAt(starts);
    for (int i = 0; i < starts.size(); i++) {
      Token keyword = whole.get(starts.get(i));
      clauses.putIfAbsent(
          keyword.name(), bodies.get(i + 1).from(keyword.is("group", "order") ? 1 : 0));
    }
    if (whole.get(0).is("update")) {
      clause("update").ifPresent(target -> addTables(target, tables));
    }
    clause("from").ifPresent(from -> addTables(from, tables));
    named = named(whole);
  }

  /** A name that is neither one of these tables nor a view on them has no columns here. */
  static List<QueryBlock> in(Tokens statement, Collection<Table> known, Definitions definitions) {
    Function<List<String>, List<ColumnReference>> tables =
        relations(statement, known, definitions, DEEPEST_VIEW);
    List<QueryBlock> blocks = new ArrayList<>();
    add(statement, true, tables, blocks);
    for (int i = 0; i < statement.size(); i++) {
      if (statement.get(i).is("(")
          && statement.partner(i) > i
          && startsQuery(statement.get(i + 1))) {
        add(statement.inside(i), false, tables, blocks);
      }
    }
    blocks.removeIf(block -> block.references.isEmpty());
    return blocks;
  }

  Optional<Tokens> clause(String keyword) {
    return Optional.ofNullable(clauses.get(keyword));
  }

  /**
   * Whether its rows go to the client, so that nothing in the statement depends on their columns.
   */
  boolean isOutermost() {
    return outermost;
  }

  /** What follows each ON. */
  List<Tokens> joinConditions() {
    return joinConditions;
  }

  /** The end of the clause that a WHERE would follow. */
  Optional<Tokens> beforeWhere() {
    return clause("from").or(() -> clause("set")).map(clause -> clause.from(clause.size()));
  }

  /** The columns that a constraint lets take another's place. */
  List<ColumnReference> references(Constraint constraint) {
    return references.stream()
        .filter(reference -> constraint == Constraint.SHARED_TABLE || named.contains(reference))
        .toList();
  }

  /** The column that an expression is, if it is nothing else. */
  Optional<ColumnReference> reference(Expression value) {
    return only(
        references.stream()
            .filter(reference -> value.isNamed(Expression.Syntax.COLUMN, reference.name()))
            .filter(
                reference -> List.of("", reference.alias().name()).contains(value.qualifier())));
  }

  /** The columns that a range names, outside its subqueries. */
  Set<ColumnReference> named(Tokens range) {
    Set<ColumnReference> found = new HashSet<>();
    int i = 0;
    while (i < range.size()) {
      if (range.get(i).isName()) {
        int end = range.afterName(i);
        reference(range.slice(i, end).expression()).ifPresent(found::add);
        i = end;
      } else {
        i = range.get(i).is("(") && startsQuery(range.get(i + 1)) ? range.after(i) : i + 1;
      }
    }
    return found;
  }

  /** An expression with the tables' own names for its columns, and without their aliases. */
  String unqualified(Tokens range) {
    List<Token> tokens = new ArrayList<>();
    int i = 0;
    while (i < range.size()) {
      int end = range.get(i).isName() ? range.afterName(i) : i + 1;
      Tokens name = range.slice(i, end);
      boolean spaced = name.get(0).spaced();
      Optional<ColumnReference> found =
          range.get(end).is("(") ? Optional.empty() : reference(name.expression());
      tokens.addAll(
          found
              .map(its -> List.of(new Token(Token.Kind.QUOTED_NAME, its.column().sql(), spaced)))
              .orElse(name.list()));
      i = end;
    }
    return Tokens.of(tokens).text();
  }

  static boolean startsQuery(Token token) {
    return token.is("select", "with", "update", "delete", "insert");
  }

  private static Function<List<String>, List<ColumnReference>> relations(
      Tokens statement, Collection<Table> known, Definitions definitions, int depth) {
    Set<String> subqueries = statement.cteNames();
    return name -> {
      if (name.size() == 1 && subqueries.contains(name.get(0))) {
        return List.of();
      }
      Optional<Table> table = table(name, known);
      if (table.isPresent() || depth == 0) {
        return table.stream().flatMap(ColumnReference::allOf).toList();
      }
      List<QueryBlock> arms = new ArrayList<>();
      definitions
          .view(name)
          .map(Tokens::of)
          .map(view -> view.slice(0, view.find(";")))
          .ifPresent(
              view -> add(view, false, relations(view, known, definitions, depth - 1), arms));
      return arms.isEmpty() ? List.of() : arms.get(0).outputs();
    };
  }

  /** Those of a view's columns that are plain columns of its tables, as the server prints them. */
  private List<ColumnReference> outputs() {
    Tokens list = clause("select").orElseThrow();
    int start =
        list.reads(0, "distinct", "on") ? list.after(2) : list.get(0).is("distinct") ? 1 : 0;
    return list.from(start).split(",").stream()
        .flatMap(
            item ->
                reference(SelectListSlots.withoutAlias(item).expression())
                    .map(
                        its ->
                            new ColumnReference(
                                Token.END,
                                item.get(item.size() - 1).name(),
                                its.table(),
                                its.column()))
                    .stream())
        .toList();
  }

  private static void add(
      Tokens query,
      boolean outermost,
      Function<List<String>, List<ColumnReference>> tables,
      List<QueryBlock> blocks) {
    List<Integer> verbs =
        query.positions(i -> query.get(i).is("select", "update", "delete", "insert", "merge"));
    if (verbs.isEmpty() || query.get(verbs.get(0)).is("merge")) {
      return;
    }
    Tokens body = query.from(verbs.get(0));
    if (body.get(0).is("insert")) {
      Tokens source = body.splitAt(body.positions(i -> body.reads(i, "on", "conflict"))).get(0);
      add(source.from(1), false, tables, blocks);
      return;
    }
    boolean alone = query.split("union", "intersect", "except").size() == 1;
    for (Tokens arm : body.split("union", "intersect", "except")) {
      Tokens block = arm.from(arm.get(0).is("all", "distinct") ? 1 : 0);
      if (block.get(0).is("select", "update", "delete")) {
        blocks.add(new QueryBlock(block, outermost && alone, tables));
      }
    }
  }

  private static boolean startsClause(Tokens block, int i) {
    Token token = block.get(i);
    return token.is(CLAUSES)
        || (token.is("from") && !block.get(i - 1).is("distinct", "rows"))
        || (token.is("group", "order") && block.get(i + 1).is("by"));
  }

  private void addTables(Tokens list, Function<List<String>, List<ColumnReference>> tables) {
    List<Integer> separators =
        list.positions(
            i ->
                list.get(i).is(",", "join")
                    || (list.get(i).is("using") && !list.get(i + 1).is("(")));
    for (Tokens item : list.splitAt(separators)) {
      item.split("on").stream()
          .skip(1)
          .map(QueryBlock::beforeNextJoin)
          .forEach(joinConditions::add);
      Tokens relation = item.from(item.get(0).is("only") ? 1 : 0);
      if (relation.get(0).isName()) {
        addTable(relation, tables);
      } else if (relation.get(0).is("(") && !startsQuery(relation.get(1))) {
        Tokens after = relation.from(relation.after(0));
        // An alias of a whole join hides the names within it.
        if (after.size() == 0 || after.get(0).is(NO_ALIAS)) {
          addTables(relation.slice(1, relation.partner(0)), tables);
        }
      }
    }
  }

  private static Tokens beforeNextJoin(Tokens condition) {
    int end = condition.size();
    while (condition.get(end - 1).is(JOIN_TYPES) && !condition.get(end - 2).is(".")) {
      end--;
    }
    return condition.slice(0, end);
  }

  private void addTable(Tokens relation, Function<List<String>, List<ColumnReference>> tables) {
    int end = relation.afterName(0);
    int place = relation.get(end).is("as") ? end + 1 : end;
    boolean aliased = relation.get(place).isName() && !relation.get(place).is(NO_ALIAS);
    if (relation.get(aliased ? place + 1 : end).is("(")) {
      return;
    }
    Token alias = relation.get(aliased ? place : end - 1);
    tables
        .apply(
            relation.slice(0, end).list().stream().filter(Token::isName).map(Token::name).toList())
        .forEach(column -> references.add(column.in(alias)));
  }

  private static Optional<Table> table(List<String> name, Collection<Table> known) {
    return only(
        known.stream()
            .distinct()
            .filter(table -> table.name().equals(name.get(name.size() - 1)))
            .filter(table -> name.size() == 1 || table.schema().equals(name.get(name.size() - 2))));
  }

  private static <T> Optional<T> only(Stream<T> matches) {
    List<T> found = matches.limit(2).toList();
    return found.size() == 1 ? Optional.of(found.get(0)) : Optional.empty();
  }
}
