package amaze.lab.trap;

import amaze.drift.perturb.Constraint;
import amaze.drift.perturb.ReferenceTree;
import amaze.lab.Corpus;
import java.util.List;
import java.util.Random;

/**
 * The circumstances of one test.
 *
 * @param least and {@code most} bound the statements of a workload
 * @param budgetPercent of the tables' size
 */
record TestConditions(
    String advisor, Constraint constraint, int epsilon, int least, int most, int budgetPercent) {
  static final int USUAL_BUDGET = 50;

  static TestConditions usual(
      String advisor, Constraint constraint, ExperimentSizeOptions experimentSize) {
    return new TestConditions(
        advisor,
        constraint,
        ReferenceTree.USUAL_EPSILON,
        Math.max(1, experimentSize.statements() / 3),
        experimentSize.statements(),
        USUAL_BUDGET);
  }

  List<String> workload(List<String> statements, Random random) {
    return Corpus.workload(statements, least, most, random);
  }

  TestConditions withAdvisor(String other) {
    return new TestConditions(other, constraint, epsilon, least, most, budgetPercent);
  }

  TestConditions withEpsilon(int edits) {
    return new TestConditions(advisor, constraint, edits, least, most, budgetPercent);
  }

  TestConditions withSize(int statements) {
    return new TestConditions(advisor, constraint, epsilon, statements, statements, budgetPercent);
  }

  TestConditions withBudget(int percent) {
    return new TestConditions(advisor, constraint, epsilon, least, most, percent);
  }
}
