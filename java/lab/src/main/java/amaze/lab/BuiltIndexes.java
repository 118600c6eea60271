package amaze.lab;

import static java.util.Objects.requireNonNull;

import amaze.bench.Client;
import amaze.sql.Quoting;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;

/**
 * The indexes that have been built in a database of the lab's own cluster. They are marked invalid,
 * which hides them from the planner, so that one build serves many rounds.
 */
final class BuiltIndexes {
  private static final String KEY = "key";

  private final Client client;

  /** The names by the definitions, which each keeps as its comment. */
  private final Map<String, String> names = new TreeMap<>();

  BuiltIndexes(Client client, List<Reference> references) {
    this.client = client;
    for (Reference reference : references) {
      String name = KEY + "_" + reference.parent();
      String columns = String.join(", ", reference.key());
      client.execute(
          "CREATE UNIQUE INDEX IF NOT EXISTS "
              + name
              + " ON "
              + reference.parent()
              + " ("
              + columns
              + ")");
    }
    client
        .rows(
            "SELECT description, objoid::regclass FROM pg_description WHERE objoid >= 16384"
                + " AND classoid = 'pg_class'::regclass AND objoid::regclass::text LIKE 'pool%'")
        .forEach(row -> names.put(row.get(0), row.get(1)));
  }

  Set<String> definitions() {
    return Collections.unmodifiableSet(names.keySet());
  }

  void add(String definition) {
    String name = "pool_" + names.size();
    client.execute(
        ("CREATE INDEX " + name + " ON " + definition + "; ")
            + ("COMMENT ON INDEX " + name + " IS " + Quoting.literal(definition) + "; ")
            + mark(false, List.of(name)));
    names.put(definition, name);
  }

  /** Gives the tables these indexes, and those of their primary keys if asked. */
  void show(boolean keys, List<String> definitions) {
    client.execute(
        ("UPDATE pg_index SET indisvalid = " + keys)
            + (" WHERE indexrelid::regclass::text LIKE '" + KEY + "%'; ")
            + (mark(false, List.copyOf(names.values())) + " AND indisvalid; ")
            + mark(true, named(definitions)));
    client.execute("VACUUM pg_index");
  }

  <T> T with(List<String> definitions, Supplier<T> work) {
    client.execute("BEGIN; " + mark(true, named(definitions)));
    try {
      return work.get();
    } finally {
      client.execute("ROLLBACK");
    }
  }

  private List<String> named(List<String> definitions) {
    return definitions.stream().map(each -> requireNonNull(names.get(each))).toList();
  }

  private static String mark(boolean valid, List<String> indexes) {
    return ("UPDATE pg_index SET indisvalid = " + valid)
        + (" WHERE indexrelid = ANY ('{" + String.join(",", indexes) + "}'::regclass[])");
  }
}
