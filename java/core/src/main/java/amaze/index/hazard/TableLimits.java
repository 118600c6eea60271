package amaze.index.hazard;

import amaze.catalog.Column;
import amaze.catalog.Table;
import amaze.db.Database;
import amaze.db.Row;
import amaze.index.CreateIndex;
import amaze.index.Index;
import amaze.index.Key;
import amaze.sql.Quoting;
import amaze.sql.Token;
import amaze.sql.Tokens;
import amaze.text.Resources;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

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

  TableLimits(Database database, Table table) {
    this.table = table;
    for (Row row : query(database, "column-sizes.sql")) {
      columns.put(row.text("name"), row);
      characterBytes = row.integer("character_bytes");
    }
    for (Row row : query(database, "constraints.sql")) {
      String name = row.text("name");
      switch (row.text("kind")) {
        case "check" -> readCheck(name, row);
        case "index" ->
            readIndex(name, CreateIndex.parse(row.text("definition"), any -> table).index());
        case "materialized view" -> takesConstraints = false;
        // Each of its values is in the unique B-tree of the table that it refers to.
        default -> inBtrees.put(name, Set.of(Quoting.name(row.text("column_name"))));
      }
    }
  }

  /** One spelling for a column or an expression, with or without the server's cast to text. */
  static String spelling(Tokens expression) {
    Tokens bare = expression.unwrapped();
    Tokens operand = bare.slice(0, bare.size() - 2).unwrapped();
    Tokens value =
        bare.reads(bare.size() - 2, "::", "text") && operand.size() == 1 ? operand : bare;
    return value.size() == 1 && value.get(0).isName()
        ? Quoting.name(value.get(0).name())
        : value.text();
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

  Optional<Limit> limit(Tokens expression) {
    return Optional.ofNullable(limits.get(spelling(expression)));
  }

  /** The constraint under which a value is above zero. */
  Optional<String> keepsPositive(Tokens expression) {
    return Optional.ofNullable(positive.get(spelling(expression)));
  }

  /** The constraint or index that computes this for each row, and so refuses the same rows. */
  Optional<String> evaluates(Tokens expression) {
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
          index.stored().map(key -> spelling(Tokens.of(key.sql()))).collect(Collectors.toSet()));
    }
    index.keys().stream().map(Key::sql).forEach(sql -> noteEvaluated(name, Tokens.of(sql)));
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
    for (Tokens conjunct : conjuncts(Tokens.of(test)).toList()) {
      List<Tokens> arms = conjunct.split("or").stream().map(Tokens::unwrapped).toList();
      noteEvaluated(name, arms.get(0));
      Tokens first = arms.get(0);
      if (arms.size() == 1) {
        readComparison(name, first, Optional.empty());
      } else if (arms.size() == 2 && first.reads(first.size() - 2, "is", "null")) {
        Optional<String> nullable = Optional.of(spelling(first.slice(0, first.size() - 2)));
        conjuncts(arms.get(1)).forEach(each -> readComparison(name, each, nullable));
      }
    }
  }

  private static Stream<Tokens> conjuncts(Tokens test) {
    List<Tokens> parts = test.unwrapped().split("and");
    return parts.size() == 1 ? parts.stream() : parts.stream().flatMap(TableLimits::conjuncts);
  }

  /** These constructs may skip a part of themselves. */
  private void noteEvaluated(String name, Tokens expression) {
    if (expression.list().stream().noneMatch(token -> token.is("case", "coalesce", "and", "or"))) {
      evaluated.putIfAbsent(words(expression), name);
    }
  }

  /**
   * @param onlyFor the one value of which the test says anything, where it follows "x IS NULL OR"
   */
  private void readComparison(String name, Tokens test, Optional<String> onlyFor) {
    int at = test.find(Token::isComparison);
    boolean flipped = test.get(at).is(">", ">=") && number(test.slice(0, at)).isPresent();
    Tokens subject = (flipped ? test.from(at + 1) : test.slice(0, at)).unwrapped();
    Tokens other = flipped ? test.slice(0, at) : test.from(at + 1);
    Token operator = test.get(at);
    boolean measures =
        subject
                .get(0)
                .is("length", "char_length", "character_length", "octet_length", "pg_column_size")
            && subject.after(1) == subject.size();
    Tokens value = measures ? subject.inside(1) : subject;
    if (onlyFor.filter(only -> !only.equals(spelling(value))).isPresent()) {
      return;
    }
    if (measures && (flipped || operator.is("<", "<=", "="))) {
      long unit = subject.get(0).is("octet_length", "pg_column_size") ? 1 : characterBytes;
      if (subject.get(0).is("pg_column_size") || isString(value)) {
        number(other).ifPresent(most -> limit(value, most * unit, name));
      }
    } else if (operator.is("=") && isString(value) && isListOfConstants(other)) {
      other.list().stream()
          .mapToLong(token -> token.isLiteral() ? token.text().length() * characterBytes : 0)
          .max()
          .ifPresent(most -> limit(value, most, name));
    } else if (!flipped && operator.is(">", ">=")) {
      number(other)
          .filter(least -> least > 0 || operator.is(">"))
          .ifPresent(any -> positive.put(spelling(value), name));
    }
  }

  /** The length of another type's text says little of the room that its value takes. */
  private boolean isString(Tokens value) {
    Tokens name = Tokens.of(spelling(value));
    return name.size() > 1
        || table
            .column(name.get(0).name())
            .filter(column -> column.type().matches("text|character varying|bytea|.*\\.citext"))
            .isPresent();
  }

  private static boolean isListOfConstants(Tokens tokens) {
    List<Token> rest = new ArrayList<>();
    for (int i = 0;
        i < tokens.size();
        i = tokens.get(i).is("::") ? tokens.afterType(i + 1) : i + 1) {
      rest.add(tokens.get(i));
    }
    return rest.stream()
        .allMatch(
            token -> token.isLiteral() || token.is("any", "array", "(", ")", "[", "]", ",", "::"));
  }

  private void limit(Tokens value, long bytes, String name) {
    limits.merge(
        spelling(value),
        new Limit(bytes, name),
        (one, other) -> one.bytes() <= other.bytes() ? one : other);
  }

  private static Optional<Long> number(Tokens tokens) {
    Tokens bare = tokens.unwrapped();
    return bare.size() == 1 && bare.get(0).text().matches("\\d{1,9}")
        ? Optional.of(Long.parseLong(bare.get(0).text()))
        : Optional.empty();
  }

  private static List<String> words(Tokens expression) {
    return expression.unwrapped().list().stream().map(Token::text).toList();
  }
}
