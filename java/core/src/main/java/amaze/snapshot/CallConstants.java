package amaze.snapshot;

import static java.util.stream.Collectors.joining;

import amaze.db.ExecutionRole;
import amaze.plan.Comparison;
import amaze.plan.Operand;
import amaze.plan.PlanRelations;
import amaze.snapshot.ColumnGroups.Member;
import amaze.spi.AmazeException;
import amaze.sql.Constants;
import amaze.sql.Constants.Constant;
import amaze.sql.Quoting;
import amaze.sql.Tokens;
import amaze.text.Json;
import amaze.workload.DatabaseContext;
import amaze.workload.GenericPlan;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Has the server evaluate the constants of a call, and tell which column each is compared with. It
 * plans the call with a parameter for each. Columns that the plan compares join one group.
 */
final class CallConstants {
  /**
   * A constant as the server prints it.
   *
   * @param type its OID
   * @param test the column that it is compared with, and how
   */
  record Evaluated(String type, String value, Optional<Test> test) {}

  record Test(Member column, boolean isLike, boolean isEquality) {}

  /** By parameter, from 1. */
  private record Shape(List<String> types, List<String> oids, Map<Integer, Test> tests) {}

  private final DatabaseContext server;
  private final ColumnGroups groups;
  private final Map<List<Object>, Optional<Shape>> shapes = new HashMap<>();

  CallConstants(DatabaseContext server, ColumnGroups groups) {
    this.server = server;
    this.groups = groups;
  }

  /** One for each constant, or none if the server cannot plan the call with parameters. */
  Optional<List<Evaluated>> read(ExecutionRole actor, Constants call) {
    return AmazeException.attempt(
            () -> {
              List<String> types =
                  evaluate(
                      actor,
                      call.all().stream()
                          .map(each -> "pg_catalog.pg_typeof(" + each.tokens().text() + ")")
                          .toList());
              // An expression of GROUP BY must have the same parameters as its copies.
              return read(actor, call, types, false).or(() -> read(actor, call, types, true));
            })
        .flatMap(found -> found);
  }

  private Optional<List<Evaluated>> read(
      ExecutionRole actor, Constants call, List<String> written, boolean shared) {
    Map<Object, Integer> numbers = new HashMap<>();
    List<Integer> parameters = new ArrayList<>();
    String sql =
        call.replaced(
            constant -> {
              Object key =
                  shared || constant.comparedWith().isEmpty()
                      ? constant.tokens().text()
                      : constant.tokens().start();
              int number =
                  numbers.computeIfAbsent(key, any -> call.lastParameter() + numbers.size() + 1);
              String type = written.get(parameters.size());
              parameters.add(number);
              return type.equals("unknown")
                  ? "$" + number
                  : "CAST($" + number + " AS " + type + ")";
            });
    return shapes
        .computeIfAbsent(
            List.of(actor, sql), any -> AmazeException.attempt(() -> shape(actor, sql)))
        .map(
            shape -> {
              List<String> types =
                  parameters.stream().map(number -> shape.types().get(number - 1)).toList();
              List<Constant> all = call.all();
              List<String> values =
                  evaluate(
                      actor,
                      IntStream.range(0, all.size())
                          .mapToObj(i -> cast(all.get(i), types.get(i)))
                          .toList());
              return IntStream.range(0, all.size())
                  .mapToObj(
                      i ->
                          new Evaluated(
                              shape.oids().get(parameters.get(i) - 1),
                              values.get(i),
                              Optional.ofNullable(shape.tests().get(parameters.get(i)))))
                  .toList();
            });
  }

  private static String cast(Constant constant, String type) {
    return "CAST(" + constant.tokens().text() + " AS " + type + ")";
  }

  private List<String> evaluate(ExecutionRole actor, List<String> expressions) {
    if (expressions.isEmpty()) {
      return List.of();
    }
    String array =
        expressions.stream().map(each -> "pg_catalog.concat(" + each + ")").collect(joining(", "));
    return Json.texts(
        Json.parse(
            server.sandbox().text(actor, "SELECT pg_catalog.to_json(ARRAY[" + array + "])")));
  }

  private Shape shape(ExecutionRole actor, String sql) {
    GenericPlan plan = GenericPlan.of(server, actor, Tokens.of(sql));
    PlanRelations scans = new PlanRelations(plan.generic(), server.catalog()::table);
    Map<Integer, Test> tests = new HashMap<>();
    List<Comparison> comparisons =
        scans.withoutRepeats(plan.generic()).nodes().stream()
            .flatMap(node -> node.conditions().stream())
            .flatMap(condition -> Comparison.in(condition.expression()).stream())
            .flatMap(test -> Stream.of(test, test.mirrored()))
            .toList();
    for (Comparison test : comparisons) {
      Optional<Member> column = member(test.left(), scans);
      if (column.isPresent()) {
        member(test.right(), scans)
            .filter(any -> test.isEquality())
            .ifPresent(other -> groups.join(column.get(), other));
        for (int parameter : test.right().bareParameters()) {
          Test its =
              new Test(
                  column.get(), test.isLike(), test.isEquality() || test.operator().equals("<>"));
          groups.join(
              column.get(),
              tests.computeIfAbsent(parameter - GenericPlan.FIRST_PARAMETER, any -> its).column());
        }
      }
    }
    List<String> oids =
        plan.types().stream()
            .map(type -> Quoting.literal(type) + "::pg_catalog.regtype::pg_catalog.oid")
            .toList();
    return new Shape(plan.types(), evaluate(actor, oids), tests);
  }

  private Optional<Member> member(Operand operand, PlanRelations scans) {
    return operand.columns().stream()
        .limit(1)
        .flatMap(reference -> scans.resolve(reference).stream())
        .findFirst()
        .map(
            found -> {
              long table = found.scan().table().oid();
              return operand.column().isPresent()
                  ? groups.column(table, found.column().name())
                  : groups.expression(table, operand.expression().tokens());
            });
  }
}
