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

  private final Session session;
  private final Map<String, Map<String, Set<String>>> ownersByRole = new HashMap<>();

  ExecutionRolePolicy(Session session) {
    this.session = session;
  }

  /** The role itself, or the weakest of those whose functions this SQL could run. */
  String roleFor(String role, Supplier<String> sql) {
    Map<String, Set<String>> owners = ownersByRole.computeIfAbsent(role, this::read);
    if (owners.isEmpty()) {
      return role;
    }
    Tokens tokens = Tokens.of(sql.get());
    Set<String> found = new TreeSet<>();
    for (int i = 0; i < tokens.size(); i++) {
      String name = tokens.get(i).isName() ? tokens.get(i).name() : tokens.get(i).text();
      found.addAll(owners.getOrDefault(name, Set.of()));
      if (tokens.get(i + 1).is("(")) {
        found.addAll(owners.getOrDefault(name + "(", Set.of()));
      }
    }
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

  private Map<String, Set<String>> read(String role) {
    Map<String, Set<String>> owners = new HashMap<>();
    for (Row row : session.database().query(NAMES, role)) {
      owners.computeIfAbsent(row.text("name"), any -> new TreeSet<>()).add(row.text("owner"));
    }
    return owners;
  }
}
