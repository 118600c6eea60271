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

/** A table for tests that need no server. */
public final class Tables {
  /** Columns a to e, with ever fewer distinct values, and one that needs quoting. */
  public static final Table T =
      new Table(
          1,
          "public",
          "t",
          "public.t",
          "owner",
          true,
          new Table.Storage(100_000, 100_000, 1_000, false, 1, false, true, Optional.empty()),
          List.of(
              column("a", 5000),
              column("b", 500),
              column("c", 50),
              column("d", 20),
              column("e", 5),
              column("Odd name", 2)),
          Map.of());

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
