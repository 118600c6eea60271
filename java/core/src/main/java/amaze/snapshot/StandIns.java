package amaze.snapshot;

import static java.nio.charset.StandardCharsets.UTF_8;

import amaze.db.Database;
import amaze.snapshot.CallConstants.Evaluated;
import amaze.snapshot.ColumnGroups.Member;
import amaze.snapshot.ComparableValues.Use;
import amaze.snapshot.Scalar.Family;
import amaze.snapshot.StatisticsDump.Analyzed;
import amaze.snapshot.ValueType.Container;
import amaze.spi.Deadline;
import amaze.spi.EventListener;
import amaze.sql.Constants;
import amaze.sql.Constants.Constant;
import amaze.sql.NormalisedText;
import amaze.sql.Quoting;
import amaze.sql.Tokens;
import amaze.text.Json;
import amaze.workload.DatabaseContext;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Replaces each value in a snapshot's statistics and calls by its stand-in. It first adds them all
 * to their {@link ComparableValues}, since a stand-in depends on the values beside it.
 */
final class StandIns {
  /** The kinds of pg_statistic's slots. */
  private static final int HISTOGRAM = 2;

  private static final int ELEMENTS = 4;
  private static final int RANGE_LENGTHS = 6;
  private static final int RANGE_BOUNDS = 7;

  /** The group of the constants that are compared with no column. */
  private static final Member NO_COLUMN = new Member(0, "");

  private record Call(ObjectNode json, Constants constants, List<Evaluated> values) {}

  /** A group's values, and the SQL that sorts one of them, v. */
  private record Group(ComparableValues values, String order) {}

  private final DatabaseContext server;
  private final Database database;
  private final ColumnGroups columns;
  private final Map<String, ValueType> types = new HashMap<>();
  private final Map<List<Object>, Group> groups = new HashMap<>();
  private final List<Runnable> replacements = new ArrayList<>();
  private final Set<String> kept = new TreeSet<>();
  private final Set<String> standIns = new HashSet<>();

  StandIns(DatabaseContext server, JsonNode objects) {
    this.server = server;
    database = server.session().database();
    columns = new ColumnGroups(database, objects);
    kept.addAll(columns.literals());
  }

  /** Gives the literals that stay: those of the schema, and those that are no values. */
  Set<String> replace(
      StatisticsDump statistics, WorkloadDump workload, Deadline deadline, EventListener events) {
    List<Call> calls = readCalls(workload, deadline, events);
    Set<Member> ranged = new HashSet<>();
    calls.stream()
        .flatMap(call -> call.values().stream())
        .flatMap(value -> value.test().stream())
        .filter(test -> !test.isEquality())
        .forEach(test -> ranged.add(test.column()));
    statistics.analyzed().forEach(column -> add(column, ranged));
    calls.forEach(this::add);
    Instant now = Instant.now();
    int done = 0;
    for (Group group : groups.values()) {
      events.progress("choosing stand-ins", done++, groups.size());
      group.values().assign(texts -> sorted(texts, group.order()), now);
    }
    replacements.forEach(Runnable::run);
    statistics.takeOverCommonValues();
    workload.removeEmptyExamples();
    return kept;
  }

  /** Those that a value has got in place of itself. */
  Set<String> chosen() {
    return standIns;
  }

  /**
   * A call whose constants cannot all be told loses its text. Its statement then gets drawn values.
   */
  private List<Call> readCalls(WorkloadDump workload, Deadline deadline, EventListener events) {
    CallConstants reader = new CallConstants(server, columns);
    List<Call> calls = new ArrayList<>();
    int done = 0;
    for (WorkloadDump.Example example : workload.examples()) {
      events.progress("reading calls", done++, workload.examples().size());
      String sql = example.json().remove("query").asText();
      if (!deadline.passed() && NormalisedText.of(sql).isComplete()) {
        Constants constants = new Constants(sql);
        reader
            .read(example.actor(), constants)
            .ifPresent(values -> calls.add(new Call(example.json(), constants, values)));
        kept.addAll(constants.names());
      }
    }

    return calls;
  }

  private void add(Analyzed column, Set<Member> ranged) {
    ValueType type = type(column.type());
    ArrayNode slots = column.facts().withArrayProperty("slots");
    if (type.scalar() == Scalar.OTHER) {
      slots.removeIf(slot -> slot.hasNonNull("values"));
      return;
    }
    Member member =
        column.isExpression()
            ? columns.expression(column.table(), Tokens.of(column.name()))
            : columns.column(column.table(), column.name());
    ComparableValues group = group(member, type, column.collation());
    group.store(type.scalar());
    columns
        .constants(member, column.tableName())
        .forEach(constant -> group.add(type.scalar(), constant, Use.FIXED));
    for (JsonNode slot : slots) {
      int kind = slot.path("kind").asInt();
      ValueType its = kind == ELEMENTS ? type.element() : type;
      if (slot.hasNonNull("values") && kind != RANGE_LENGTHS) {
        ArrayNode values = (ArrayNode) slot.get("values");
        Use use =
            kind == RANGE_BOUNDS || (kind == HISTOGRAM && ranged.contains(member))
                ? Use.BOUND
                : Use.COMPARED;
        for (int i = 0; i < values.size(); i++) {
          int place = i;
          if (!values.get(i).isNull()) {
            Supplier<String> standIn = add(group, its, values.get(i).asText(), use);
            replacements.add(() -> values.set(place, standIn.get()));
          }
        }
      }
    }
    if (type.container() == Container.LEXEMES || type.container() == Container.RANGE) {
      replacements.add(() -> slots.forEach(slot -> derive((ObjectNode) slot, slots, type)));
    }
  }

