package amaze.drift.perturb;

import static amaze.drift.perturb.Constraint.COLUMN_CONSISTENT;
import static amaze.drift.perturb.Constraint.SHARED_TABLE;
import static amaze.drift.perturb.Constraint.VALUE_ONLY;
import static org.assertj.core.api.Assertions.assertThat;

import amaze.Tables;
import amaze.catalog.Column;
import amaze.catalog.ColumnStatistics;
import amaze.catalog.Table;
import amaze.sql.Token;
import amaze.sql.Tokens;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class ReferenceTreeTest {
  private static final ValueCandidates TEN_TO_THIRTY = values(true, "10", "20", "30");
  private static final Map<String, String> VIEWS =
      Map.of(
          "v", " SELECT DISTINCT ON (t.a) t.a, t.b AS bee, (t.c + 1) AS c FROM t WHERE (t.d = 1);",
          "w", " SELECT bee AS \"B\" FROM v;",
          "loop", " SELECT a FROM loop;");

  /** An expression is 7 or 8, if a table could evaluate it. */
  private static final Definitions DEFINITIONS =
      new Definitions() {
        @Override
        public Optional<String> view(List<String> name) {
          return Optional.ofNullable(VIEWS.get(name.get(0)));
        }

        @Override
        public Optional<ColumnStatistics> distribution(
            Table table, Collection<Column> columns, String expression) {
          return Optional.of(new ColumnStatistics(0, 2, 0, List.of(), List.of("7", "8"), true))
              .filter(any -> !expression.matches("unknown.*|.*(\\.|bee).*"));
        }
      };

  private static final List<String> STATEMENTS =
      List.of(
          "SELECT a, b FROM t WHERE c = 1 AND d BETWEEN 15 AND 25 AND e IN (1, 2) ORDER BY a DESC",
          "SELECT x.a, sum(y.b) FROM t x, t y WHERE x.a = y.a AND x.c > 1 AND x.c < 19 AND (y.d = 1 OR y.e = 2) GROUP BY x.a",
          "WITH w AS (SELECT a FROM t WHERE b = 1) SELECT * FROM w WHERE a IN (SELECT a FROM t WHERE c = 2 AND d = 3)",
          "SELECT x.a FROM t x LEFT JOIN v y ON x.a = y.a AND y.bee = 1 AND abs(y.bee) > 2 WHERE x.c + x.d < 19",
          "UPDATE t SET a = 1 WHERE b = 2 AND c = 3 RETURNING a");

  @Test
  void valuesComeFromTheStatisticsHoweverTheConstantIsSpelled() {
    for (String constant :
        List.of("20", "('20'::integer)", "CAST('20' AS double precision)", "20 + 1 * 3")) {
      assertThat(all("SELECT a FROM t WHERE b = " + constant, VALUE_ONLY, 5))
          .containsExactlyInAnyOrder(
              "SELECT a FROM t WHERE b = 10", "SELECT a FROM t WHERE b = 30");
    }
  }

  @Test
  void whatIsNoFilterOfAKnownColumnStays() {
    for (String sql :
        List.of(
            "SELECT 1 FROM t x JOIN t y ON x.a = y.a AND y.b = x.b + 5 WHERE x.c = y.c",
            "SELECT 1 FROM t x, t y WHERE x.a + y.a = 5 AND x.b + (SELECT 1) = 5",
            "SELECT 1 FROM t WHERE unknown(a) = 5 AND b = c + 1 AND d = day AND CASE WHEN e = 1 AND a = 2 THEN true END",
            "SELECT 1 FROM t x, t y WHERE a = 5",
            "SELECT 1 FROM t x (b, a) WHERE a = 5",
            "SELECT 1 FROM elsewhere.t WHERE a = 5",
            "WITH t AS (SELECT 1 AS a) SELECT 1 FROM t WHERE a = 5",
            "INSERT INTO t VALUES (1) ON CONFLICT (a) DO UPDATE SET b = 1 WHERE t.a = 5")) {
      assertThat(all(sql, COLUMN_CONSISTENT, 5)).as(sql).isEmpty();
    }
  }

  @Test
  void aFilterInAnOnChangesButKeepsToItsTable() {
    String sql = "SELECT 1 FROM t x JOIN t y ON x.a = y.a AND %s LEFT OUTER JOIN t z ON z.c = x.c";
    assertThat(all(sql.formatted("y.b = 20"), COLUMN_CONSISTENT, 2))
        .containsExactlyInAnyOrderElementsOf(
            Stream.of("y.b = 10", "y.b = 30", "y.a = 10", "y.a = 20", "y.a = 30")
                .map(sql::formatted)
                .toList());
  }

  @Test
  void anExpressionStaysAndIsComparedWithItsOwnValues() {
    String sql = "SELECT DISTINCT 1 FROM t x WHERE abs(x.a - b) %s";
    assertThat(all(sql.formatted("= 7"), COLUMN_CONSISTENT, 5))
        .containsExactly(sql.formatted("= 8"));
    assertThat(all(sql.formatted("= 7"), SHARED_TABLE, 1))
        .hasSize(6)
        .contains(sql.formatted("<> 7"));
    assertThat(all(sql.formatted(">= 6 AND abs(a - x.b) < 8"), VALUE_ONLY, 2))
        .containsExactlyInAnyOrder(
            sql.formatted(">= 7 AND abs(a - x.b) < 8"), sql.formatted(">= 6 AND abs(a - x.b) < 7"));
  }

  @Test
  void aViewOffersOnlyItsPlainColumnsUnderItsOwnNames() {
    assertThat(all("SELECT DISTINCT 1 FROM v WHERE bee = 20 AND c = 5", SHARED_TABLE, 2))
        .contains(
            "SELECT DISTINCT 1 FROM v WHERE bee = 30 AND c = 5",
            "SELECT DISTINCT 1 FROM v WHERE v.a = 10 AND c = 5")
        .allMatch(sql -> sql.matches(".*WHERE (bee|v.a) \\S+ \\d+ AND c = 5"));
    assertThat(all("SELECT DISTINCT 1 FROM w", SHARED_TABLE, 4))
        .hasSize(6 * 3)
        .contains("SELECT DISTINCT 1 FROM w WHERE w.\"B\" = 10");
    assertThat(all("SELECT 1 FROM loop WHERE a = 5", SHARED_TABLE, 5)).isEmpty();
  }

  @Test
  void aRangeIsNeverLeftEmpty() {
    assertThat(all("SELECT 1 FROM t WHERE a BETWEEN 11 AND 15", VALUE_ONLY, 1))
        .map(sql -> sql.substring(sql.indexOf("BETWEEN ") + 8))
        .containsExactlyInAnyOrder("10 AND 15", "11 AND 20", "11 AND 30");
    assertThat(all("SELECT 1 FROM t WHERE a >= 11 AND a < 15", VALUE_ONLY, 2))
        .contains("SELECT 1 FROM t WHERE a >= 20 AND a < 30")
        .noneMatch(
            sql ->
                sql.contains(">= 30") || sql.contains("< 10") || sql.contains(">= 20 AND a < 15"));
  }

  @Test
  void aNewColumnIsOneThatTheStatementNamesAndBringsItsOwnValue() {
    assertThat(all("SELECT count(*) FROM t WHERE b = 7 HAVING max(a) > 0", COLUMN_CONSISTENT, 2))
        .map(sql -> sql.replaceAll(".*WHERE | HAVING.*", ""))
        .containsExactlyInAnyOrder(
            "b = 10", "b = 20", "b = 30", "t.a = 10", "t.a = 20", "t.a = 30");
    assertThat(all("SELECT count(*) FROM t ORDER BY 1", COLUMN_CONSISTENT, 5)).isEmpty();
    assertThat(all("SELECT * FROM t ORDER BY a, b DESC", COLUMN_CONSISTENT, 2))
        .contains("SELECT * FROM t ORDER BY t.b, t.a DESC");
  }

  @Test
  void aGroupedColumnChangesEverywhereOrNowhere() {
    String sql = "SELECT a AS x, count(*) FROM t WHERE b IS NULL GROUP BY a ORDER BY a";
    assertThat(all(sql, COLUMN_CONSISTENT, 2)).isEmpty();
    assertThat(all(sql, COLUMN_CONSISTENT, 3))
        .containsExactly(
            "SELECT t.b AS x, count(*) FROM t WHERE b IS NULL GROUP BY t.b ORDER BY t.b");
    assertThat(all("SELECT a, b FROM t GROUP BY a", COLUMN_CONSISTENT, 5)).isEmpty();
  }

  @Test
  void anOrNeverTakesInAJoin() {
    String from = "SELECT DISTINCT 1 FROM t x, t y WHERE x.b IS NULL AND x.a = y.a AND ";
    assertThat(all(from + "x.c IS NULL AND x.d IS NULL AND y.e IS NULL", SHARED_TABLE, 2))
        .containsExactlyInAnyOrder(
            from + "(x.c IS NULL OR x.d IS NULL) AND y.e IS NULL",
            from + "x.c IS NULL AND (x.d IS NULL OR y.e IS NULL)",
            from + "(x.c IS NULL OR x.d IS NULL OR y.e IS NULL)");
  }

  @Test
  void aNewFilterTakesFourEdits() {
    String sql = "SELECT DISTINCT a FROM t LIMIT 3";
    assertThat(all(sql, SHARED_TABLE, 3)).isEmpty();
    assertThat(all(sql, SHARED_TABLE, 4))
        .hasSize(6 * 6 * 3)
        .contains("SELECT DISTINCT a FROM t WHERE t.\"Odd name\" <= 20 LIMIT 3");
  }

  @Test
  void aValueStaysText() {
    ValueCandidates odd = values(false, "o'_%; --", "z");
    assertThat(
            all(
                new ReferenceTree("DELETE FROM t WHERE a='z'RETURNING b", List.of(Tables.T), odd),
                VALUE_ONLY,
                5))
        .map(Perturbed::sql)
        .containsExactly("DELETE FROM t WHERE a= 'o''_%; --' RETURNING b");
    assertThat(
            all(
                new ReferenceTree("DELETE FROM t WHERE a LIKE 'zzzz%'", List.of(Tables.T), odd),
                VALUE_ONLY,
                5))
        .map(Perturbed::sql)
        .contains("DELETE FROM t WHERE a LIKE 'o''\\_\\%%'");
  }

  @Test
  void nothingChangesToWhatItIs() {
    ReferenceTree pattern =
        new ReferenceTree(
            "DELETE FROM t WHERE a LIKE CAST('%x%' AS text)",
            List.of(Tables.T), values(false, "xa", "xb"));
    assertThat(all(pattern, VALUE_ONLY, 5)).isEmpty();
    assertThat(all("SELECT * FROM t", SHARED_TABLE, 1)).isEmpty();
  }

  @Test
  void editsAreClassedByThePapersSixKinds() {
    Map<String, Edit.Category> kinds = new HashMap<>();
    all(tree("SELECT a FROM t WHERE b = 10 AND c < 20 ORDER BY d"), SHARED_TABLE, 1)
        .forEach(
            each ->
                each.edits()
                    .forEach(edit -> kinds.put(edit.before() + " > " + edit.after(), edit.kind())));
    assertThat(kinds)
        .containsEntry("c < 20 > c < 30", Edit.Category.LARGER_RESULT)
        .containsEntry("b = 10 > b <> 10", Edit.Category.NOT_EQUAL)
        .containsEntry("b = 10 > b >= 10", Edit.Category.RANGE)
        .containsEntry("a > t.e", Edit.Category.UNCOVERED)
        .containsEntry(" > t.e", Edit.Category.UNCOVERED)
        .containsEntry("a > t.b", Edit.Category.OTHER)
        .containsEntry("b = 10 AND c < 20 > b = 10 OR c < 20", Edit.Category.OR)
        .containsEntry("d > t.e", Edit.Category.ORDER);
    Edit filter = new Edit(Edit.Category.LARGER_RESULT, "c < 20", "c < 10");
    assertThat(Edit.classed(List.of(filter), true)).containsExactly(filter);
    assertThat(Edit.classed(List.of(filter), false))
        .map(Edit::kind)
        .containsExactly(Edit.Category.OTHER);
    assertThat(Edit.classed(List.of(filter, new Edit(Edit.Category.RANGE, "b = 1", "b > 1")), true))
        .map(Edit::kind)
        .containsExactly(Edit.Category.OTHER, Edit.Category.RANGE);
  }

  @Property(tries = 300, seed = "9")
  void noWalkPassesItsLimit(
      @ForAll long seed,
      @ForAll Constraint constraint,
      @ForAll @IntRange(min = 1, max = 8) int epsilon) {
    Random random = new Random(seed);
    String sql = STATEMENTS.get(random.nextInt(STATEMENTS.size()));
    ReferenceTreeCursor walk = tree(sql).walk(constraint, epsilon);
    int taken = 0;
    while (!walk.isDone()) {
      if (walk.mayKeep() && random.nextBoolean()) {
        walk.keep();
      } else {
        walk.take(walk.changes().get(random.nextInt(walk.changes().size())));
        taken++;
      }
    }
    assertThat(walk.result().distance()).isBetween(taken, epsilon);
    assertThat(walk.result().sql().equals(sql)).isEqualTo(taken == 0);
    assertThat(walk.result().sql().contains("x.a = y.a AND")).isEqualTo(sql.contains("x.a = y.a"));
  }

  @Property(tries = 2000, seed = "9")
  void anyTextHasATree(@ForAll long seed) {
    Random random = new Random(seed);
    List<Token> tokens =
        new ArrayList<>(Tokens.of(STATEMENTS.get(random.nextInt(STATEMENTS.size()))).list());
    for (int i = random.nextInt(5); i >= 0; i--) {
      Token moved = tokens.remove(random.nextInt(tokens.size()));
      if (random.nextBoolean()) {
        tokens.add(random.nextInt(tokens.size()), moved);
      }
    }
    ReferenceTree tree = tree(Tokens.of(tokens).text());
    assertThat(tree.words()).isNotEmpty();
    assertThat(PerturbationPlan.none(tree, SHARED_TABLE, 5).drawn(random).result().distance())
        .isBetween(0, 5);
  }

  private static ReferenceTree tree(String sql) {
    return new ReferenceTree(sql, List.of(Tables.T), TEN_TO_THIRTY, DEFINITIONS);
  }

  private static ValueCandidates values(boolean numeric, String... histogram) {
    return new ValueCandidates(
        (table, column) ->
            Optional.of(new ColumnStatistics(0, 100, 0, List.of(), List.of(histogram), numeric)));
  }

  private static List<String> all(String sql, Constraint constraint, int epsilon) {
    return all(tree(sql), constraint, epsilon).stream().map(Perturbed::sql).toList();
  }

  /** Every way through the tree but the one that changes nothing. */
  private static List<Perturbed> all(ReferenceTree tree, Constraint constraint, int epsilon) {
    List<Perturbed> found = new ArrayList<>();
    Deque<List<Integer>> paths = new ArrayDeque<>(List.of(List.of()));
    while (!paths.isEmpty()) {
      List<Integer> path = paths.pop();
      ReferenceTreeCursor walk = tree.walk(constraint, epsilon);
      for (int step : path) {
        if (step < 0) {
          walk.keep();
        } else {
          walk.take(walk.changes().get(step));
        }
      }
      if (walk.isDone()) {
        found.add(walk.result());
      } else {
        IntStream.range(walk.mayKeep() ? -1 : 0, walk.changes().size())
            .forEach(step -> paths.push(Stream.concat(path.stream(), Stream.of(step)).toList()));
      }
    }
    found.removeIf(each -> each.distance() == 0);
    return found;
  }
}
