package amaze.sql;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;

/**
 * A node of the tree that {@link Tokens#expression} gives for a clause or a whole statement.
 *
 * @param tokens its place in the text, with any brackets around it
 * @param qualifier the table before a column, or the schema of a function or an operator, or empty
 */
public record Expression(
    Syntax type, Tokens tokens, String qualifier, String name, List<Expression> arguments) {
  public static final Expression NONE = Tokens.of("").expression();

  /** What a node is, and what its name and its arguments are. */
  public enum Syntax {
    AND,
    OR,
    NOT,
    /** Named by its sign. A prefix operator has one argument. */
    OPERATOR,
    /** {@code a = ANY (b)}, also with SOME or ALL, named by its operator. */
    QUANTIFIED,
    /** The tested value, then the members or the subquery. Like the next two, it may have a NOT. */
    IN,
    BETWEEN,
    /** Also ILIKE. */
    LIKE,
    /** Named in full, as in "IS NOT NULL" or "IS DISTINCT FROM". */
    IS,
    /** Also {@code date '2020-01-01'}. Named by its type. */
    CAST,
    COLLATE,
    AT_TIME_ZONE,
    SUBSCRIPT,
    /** Also a function without brackets, such as CURRENT_DATE. */
    CALL,
    ROW,
    ARRAY,
    COLUMN,
    /** Named by its value. TRUE, FALSE and NULL are in lower case. */
    CONSTANT,
    PARAMETER,
    /** Anything else, such as a query or a CASE. Its arguments are the expressions within it. */
    OPAQUE
  }

  public boolean is(Syntax... types) {
    return Arrays.asList(types).contains(type);
  }

  /** Whether it has this type and one of these names. */
  public boolean isNamed(Syntax wanted, String... names) {
    return type == wanted && Arrays.asList(names).contains(name);
  }

  public boolean isComparison() {
    return arguments.size() == 2 && isNamed(Syntax.OPERATOR, "=", "<>", "<", "<=", ">", ">=");
  }

  /** Whether it is a string or a number. */
  public boolean isLiteral() {
    return type == Syntax.CONSTANT && tokens.unwrapped().get(0).isLiteral();
  }

  /** Its first argument, or {@link #NONE}. */
  public Expression left() {
    return arguments.isEmpty() ? NONE : arguments.get(0);
  }

  public Expression right() {
    return arguments.size() < 2 ? NONE : arguments.get(1);
  }

  /** Without the brackets around it. */
  public String text() {
    return tokens.unwrapped().text();
  }

  /** The terms that AND joins, however they are bracketed, or else itself. */
  public List<Expression> conjuncts() {
    return terms(Syntax.AND);
  }

  public List<Expression> disjuncts() {
    return terms(Syntax.OR);
  }

  /** What is left without casts and COLLATE. */
  public Expression uncast() {
    return is(Syntax.CAST, Syntax.COLLATE) ? left().uncast() : this;
  }

  /** Itself and every node below it, in the order of the text. */
  public List<Expression> nodes() {
    List<Expression> nodes = new ArrayList<>();
    addTo(nodes);
    return nodes;
  }

  /** Whether it is such a value, or is computed from such values by casts and arithmetic alone. */
  public boolean isArithmeticOf(Predicate<Expression> value) {
    return (type == Syntax.CAST || isNamed(Syntax.OPERATOR, "+", "-", "*", "/"))
        ? arguments.stream().allMatch(argument -> argument.isArithmeticOf(value))
        : value.test(this);
  }

  private void addTo(List<Expression> nodes) {
    nodes.add(this);
    arguments.forEach(argument -> argument.addTo(nodes));
  }

  private List<Expression> terms(Syntax joint) {
    List<Expression> terms = new ArrayList<>();
    if (type == joint) {
      arguments.forEach(argument -> terms.addAll(argument.terms(joint)));
    } else {
      terms.add(this);
    }
    return terms;
  }
}