  /** Gives the value with its scalars' stand-ins, once those have been assigned. */
  private Supplier<String> add(ComparableValues group, ValueType type, String value, Use use) {
    List<String> scalars = new ArrayList<>();
    type.rewritten(
        value,
        scalar -> {
          // A range keeps its length in buckets.
          group.add(
              type.scalar(),
              scalar,
              use == Use.BOUND && !scalars.isEmpty() ? Use.INTERPOLATED : use);
          scalars.add(scalar);
          return scalar;
        });
    return () ->
        type.rewritten(
            value,
            scalar -> {
              String standIn =
                  type.container() == Container.JSON && kept.contains(scalar)
                      ? scalar
                      : group.standIn(type.scalar(), scalar, use);
              if (!standIn.equals(scalar.stripTrailing()) && !standIn.equals(scalar)) {
                standIns.add(standIn);
              }
              return standIn;
            });
  }

  /** The slots whose order or values follow from other values. */
  private static void derive(ObjectNode slot, ArrayNode slots, ValueType type) {
    int kind = slot.path("kind").asInt();
    if (kind == ELEMENTS) {
      // Lexemes are sorted by their length first.
      List<String> lexemes = Json.texts(slot.path("values"));
      List<JsonNode> shares = Json.elements(slot.path("numbers"));
      List<Integer> order =
          IntStream.range(0, shares.size())
              .boxed()
              .sorted(
                  Comparator.comparing(
                      i -> i < lexemes.size() ? lexemes.get(i).getBytes(UTF_8) : null,
                      Comparator.nullsLast(
                          Comparator.<byte[]>comparingInt(bytes -> bytes.length)
                              .thenComparing(Arrays::compareUnsigned))))
              .toList();
      slot.set(
          "values", Json.array(order.stream().limit(lexemes.size()).map(lexemes::get).toList()));
      slot.putArray("numbers").addAll(order.stream().map(shares::get).toList());
    } else if (kind == RANGE_LENGTHS) {
      double unit = type.scalar() == Scalar.DATE ? Scalar.DAY : 1;
      List<Double> lengths = new ArrayList<>();
      for (JsonNode bounds : slots) {
        for (String range :
            bounds.path("kind").asInt() == RANGE_BOUNDS
                ? Json.texts(bounds.path("values"))
                : List.<String>of()) {
          List<BigDecimal> ends = new ArrayList<>();
          type.rewritten(
              range,
              end -> Boolean.toString(ends.addAll(type.scalar().toNumber(end).stream().toList())));
          lengths.add(
              ends.size() == 2
                  ? ends.get(1).subtract(ends.get(0)).doubleValue() / unit
                  : Double.POSITIVE_INFINITY);
        }
      }
      slot.set("values", Json.array(lengths.stream().sorted().map(Object::toString).toList()));
    }
  }

  private void add(Call call) {
    List<Supplier<String>> replaced = new ArrayList<>();
    for (int i = 0; i < call.values().size(); i++) {
      replaced.add(add(call.constants(), i, call.values().get(i)));
    }
    replacements.add(
        () -> {
          Iterator<Supplier<String>> next = replaced.iterator();
          call.json().put("query", call.constants().replaced(constant -> next.next().get()));
        });
  }

  /** Gives the SQL in the place of one constant. */
  private Supplier<String> add(Constants call, int number, Evaluated evaluated) {
    Constant constant = call.all().get(number);
    ValueType type = type(evaluated.type());
    if (type.scalar() == Scalar.OTHER) {
      return () -> "$" + (call.lastParameter() + number + 1) + "::" + type.sql();
    }
    String value = evaluated.value();
    if (call.isRowCount(constant) && value.matches("\\d+")) {
      return () -> new BigDecimal(value).round(new MathContext(2)).toPlainString();
    }
    // It may be part of an index's expression.
    if (evaluated.test().isEmpty() && columns.literals().containsAll(constant.literals())) {
      return constant.tokens().unwrapped()::text;
    }
    Use use =
        evaluated
            .test()
            .filter(test -> !test.isEquality())
            .map(
                test ->
                    test.isLike() && type.scalar().family() == Family.TEXT
                        ? Use.PATTERN
                        : Use.INTERPOLATED)
            .orElse(Use.COMPARED);
    ComparableValues group =
        group(evaluated.test().map(CallConstants.Test::column).orElse(NO_COLUMN), type, "-");
    Supplier<String> standIn = add(group, type, value, use);
    boolean untyped =
        constant.tokens().unwrapped().size() == 1
            && constant.tokens().unwrapped().text().endsWith("'");
    return () -> {
      String text = standIn.get();
      if (type.sql().equals("integer") && text.matches("\\d+")) {
        return text;
      }
      return Quoting.literal(text) + (untyped ? "" : "::" + type.sql());
    };
  }

  private ComparableValues group(Member member, ValueType type, String collation) {
    Family family = type.scalar().family();
    String order =
        family == Family.RANKED
            ? "v::" + type.scalarSql()
            : collation.equals("-") ? "v" : "v COLLATE " + collation;
    return groups
        .computeIfAbsent(
            List.of(columns.group(member), family == Family.RANKED ? type.scalar() : family),
            any -> new Group(new ComparableValues(family), order))
        .values();
  }

  private List<String> sorted(Collection<String> texts, String order) {
    if (texts.size() < 2) {
      return List.copyOf(texts);
    }
    return Json.texts(
        database
            .row(
                "SELECT json_agg(v ORDER BY "
                    + order
                    + ", v) AS sorted FROM json_array_elements_text(?::json) AS v",
                Json.array(texts))
            .json("sorted"));
  }

  private ValueType type(String name) {
    return types.computeIfAbsent(name, any -> ValueType.of(database, name));
  }
}
