package amaze.cost;

import amaze.plan.Comparison;
import amaze.plan.Operand;
import amaze.plan.Operand.Reference;
import amaze.sql.Expression;
import amaze.sql.SqlText;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * What a node's conditions ask of pairs of relations.
 *
 * @param computed whether expressions of columns must be equal too
 * @param others whether there are further conditions, which the equalities do not stand for
 * @param comparisons how many conditions name another relation, and are no equality of columns
 * @param compared the relations that each of those names, unless it only asks for unequal values
 */
record JoinClauses(
    List<Equality> equalities,
    boolean computed,
    boolean others,
    int comparisons,
    List<List<String>> compared) {
  /** What a clause keeps that is no equality of two columns: the planner's DEFAULT_INEQ_SEL. */
  static final double OTHER_CLAUSE = 1.0 / 3;

  static final JoinClauses NONE = new JoinClauses(List.of(), false, false, 0, List.of());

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
    int comparisons = 0;
    List<List<String>> compared = new ArrayList<>();
    for (Expression test : condition.expression().conjuncts()) {
      List<Comparison> parts = Comparison.in(test);
      Optional<Equality> equality =
          parts.size() == 1 ? equality(parts.get(0), ownAlias) : Optional.empty();
      equality.ifPresent(equalities::add);
      boolean ofExpressions =
          equality.isEmpty() && parts.size() == 1 && equatesColumns(parts.get(0));
      computed |= ofExpressions;
      others |= equality.isEmpty() && !ofExpressions;
      List<String> foreign =
          new Operand(test)
              .columns().stream()
                  .map(Reference::alias)
                  .filter(alias -> !alias.isEmpty() && !alias.equals(ownAlias))
                  .toList();
      if (equality.isEmpty() && !foreign.isEmpty()) {
        comparisons++;
        if (!ofExpressions && !(test.isComparison() && test.name().equals("<>"))) {
          compared.add(foreign);
        }
      }
    }
    return new JoinClauses(equalities, computed, others, comparisons, compared);
  }

  /** The share of rows that its comparisons with some relations are taken to keep. */
  double keptBy(Predicate<String> aliases) {
    return Math.pow(
        OTHER_CLAUSE,
        (double) compared.stream().filter(each -> each.stream().anyMatch(aliases)).count());
  }

  /** Its equalities, each with the column of one of these relations on the left. */
  List<Equality> from(Set<String> aliases) {
    return equalities.stream().map(equality -> equality.from(aliases)).toList();
  }

  JoinClauses and(JoinClauses more) {
    return new JoinClauses(
        Stream.concat(equalities.stream(), more.equalities.stream()).toList(),
        computed || more.computed,
        others || more.others,
        comparisons + more.comparisons,
        Stream.concat(compared.stream(), more.compared.stream()).toList());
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
