package amaze.lab.learned;

import amaze.baseline.Episode;

/**
 * Sadri, Gruenwald and Leal, "DRLindex: Deep Reinforcement Learning Index Advisor for a Cluster
 * Database" (IDEAS 2020), for one server as in the versions of SWIRL's and TRAP's authors. It sees
 * which columns the statements name and how often. Q-learning picks single columns, with no
 * pruning, and each move earns all that the set saves so far.
 *
 * <p>Departures, beside those of {@link ObservationEncoder} and {@link QLearning}:
 *
 * <ul>
 *   <li>There are no replicas, and so no reward for balancing them.
 *   <li>It moves until nothing fits the budget or max_indexes. The paper limits the count.
 * </ul>
 */
final class DrlIndex implements RlAdvisorSpec {
  @Override
  public String name() {
    return "drlindex";
  }

  @Override
  public int width() {
    return 1;
  }

  @Override
  public boolean seesPlans() {
    return false;
  }

  @Override
  public boolean prunes() {
    return false;
  }

  @Override
  public double reward(Episode before, Episode after, TrainingProblem problem) {
    return after.saving();
  }

  @Override
  public Learner learner(Networks networks) {
    return new QLearning(networks);
  }
}
