package amaze.db;

import amaze.spi.AmazeException;
import amaze.spi.SqlState;
import amaze.sql.Tokens;
import amaze.text.Resources;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;

/**
 * Keeps a role's functions from running with a stronger role's rights. A superuser's statement on
 * an application's table is planned with that table's index expressions, views and policies, whose
 * owner can have changed them since it ran. So such SQL runs as that owner.
 *
 * <p>Names are matched in any schema, which can only make the role weaker than it need be. What the
 * catalog does not show is refused by the extension's guard.c.
 */
final class ExecutionRolePolicy {
  private static final String NAMES = Resources.sql(ExecutionRolePolicy.class, "foreign-code.sql");

  /** The owners of the code that each name can lead to. */
  record CodeOwners(Map<String, Set<String>> byName) {
    /**
     * Of the roles that are weaker than this one.
     *
     * @param anyEscape of all other roles but superusers, and of whatever else could undo SET ROLE
     */
    static CodeOwners read(Database database, String role, boolean anyEscape) {
      Map<String, Set<String>> owners = new HashMap<>();
      for (Row row : database.query(NAMES, role, anyEscape)) {
        owners.computeIfAbsent(row.text("name"), any -> new TreeSet<>()).add(row.text("owner"));
      }
      return new CodeOwners(owners);
    }

    Set<String> in(Supplier<String> sql) {
      Set<String> found = new TreeSet<>();
      Tokens tokens = Tokens.of(byName.isEmpty() ? "" : sql.get());
      for (int i = 0; i < tokens.size(); i++) {
        String name = tokens.get(i).isName() ? tokens.get(i).name() : tokens.get(i).text();
        found.addAll(byName.getOrDefault(name, Set.of()));
        if (tokens.get(i + 1).is("(")) {
          found.addAll(byName.getOrDefault(name + "(", Set.of()));
        }
      }
      return found;
    }
  }

  private final Session session;
  private final Map<String, CodeOwners> ownersByRole = new HashMap<>();

  ExecutionRolePolicy(Session session) {
    this.session = session;
  }

  /** The role itself, or the weakest of those whose functions this SQL could run. */
  String roleFor(String role, Supplier<String> sql) {
    Set<String> found =
        ownersByRole
            .computeIfAbsent(role, any -> CodeOwners.read(session.database(), role, false))
            .in(sql);
    Optional<String> weakest = found.isEmpty() ? Optional.of(role) : session.weakestOf(found);
    if (weakest.isEmpty()) {
      String why =
          "it could run functions of %s, and none of these roles may have another's rights";
      throw new AmazeException(
          SqlState.NOT_SUPPORTED,
          why.formatted(String.join(" and of ", found)),
          "Give the functions one owner, or make them SECURITY DEFINER.");
    }
    return weakest.get();
  }
}
