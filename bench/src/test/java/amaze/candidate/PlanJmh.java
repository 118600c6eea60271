package amaze.candidate;

import amaze.Tables;
import amaze.catalog.Table;
import amaze.index.ExistingIndexes;
import amaze.index.Index;
import amaze.plan.AccessReader;
import amaze.plan.Plan;
import amaze.plan.PlanRelations;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** Reading the plan of a join of twelve tables, and building candidates from it. */
@State(Scope.Benchmark)
public class PlanJmh {
  private static final int TABLES = 12;

  private final Table table = Tables.ofIntegers("a", "b", "c", "d", "e");
  private final String json = ("[{`Plan`: " + join(TABLES - 1) + "}]").replace('`', '"');
  private final Plan plan = Plan.parse(json);

  @Benchmark
  public Plan parse() {
    return Plan.parse(json);
  }

  @Benchmark
  public List<Index> buildCandidates() {
    return AccessReader.read(
            plan,
            new PlanRelations(plan, (schema, name) -> Optional.of(table)),
            new ExistingIndexes())
        .stream()
        .flatMap(
            access ->
                StatementCandidates.RULES.stream()
                    .flatMap(
                        rule ->
                            rule.getValue() instanceof CombinationRule own
                                ? own.keys(access)
                                : Stream.of()))
        .filter(keys -> !keys.isEmpty())
        .map(keys -> Index.btree(table, keys))
        .distinct()
        .toList();
  }

  private static String join(int last) {
    String scan =
        ("{`Node Type`: `Seq Scan`, `Relation Name`: `t`, `Schema`: `public`, `Alias`: `t#`, `Total Cost`: 20000.5,"
                + " `Plan Rows`: 900, `Output`: [`t#.a`, `t#.b`], `Filter`: `((t#.c = 5) AND (t#.d > 7))`}")
            .replace("#", Integer.toString(last));
    return last == 0
        ? scan
        : ("{`Node Type`: `Hash Join`, `Join Type`: `Inner`, `Total Cost`: 50000.5, `Plan Rows`: 900,"
            + (" `Hash Cond`: `(t" + (last - 1) + ".a = t" + last + ".b)`,")
            + (" `Plans`: [" + join(last - 1) + ", " + scan + "]}"));
  }
}
