package amaze.index.hazard;

import amaze.catalog.Column;
import amaze.catalog.Table;
import amaze.db.Database;
import amaze.db.Row;
import amaze.index.CreateIndex;
import amaze.index.Index;
import amaze.index.Key;
import amaze.sql.Expression;
import amaze.sql.Expression.Syntax;
import amaze.sql.Quoting;
import amaze.sql.Token;
import amaze.sql.Tokens;
import amaze.text.Resources;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** What a table's types, constraints and own indexes guarantee of every future row. */
final class TableLimits {
  /** More than any value can take. */
  static final long UNLIMITED = 1L << 32;

  /** A limit on a value's size, and the constraint that sets it. */
  record Limit(long bytes, String constraint) {}

  private final Table table;
  private final Map<String, Row> columns = new HashMap<>();
  private final Map<String, Limit> limits = new HashMap<>();
  private final Map<String, String> positive = new HashMap<>();
  private final Map<List<String>, String> evaluated = new LinkedHashMap<>();
  private final Map<String, Set<String>> inBtrees = new LinkedHashMap<>();
  private long characterBytes = 1;
  private boolean takesConstraints = true;

  TableLimits(Database database, Table table, Set<String> judgedIndexes) {
    this.table = table;
    for (Row row : query(database, "column-sizes.sql")) {
      columns.put(row.text("name"), row);
      characterBytes = row.integer("character_bytes");
    }
    for (Row row : query(database, "constraints.sql")) {
      String name = row.text("name");
      switch (row.text("kind")) {
        case "check" -> readCheck(name, row);
        case "index" -> {
          if (!judgedIndexes.contains(name)) {
            readIndex(name, CreateIndex.parse(row.text("definition"), any -> table).index());
          }
        }
        case "materialized view" -> takesConstraints = false;
        // Each of its values is in the unique B-tree of the table that it refers to.
        default -> inBtrees.put(name, Set.of(Quoting.name(row.text("column_name"))));
      }
    }
  }

  /** One spelling for a column or an expression, with or without the server's cast to text. */
  static String spelling(Expression expression) {
    Expression value = expression.isNamed(Syntax.CAST, "text") ? expression.left() : expression;
    return value.is(Syntax.COLUMN) ? Quoting.name(value.name()) : expression.text();
  }

  boolean takesConstraints() {
    return takesConstraints;
  }

  long characterBytes() {
    return characterBytes;
  }

  long bytesOfType(Column column) {
    return size(column, "bytes");
  }

  long bytesOfElement(Column column) {
    return size(column, "element_bytes");
  }

  Optional<Limit> limit(Expression expression) {
    return Optional.ofNullable(limits.get(spelling(expression)));
  }

  /** The constraint under which a value is above zero. */
  Optional<String> keepsPositive(Expression expression) {
    return Optional.ofNullable(positive.get(spelling(expression)));
  }

  /** The constraint or index that computes this for each row, and so refuses the same rows. */
  Optional<String> evaluates(Expression expression) {
    List<String> words = words(expression);
    return evaluated.entrySet().stream()
        .filter(entry -> Collections.indexOfSubList(entry.getKey(), words) >= 0)
        .map(Map.Entry::getValue)
        .findFirst();
  }

  /**
   * The index or foreign key under which these values, by their spellings, fit one B-tree entry.
   */
  Optional<String> fitsTogether(Collection<Set<String>> values) {
    return inBtrees.entrySet().stream()
        .filter(
            entry ->
                values.stream().noneMatch(value -> Collections.disjoint(value, entry.getValue())))
        .map(Map.Entry::getKey)
        .findFirst();
  }

  private List<Row> query(Database database, String file) {
    return database.query(Resources.sql(TableLimits.class, file), table.oid());
  }

  private long size(Column column, String field) {
    return Optional.ofNullable(columns.get(column.name()))
        .flatMap(row -> row.optional(field))
        .map(Long::parseLong)
        .orElse(UNLIMITED);
  }

  private void readIndex(String name, Index index) {
    if (index.isBtree()) {
      inBtrees.put(
          name,
          index
              .stored()
              .map(key -> spelling(Tokens.of(key.sql()).expression()))
              .collect(Collectors.toSet()));
    }
    index.keys().stream()
        .map(Key::sql)
        .forEach(sql -> noteEvaluated(name, Tokens.of(sql).expression()));
  }

