package amaze.workload;

import amaze.db.ExecutionRole;
import amaze.spi.AmazeException;
import amaze.spi.Deadline;
import amaze.spi.SqlState;
import amaze.sql.Tokens;
import amaze.workload.repair.Edits;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Finds the search path under which a text has a recorded query identifier. Up to PostgreSQL 17 the
 * identifier depends on the OIDs of the tables, so a match is proof.
 *
 * <p>It also depends on what the text no longer shows: whether each $n was a parameter or a
 * constant, and its type. So the ways in which drivers send values are tried in turn.
 */
final class QueryIds {
  /** Each way is first tried with this many paths, the likeliest. Two are then tried with all. */
  private static final int FIRST_PATHS = 3;

  /** A statement's own constants are numbered after its parameters, and are few as a rule. */
  private static final int MOST_CONSTANTS = 3;

  private static final int ALL = Integer.MAX_VALUE;
  private static final Set<String> INTEGERS = Set.of("smallint", "integer", "bigint");

  /** How numbers were written as constants: 5 and 5.0, 5 also for a numeric, or '5'. */
  private enum Numbers {
    PLAIN,
    WHOLE,
    QUOTED
  }

  /**
   * A way to send values. The empty text leaves a type to the server.
   *
   * @param constants how many of the last values were constants
   * @param integer the type of a parameter that is a whole number
   * @param string the type of a parameter that is a string
   */
  private record Binding(int constants, Numbers numbers, String integer, String string) {}

  /** A statement that has the identifier of the recorded one, if the binding is right. */
  private record BoundQuery(String sql, List<String> parameterTypes) {}

  private final DatabaseContext server;
  private final ApplicationSettings settings;
  private final Deadline deadline;

  /** The one that matched last comes first, since an application keeps to its driver. */
  private final List<Binding> bindings = new ArrayList<>();

  QueryIds(DatabaseContext server, Deadline deadline) {
    this.server = server;
    this.settings = new ApplicationSettings(server);
    this.deadline = deadline;
    for (Numbers numbers : Numbers.values()) {
      bindings.add(new Binding(ALL, numbers, "", ""));
    }
    for (int constants = 0; constants <= MOST_CONSTANTS; constants++) {
      for (String integer : List.of("", "integer", "bigint", "smallint")) {
        bindings.add(new Binding(constants, Numbers.PLAIN, integer, ""));
        bindings.add(new Binding(constants, Numbers.PLAIN, integer, "character varying"));
      }
    }
  }

  /**
   * For each of these identifiers, the role and search path that give it, if any do. The likeliest
   * should be first.
   */
  Map<Long, ExecutionRole> find(Tokens query, Set<Long> recorded, List<ExecutionRole> roles) {
    Map<Long, ExecutionRole> found = new HashMap<>();
    Map<BoundQuery, Binding> probes = probes(query, roles);
    Map<List<Object>, OptionalLong> computed = new HashMap<>();
    int mostMisses = FIRST_PATHS * probes.size() + 2 * roles.size();
    int misses = 0;
    for (int width : List.of(FIRST_PATHS, ALL)) {
      for (BoundQuery probe : probes.keySet()) {
        boolean matches = false;
        for (int i = 0; i < roles.size() && (matches || (i < width && misses < mostMisses)); i++) {
          if (found.size() == recorded.size() || deadline.passed()) {
            return found;
          }
          ExecutionRole runAs = roles.get(i);
          misses += matches || computed.containsKey(List.of(probe, runAs)) ? 0 : 1;
          OptionalLong id =
              computed.computeIfAbsent(List.of(probe, runAs), any -> id(runAs, probe));
          if (id.isPresent() && recorded.contains(id.getAsLong())) {
            found.putIfAbsent(id.getAsLong(), runAs);
            matches = true;
            bindings.remove(probes.get(probe));
            bindings.add(0, probes.get(probe));
          }
        }
      }
    }
    return found;
  }

  /** None if the statement cannot be parsed under any of the likeliest paths. */
  private Map<BoundQuery, Binding> probes(Tokens query, List<ExecutionRole> roles) {
    Map<BoundQuery, Binding> probes = new LinkedHashMap<>();
    for (ExecutionRole runAs : roles.subList(0, Math.min(roles.size(), FIRST_PATHS))) {
      try {
        ParameterTypes.Typed typed = new ParameterTypes(server.sandbox(), runAs, query).infer();
        bindings.forEach(binding -> probes.putIfAbsent(probe(query, typed, binding), binding));
        break;
      } catch (AmazeException failure) {
        failure.throwIfFatal();
      }
    }
    return probes;
  }

  private OptionalLong id(ExecutionRole runAs, BoundQuery probe) {
    try {
      return settings.supplying(
          runAs.role(), () -> server.planner().queryId(runAs, probe.sql(), probe.parameterTypes()));
    } catch (AmazeException failure) {
      if (failure.throwIfFatal().is(SqlState.LIMIT_EXCEEDED)) {
        throw failure;
      }
      return OptionalLong.empty();
    }
  }

  /** The identifier holds a constant's type and not its value, so NULL will do for each. */
  private static BoundQuery probe(Tokens query, ParameterTypes.Typed typed, Binding binding) {
    List<ParameterTypes.ParameterType> types = typed.types();
    int parameters = Math.max(0, types.size() - binding.constants());
    Set<Integer> countsRows =
        IntStream.range(0, query.size())
            .filter(
                i ->
                    query.get(i).isParameter()
                        && query.get(i - 1).is("limit", "offset", "first", "next"))
            .mapToObj(i -> query.get(i).parameterNumber())
            .collect(Collectors.toSet());
    Edits edits = new Edits(query);
    for (int i = 0; i < query.size(); i++) {
      if (query.get(i).isParameter() && query.get(i).parameterNumber() > parameters) {
        boolean isCast = query.get(i + 1).is("::") || query.reads(i - 2, "cast", "(");
        ParameterTypes.ParameterType type = types.get(query.get(i).parameterNumber() - 1);
        edits.replace(
            i, Edits.cast("NULL", constantType(type, isCast ? Numbers.QUOTED : binding.numbers())));
      }
    }

    return new BoundQuery(
        edits.result().text(),
        IntStream.range(0, parameters)
            .mapToObj(i -> parameterType(types.get(i), binding, countsRows.contains(i + 1)))
            .toList());
  }

  /** A whole number in SQL is an integer, whatever it is compared with. */
  private static String constantType(ParameterTypes.ParameterType type, Numbers numbers) {
    boolean whole =
        switch (numbers) {
          case PLAIN -> INTEGERS.contains(type.sql());
          case WHOLE -> type.category().equals("N");
          case QUOTED -> false;
        };
    return whole ? "integer" : type.sql();
  }

  /** A driver that sends varchar is JDBC's, in which a number of rows is an int. */
  private static String parameterType(
      ParameterTypes.ParameterType type, Binding binding, boolean countsRows) {
    if (countsRows && binding.integer().isEmpty() && !binding.string().isEmpty()) {
      return "integer";
    }
    String sent =
        INTEGERS.contains(type.sql())
            ? binding.integer()
            : type.category().equals("S") ? binding.string() : "";
    return sent.isEmpty() ? type.sql() : sent;
  }
}
