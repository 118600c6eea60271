package amaze.sql;

import amaze.sql.Expression.Syntax;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * The constants of a statement: each largest expression that is computed from literals alone. Every
 * literal lies in one, unless it is no value, as a JSON key or a column's position is not.
 *
 * <pre>
 * WHERE day &lt; [date '2024-01-01' + 30] AND data -&gt;&gt; 'kind' IN (['a'], ['b']) LIMIT [10]
 * </pre>
 */
public final class Constants {
  /** The planner evaluates these where their arguments are constant, and so can anybody. */
  private static final Set<String> FUNCTIONS =
      Normaliser.words(
          "now current_date current_timestamp localtimestamp lower upper trim concat md5 date date_trunc to_date"
              + " to_timestamp make_date make_interval to_tsquery plainto_tsquery phraseto_tsquery websearch_to_tsquery"
              + " jsonb_build_object jsonb_build_array int4range int8range numrange daterange tsrange tstzrange");

  private static final Set<String> ARITHMETIC = Normaliser.words("+ - * / % ^ ||");

  /**
   * One constant.
   *
   * @param comparedWith the other side, if it is one side of a predicate
   */
  public record Constant(Tokens tokens, Optional<Expression> comparedWith) {
    public List<String> literals() {
      return tokens.list().stream().filter(Token::isLiteral).map(Token::value).toList();
    }
  }

  private final Tokens statement;
  private final BitSet values = new BitSet();
  private final BitSet covered = new BitSet();
  private final List<Constant> all = new ArrayList<>();

  public Constants(String sql) {
    statement = Tokens.of(sql);
    Normaliser normaliser = new Normaliser(sql, true);
    normaliser.run();
    int literal = 0;
    for (int i = 0; i < statement.size(); i++) {
      if (statement.get(i).isLiteral() && !normaliser.isStructure(literal++) && !namesSetting(i)) {
        values.set(i);
      }
    }
    collect(statement.expression(), Optional.empty());
    // The parser gives up on parts that are nested very deeply.
    values.stream()
        .filter(i -> !covered.get(i))
        .forEach(i -> all.add(new Constant(statement.slice(i, i + 1), Optional.empty())));
    all.sort(Comparator.comparingInt(constant -> constant.tokens().start()));
  }

  public List<Constant> all() {
    return all;
  }

  /** The literals that are no values. */
  public List<String> names() {
    return IntStream.range(0, statement.size())
        .filter(i -> statement.get(i).isLiteral() && !values.get(i) && !covered.get(i))
        .mapToObj(i -> statement.get(i).value())
        .toList();
  }

  /** Whether it is the number after LIMIT, OFFSET or FETCH FIRST. */
  public boolean isRowCount(Constant constant) {
    return statement.get(constant.tokens().start() - 1).is("limit", "offset", "first", "next");
  }

  public int lastParameter() {
    return statement.lastParameter();
  }

  /** The statement without comments, and with other SQL for each constant. */
  public String replaced(Function<Constant, String> replacement) {
    StringBuilder text = new StringBuilder();
    int copied = 0;
    for (Constant constant : all) {
      text.append(statement.slice(copied, constant.tokens().start()).text());
      String sql = replacement.apply(constant);
      text.append(' ').append(constant.tokens().isBracketed() ? "(" + sql + ")" : sql).append(' ');
      copied = constant.tokens().end();
    }
    return text.append(statement.from(copied).text()).toString().strip();
  }

  private boolean namesSetting(int i) {
    return (statement.reads(i - 3, "at", "time", "zone")
            || statement.reads(i - 2, "current_setting", "("))
        && statement.get(i).value().matches("[\\w./]{1,63}");
  }

  private void collect(Expression node, Optional<Expression> comparedWith) {
    Tokens tokens = node.tokens();
    int first = values.nextSetBit(tokens.start());
    if (first < 0 || first >= tokens.end()) {
      return;
    }
    if (isConstant(node)) {
      all.add(new Constant(tokens, comparedWith));
      covered.set(tokens.start(), tokens.end());
      return;
    }
    boolean predicate =
        node.is(Syntax.QUANTIFIED, Syntax.IN, Syntax.BETWEEN, Syntax.LIKE, Syntax.IS)
            || (node.is(Syntax.OPERATOR) && !ARITHMETIC.contains(node.name()));
    for (int i = 0; i < node.arguments().size(); i++) {
      collect(
          node.arguments().get(i),
          predicate
              ? Optional.of(i == 0 ? node.right() : node.left())
              : comparedWith.filter(any -> node.is(Syntax.ROW, Syntax.ARRAY, Syntax.CAST)));
    }
  }

  private static boolean isConstant(Expression node) {
    boolean computes =
        node.is(Syntax.CONSTANT, Syntax.CAST, Syntax.ARRAY, Syntax.AT_TIME_ZONE)
            || (node.is(Syntax.OPERATOR) && ARITHMETIC.contains(node.name()))
            || (node.is(Syntax.CALL)
                && FUNCTIONS.contains(node.name())
                && node.qualifier().matches("|pg_catalog"));
    return computes && node.arguments().stream().allMatch(Constants::isConstant);
  }
}
