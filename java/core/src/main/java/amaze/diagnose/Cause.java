package amaze.diagnose;

import java.util.Optional;

/** One reason why a statement can be expensive. {@link Diagnoser} has the list of them. */
interface Cause {
  /** None unless the evidence shows that this is what the statement's time goes to. */
  Optional<Finding> find(ExpensiveStatement statement);
}
