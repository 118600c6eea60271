package amaze;

import amaze.catalog.Column;
import amaze.catalog.Table;
import amaze.index.CreateIndex;
import amaze.index.ExistingIndexes;
import amaze.index.Index;
import amaze.plan.AccessReader;
import amaze.plan.Plan;
import amaze.plan.PlanRelations;
import amaze.plan.TableAccess;
import amaze.sql.Quoting;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A table for tests that need no server. */
public final class Tables {
  /** Columns a to e, with ever fewer distinct values, and one that needs quoting. */
  public static final Table T =
      table(
          100_000,
          List.of(
              column("a", 5000),
              column("b", 500),
              column("c", 50),
              column("d", 20),
              column("e", 5),
              column("Odd name", 2)));

  /** Columns whose types decide what a cast does. */
  public static final Table TYPED =
      new Table(
          2,
          "public",
          "t",
          "public.t",
          "owner",
          true,
          T.storage(),
          List.of(
              column("code", "character varying", 50),
              column("amount", "text", 50),
              column("mood", "public.mood", 5),
              column("n", 500)),
          Map.of());

  private Tables() {}

  /** Another table public.t, with 1,000 rows and these columns. */
  public static Table ofIntegers(String... columns) {
    return table(1000, Stream.of(columns).map(name -> column(name, 100)).toList());
  }

  /** An index on T, from what follows the table's name. */
  public static Index index(String keys) {
    return CreateIndex.parse("CREATE INDEX ON t " + keys, name -> T).index();
  }

  /** How a plan with this one node above a scan of T uses T. The members are JSON with ` for ". */
  public static TableAccess access(String topMembers, String scanMembers) {
    return access(T, topMembers, scanMembers);
  }

  public static TableAccess access(Table table, String topMembers, String scanMembers) {
    Plan plan =
        Plan.parse(
            ("[{`Plan`: {"
                    + topMembers
                    + ", `Plans`: [{`Node Type`: `Seq Scan`, `Relation Name`: `t`, `Alias`: `t`, "
                    + scanMembers
                    + "}]}}]")
                .replace('`', '"'));
    return AccessReader.read(
            plan,
            new PlanRelations(plan, (schema, name) -> Optional.of(table)),
            new ExistingIndexes())
        .get(0);
  }

  private static Table table(int rows, List<Column> columns) {
    Table.Storage storage =
        new Table.Storage(rows, rows, rows / 100, false, 1, false, true, Optional.empty());
    return new Table(1, "public", "t", "public.t", "owner", true, storage, columns, Map.of());
  }

  private static Column column(String name, double distinct) {
    return column(name, "integer", distinct);
  }

  private static Column column(String name, String type, double distinct) {
    return new Column(
        name,
        name.contains(" ") ? Quoting.name(name) : name,
        type,
        4,
        4,
        4,
        distinct,
        0,
        true,
        true,
        false);
  }
}
