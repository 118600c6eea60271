package amaze.whatif.size;

import amaze.db.ExecutionRole;
import amaze.db.Session;
import amaze.index.Index;
import amaze.whatif.simulated.PredicateSelectivity;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Whose rights read and evaluate the SQL in an index's definition. */
public final class IndexReaders {
  private final Session session;
  private final PredicateSelectivity selectivity;
  private final Set<Index> callersOwn = new HashSet<>();

  public IndexReaders(Session session, PredicateSelectivity selectivity) {
    this.session = session;
    this.selectivity = selectivity;
  }

  /** Says that the caller has written an index, so that its SQL is the caller's to run. */
  public void takeFromCaller(Index index) {
    callersOwn.add(index);
  }

  public boolean isUserSupplied(Index index) {
    return callersOwn.contains(index);
  }

  public ExecutionRole of(Index index) {
    if (isUserSupplied(index)) {
      return session.forExpressionsOf(index.table().owner());
    }
    List<String> roles =
        index.keys().stream()
            .filter(key -> key.column().isEmpty())
            .map(key -> selectivity.role(index.table(), key))
            .toList();
    return ExecutionRole.of(
        roles.isEmpty()
            ? selectivity.role(index.table(), index.keys().get(0))
            : session.weakestOf(roles).orElse(roles.get(0)));
  }
}
