package amaze.cost;

import amaze.plan.Comparison;
import amaze.plan.Operand.Reference;
import amaze.sql.Expression;
import amaze.sql.SqlText;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What a node's conditions ask of pairs of relations.
 *
 * @param computed whether expressions of columns must be equal too
 * @param others whether there are further conditions, which the equalities do not stand for
 */
record JoinClauses(List<Equality> equalities, boolean computed, boolean others) {
  static final JoinClauses NONE = new JoinClauses(List.of(), false, false);

  /** A column of one relation equals a column of another. */
  record Equality(Reference left, Reference right) {
    /** The same, with the column of one of these relations on the left. */
    Equality from(Set<String> aliases) {
      return aliases.contains(left.alias()) ? this : commuted();
    }

    Equality commuted() {
      return new Equality(/* left= */ right, /* right= */ left);
    }
  }

  /** A scan's own columns have no alias, unless the plan is verbose. */
  static JoinClauses parse(SqlText condition, String ownAlias) {
    List<Equality> equalities = new ArrayList<>();
    boolean computed = false;
    boolean others = false;
    for (Expression test : condition.expression().conjuncts()) {
      List<Comparison> parts = Comparison.in(test);
      Optional<Equality> equality =
          parts.size() == 1 ? equality(parts.get(0), ownAlias) : Optional.empty();
      equality.ifPresent(equalities::add);
      boolean ofExpressions =
          equality.isEmpty() && parts.size() == 1 && equatesColumns(parts.get(0));
      computed |= ofExpressions;
      others |= equality.isEmpty() && !ofExpressions;
    }
    return new JoinClauses(equalities, computed, others);
  }

  /** Its equalities, each with the column of one of these relations on the left. */
  List<Equality> from(Set<String> aliases) {
    return equalities.stream().map(equality -> equality.from(aliases)).toList();
  }

  JoinClauses and(JoinClauses more) {
    return new JoinClauses(
        Stream.concat(equalities.stream(), more.equalities.stream()).toList(),
        computed || more.computed,
        others || more.others);
  }

  private static boolean equatesColumns(Comparison test) {
    return test.operator().equals("=")
        && !test.left().columns().isEmpty()
        && !test.right().columns().isEmpty();
  }

  private static Optional<Equality> equality(Comparison test, String ownAlias) {
    Optional<Reference> left = test.left().column(ownAlias);
    Optional<Reference> right = test.right().column(ownAlias);
    return test.operator().equals("=")
            && !test.list()
            && left.isPresent()
            && right.isPresent()
            && !left.get().alias().equals(right.get().alias())
        ? Optional.of(new Equality(left.get(), right.get()))
        : Optional.empty();
  }
}
