package amaze.plan;

import amaze.sql.Expression;
import amaze.sql.Expression.Syntax;
import amaze.sql.Token;
import amaze.sql.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** One side of a comparison, as EXPLAIN VERBOSE prints it. */
public record Operand(Expression expression) {
  /** A column under the alias that the plan gave its relation. */
  public record Reference(String alias, String column) {}

  public Operand(Tokens tokens) {
    this(tokens.expression());
  }

  /** The column, where this is one and at most cast. */
  public Optional<Reference> column() {
    return column("").filter(column -> !column.alias().isEmpty());
  }

  /** The same in a plan that is not verbose, where a scan's own columns have no alias. */
  public Optional<Reference> column(String ownAlias) {
    Expression bare = expression.uncast();
    String alias = bare.qualifier().isEmpty() ? ownAlias : bare.qualifier();
    return bare.is(Syntax.COLUMN)
        ? Optional.of(new Reference(alias, bare.name()))
        : Optional.empty();
  }

  /** Every column that it mentions with an alias, in the order of the text. */
  public List<Reference> columns() {
    return qualifiedColumns().map(each -> new Reference(each.qualifier(), each.name())).toList();
  }

  /** As it would be written in an index on its one table. */
  public Tokens withoutAlias() {
    Tokens whole = expression.tokens();
    List<Token> kept = new ArrayList<>(whole.list());
    List<Expression> columns = qualifiedColumns().toList();
    for (int i = columns.size() - 1; i >= 0; i--) {
      Tokens name = columns.get(i).tokens().unwrapped();
      Token last = name.get(name.size() - 1);
      int start = name.start() - whole.start();
      kept.subList(start + 1, start + name.size()).clear();
      kept.set(start, new Token(last.kind(), last.text(), name.get(0).spaced()));
    }
    return Tokens.of(kept);
  }

  /** The parameters that stand for a whole value: this one, or the members of this ARRAY. */
  public List<Integer> bareParameters() {
    Expression bare = expression.uncast();
    return (bare.is(Syntax.ARRAY) ? bare.arguments() : List.of(bare))
        .stream()
            .map(Expression::uncast)
            .filter(value -> value.is(Syntax.PARAMETER))
            .flatMap(value -> value.tokens().parameters().stream())
            .toList();
  }

  private Stream<Expression> qualifiedColumns() {
    return expression.nodes().stream()
        .filter(node -> node.is(Syntax.COLUMN) && !node.qualifier().isEmpty());
  }
}
