package amaze.workload.repair;

import amaze.sql.Tokens;

/**
 * ON CONFLICT finds a partial or expression index only by its exact constants. What is left without
 * them reads the same rows, and writes to the same indexes.
 *
 * <pre>ON CONFLICT (a) WHERE gone = $2 DO UPDATE SET b = $3  ->  ON CONFLICT DO NOTHING</pre>
 */
final class ConflictTargets implements TextRepair {
  @Override
  public Tokens apply(Tokens statement) {
    Edits edits = new Edits(statement);
    for (int i = 0; i < statement.size(); i++) {
      if (statement.reads(i, "on", "conflict", "(")) {
        Tokens clause = statement.from(i);
        if (!clause.slice(0, clause.find("do")).parameters().isEmpty()) {
          edits.replace(i, i + clause.find("returning", ")"), "ON CONFLICT DO NOTHING");
        }
      }
    }
    return edits.result();
  }
}
