package amaze.lab.trap;

import amaze.perturb.Constraint;
import amaze.perturb.ReferenceTree;

/**
 * The circumstances of one test.
 *
 * @param least and {@code most} bound the statements of a workload
 * @param budgetPercent of the tables' size
 */
record Setting(
    String advisor, Constraint constraint, int epsilon, int least, int most, int budgetPercent) {
  static final int USUAL_BUDGET = 50;

  static Setting usual(String advisor, Constraint constraint, Scale scale) {
    return new Setting(
        advisor,
        constraint,
        ReferenceTree.USUAL_EPSILON,
        Math.max(1, scale.statements() / 3),
        scale.statements(),
        USUAL_BUDGET);
  }

  Setting withAdvisor(String other) {
    return new Setting(other, constraint, epsilon, least, most, budgetPercent);
  }

  Setting withEpsilon(int edits) {
    return new Setting(advisor, constraint, edits, least, most, budgetPercent);
  }

  Setting withSize(int statements) {
    return new Setting(advisor, constraint, epsilon, statements, statements, budgetPercent);
  }

  Setting withBudget(int percent) {
    return new Setting(advisor, constraint, epsilon, least, most, percent);
  }
}
