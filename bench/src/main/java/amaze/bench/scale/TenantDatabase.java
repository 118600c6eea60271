package amaze.bench.scale;

import amaze.bench.Client;
import amaze.text.Resources;
import java.util.ArrayList;
import java.util.List;

/**
 * A generated database with a schema of 20 tables for each tenant, and a recorded workload. Of ten
 * tenants one is large, two are of middle size, four are small and three are empty. Their number
 * changes nothing else.
 */
record TenantDatabase(int tenants) {
  static final int TABLES = 20;

  /** Of a tenant's first table. Each fourth table has that many, and the others a tenth. */
  private static final int[] ROWS = {12_000, 3_000, 2_000, 300, 100, 50, 20, 0, 0, 0};

  private static final int[] CALLS = {6, 3, 3, 1, 1, 1, 1, 1, 1, 0};

  /** Each takes the start of a table's name, its number, the next one's, and a value. */
  private static final List<String> STATEMENTS =
      List.of(
          "SELECT * FROM %1$s%2$d WHERE account_id = %4$d",
          "SELECT a.note, b.amount FROM %1$s%2$d a JOIN %1$s%3$d b ON b.parent_id = a.id WHERE a.account_id = %4$d",
          "SELECT * FROM %1$s%2$d WHERE parent_id = %4$d ORDER BY created DESC LIMIT 10",
          "UPDATE %1$s%2$d SET amount = amount WHERE id = %4$d");

  static String schema(int tenant) {
    return "tenant_" + tenant;
  }

  /** Those of a kind differ by up to a third. */
  static int rows(int tenant) {
    return ROWS[tenant % ROWS.length] * (100 + tenant / ROWS.length * 7 % 34) / 100;
  }

  static boolean isLarge(int tenant) {
    return tenant % ROWS.length == 0;
  }

  void fill(Client client) {
    String data = Resources.sql(TenantDatabase.class, "rows.sql");
    client.execute("CREATE TABLE model AS " + data.replace(":rows", Integer.toString(2 * ROWS[0])));
    client.execute("ALTER TABLE model ADD PRIMARY KEY (id); SET synchronous_commit = off");
    for (int tenant = 0; tenant < tenants; tenant++) {
      StringBuilder script = new StringBuilder("CREATE SCHEMA " + schema(tenant));
      for (int table = 0; table < TABLES; table++) {
        script.append(
            "; CREATE TABLE %1$s.t%2$d AS SELECT * FROM model WHERE id <= %3$d; ALTER TABLE %1$s.t%2$d ADD PRIMARY KEY (id)"
                .formatted(schema(tenant), table, rows(tenant) / (table % 4 == 0 ? 1 : 10)));
      }
      client.execute(script.toString());
    }
    client.execute("DROP TABLE model");
  }

  /** Half of the statements name the schema, and the others rely on search_path. */
  void run(Client client) {
    for (int round = 0; round < CALLS[0]; round++) {
      for (int tenant = 0; tenant < tenants; tenant++) {
        if (round < CALLS[tenant % CALLS.length]) {
          client.execute("SET search_path = " + schema(tenant));
          client.execute(String.join(";", statements(tenant, 1 + round * 7 + tenant % 5)));
        }
      }
    }
  }

  private static List<String> statements(int tenant, int value) {
    List<String> all = new ArrayList<>();
    for (int i = 0; i < 2 * TABLES; i++) {
      int table = i % TABLES;
      String start = i < TABLES ? "t" : schema(tenant) + ".t";
      all.add(
          STATEMENTS
              .get((i + i / TABLES * 2 + table / 4) % STATEMENTS.size())
              .formatted(start, table, (table + 1) % TABLES, value));
    }
    return all;
  }
}
