package amaze.bench.scale;

import static java.util.stream.Collectors.joining;

import amaze.bench.Client;
import amaze.text.Resources;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A generated database of many alike tables and one partitioned one, with a recorded workload.
 *
 * @param onPartitions how many of the statements read the partitioned table
 * @param overIndexed whether each table has five secondary indexes. Every twentieth then has ten
 *     times the rows, since a redesign rebuilds no small index
 */
record SyntheticDatabase(
    String name,
    int statements,
    int onPartitions,
    int tables,
    int partitions,
    int rows,
    boolean overIndexed) {
  private static final int ROWS_OF_A_PARTITION = 500;

  private static final List<String> COLUMNS =
      List.of("id", "parent_id", "account_id", "status", "created", "amount", "note", "day");

  private static final List<String> INDEXES =
      List.of("account_id", "account_id, created", "parent_id, note", "status, amount", "created");

  /** Each takes a table, the next one, and a number. */
  private static final List<String> ON_TABLES =
      List.of(
          "SELECT * FROM t%1$d WHERE account_id = %3$d",
          "SELECT count(*) FROM t%1$d WHERE status = 'held' AND created >= date '2020-01-01' + %3$d",
          "SELECT a.note, b.amount FROM t%1$d a JOIN t%2$d b ON b.parent_id = a.id WHERE a.account_id = %3$d",
          "SELECT * FROM t%1$d WHERE parent_id = %3$d ORDER BY created DESC LIMIT 10",
          "UPDATE t%1$d SET amount = amount WHERE id = %3$d",
          "SELECT status, sum(amount) FROM t%1$d WHERE created = date '2020-01-01' + %3$d GROUP BY status",
          "SELECT * FROM t%1$d WHERE lower(note) = 'note %3$d'");

  /** Only the last cannot be pruned. */
  private static final List<String> ON_PARTITIONS =
      List.of(
          "account_id = %1$d AND day = 7",
          "parent_id = %1$d AND day BETWEEN 10 AND 16",
          "status = 'held' AND day < 30 AND amount > %1$d",
          "account_id = %1$d");

  void fill(Client client) {
    String data = Resources.sql(SyntheticDatabase.class, "rows.sql");
    client.execute("CREATE TABLE model AS " + data.replace(":rows", Integer.toString(rows)));
    for (int table = 0; table < tables; table++) {
      String name = "t" + table;
      String source =
          overIndexed && table % 20 == 0
              ? data.replace(":rows", Integer.toString(10 * rows))
              : "TABLE model";
      client.execute(
          "CREATE TABLE %1$s AS %2$s; ALTER TABLE %1$s ADD PRIMARY KEY (id)"
              .formatted(name, source));
      if (overIndexed) {
        INDEXES.forEach(keys -> client.execute("CREATE INDEX ON " + name + " (" + keys + ")"));
      }
    }
    if (overIndexed) {
      client.execute("CREATE EXTENSION amaze");
    }
    if (partitions > 0) {
      fillPartitions(client, data);
    }
    client.execute("DROP TABLE model");
  }

  private void fillPartitions(Client client, String data) {
    client.execute("CREATE TABLE events (LIKE model, day int) PARTITION BY LIST (day)");
    for (int day = 0; day < partitions; day++) {
      client.execute(
          "CREATE TABLE events_" + day + " PARTITION OF events FOR VALUES IN (" + day + ")");
    }
    client.execute(
        ("INSERT INTO events SELECT *, id % " + partitions + " FROM (")
            + (data.replace(":rows", Integer.toString(partitions * ROWS_OF_A_PARTITION))
                + ") AS drawn"));
  }

  /** All differ by more than their values, so that each has an entry in pg_stat_statements. */
  List<String> workload() {
    List<String> all = new ArrayList<>();
    for (int i = 0; all.size() < onPartitions; i++) {
      int mask = 1 + i / ON_PARTITIONS.size();
      String outputs =
          IntStream.range(0, COLUMNS.size())
              .filter(bit -> (mask >> bit & 1) == 1)
              .mapToObj(COLUMNS::get)
              .collect(joining(", "));
      all.add(
          "SELECT "
              + outputs
              + " FROM events WHERE "
              + ON_PARTITIONS.get(i % ON_PARTITIONS.size()).formatted(1 + i % 300));
    }
    for (int i = 0; all.size() < statements; i++) {
      int table = i % tables;
      all.add(
          ON_TABLES
              .get((table + i / tables) % ON_TABLES.size())
              .formatted(table, (table + 1) % tables, 1 + i % 300));
    }
    return all;
  }
}