  private void readCheck(String name, Row row) {
    // A domain's constraint calls the column VALUE.
    String test =
        Tokens.of(row.text("definition"))
            .inside(1)
            .text(
                token ->
                    row.optional("column_name")
                        .filter(any -> token.text().equals("VALUE"))
                        .flatMap(table::column)
                        .map(Column::sql)
                        .orElse(token.text()));
    for (Expression conjunct : Tokens.of(test).expression().conjuncts()) {
      List<Expression> arms = conjunct.disjuncts();
      Expression first = arms.get(0);
      noteEvaluated(name, first);
      if (arms.size() == 1) {
        readComparison(name, first, Optional.empty());
      } else if (arms.size() == 2 && first.isNamed(Syntax.IS, "IS NULL")) {
        Optional<String> nullable = Optional.of(spelling(first.left()));
        arms.get(1).conjuncts().forEach(each -> readComparison(name, each, nullable));
      }
    }
  }

  /** These constructs may skip a part of themselves. */
  private void noteEvaluated(String name, Expression expression) {
    if (expression.tokens().list().stream()
        .noneMatch(token -> token.is("case", "coalesce", "and", "or"))) {
      evaluated.putIfAbsent(words(expression), name);
    }
  }

  /**
   * @param onlyFor the one value of which the comparison says anything, where it follows "x IS NULL
   *     OR"
   */
  private void readComparison(String name, Expression test, Optional<String> onlyFor) {
    if (!test.qualifier().isEmpty()
        || !(test.isComparison() || test.isNamed(Syntax.QUANTIFIED, "="))) {
      return;
    }
    String operator = test.name();
    boolean flipped = operator.startsWith(">") && number(test.left()).isPresent();
    Expression subject = flipped ? test.right() : test.left();
    Expression other = flipped ? test.left() : test.right();
    boolean inBytes = subject.isNamed(Syntax.CALL, "octet_length", "pg_column_size");
    boolean measures =
        subject.qualifier().isEmpty()
            && subject.arguments().size() == 1
            && (inBytes
                || subject.isNamed(Syntax.CALL, "length", "char_length", "character_length"));
    Expression value = measures ? subject.left() : subject;
    if (onlyFor.filter(only -> !only.equals(spelling(value))).isPresent()) {
      return;
    }
    if (measures && (flipped || operator.matches("<=?|="))) {
      if (subject.name().equals("pg_column_size") || isString(value)) {
        number(other).ifPresent(most -> limit(value, most * (inBytes ? 1 : characterBytes), name));
      }
    } else if (operator.equals("=") && isString(value) && isListOfLiterals(other)) {
      other.nodes().stream()
          .mapToLong(node -> node.isLiteral() ? node.text().length() * characterBytes : 0)
          .max()
          .ifPresent(most -> limit(value, most, name));
    } else if (!flipped && operator.startsWith(">")) {
      number(other)
          .filter(least -> least > 0 || operator.equals(">"))
          .ifPresent(any -> positive.put(spelling(value), name));
    }
  }

  private static boolean isListOfLiterals(Expression list) {
    return list.nodes().stream()
        .allMatch(node -> node.isLiteral() || node.is(Syntax.CAST, Syntax.ARRAY));
  }

  /** The length of another type's text says little of the room that its value takes. */
  private boolean isString(Expression value) {
    Tokens name = Tokens.of(spelling(value));
    return name.size() > 1
        || table
            .column(name.get(0).name())
            .filter(column -> column.type().matches("text|character varying|bytea|.*\\.citext"))
            .isPresent();
  }

  private void limit(Expression value, long bytes, String name) {
    limits.merge(
        spelling(value),
        new Limit(bytes, name),
        (one, other) -> one.bytes() <= other.bytes() ? one : other);
  }

  private static Optional<Long> number(Expression value) {
    return Optional.of(value.text()).filter(text -> text.matches("\\d{1,9}")).map(Long::parseLong);
  }

  private static List<String> words(Expression expression) {
    return expression.tokens().unwrapped().list().stream().map(Token::text).toList();
  }
}
