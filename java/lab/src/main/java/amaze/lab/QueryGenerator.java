package amaze.lab;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import amaze.bench.Client;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Draws queries that select, project, aggregate and join along a database's references. */
public final class QueryGenerator {
  private static final int MOST_TABLES = 6;
  private static final int MOST_PLAIN_TABLES = 4;

  private final List<Reference> references;
  private final Map<String, TableSample> samples = new TreeMap<>();

  public QueryGenerator(Client client, List<Reference> references) {
    this.references = references;
    references.stream()
        .flatMap(each -> Stream.of(each.table(), each.parent()))
        .forEach(
            table ->
                samples.computeIfAbsent(
                    table,
                    any ->
                        new TableSample(
                            client,
                            table,
                            references.stream()
                                .filter(each -> each.parent().equals(table))
                                .findFirst())));
  }

  /** Some have a subquery, an expensive filter, or one for which the planner has no statistics. */
  String next(Random random) {
    return random.nextInt(3) == 0
        ? new Draft(random, false, 2).firstRows()
        : new Draft(random, false, MOST_TABLES).sql();
  }

  /** One block, whose filters compare bare columns: the TRAP paper's kind. */
  public String plain(Random random) {
    return new Draft(random, true, MOST_PLAIN_TABLES).sql();
  }

  private TableSample sample(String table) {
    return requireNonNull(samples.get(table));
  }

  /** One query in the making. */
  private final class Draft {
    private final Random random;
    private final List<String> tables = new ArrayList<>();
    private final List<String> derived = new ArrayList<>();
    private final List<String> conditions = new ArrayList<>();

    Draft(Random random, boolean plain, int mostTables) {
      this.random = random;
      tables.add(SeededRandom.of(references, random).table());
      for (int more = random.nextInt(mostTables); more > 0; more--) {
        neighbour(true).ifPresent(this::join);
      }
      for (String table : SeededRandom.some(tables, 1 + random.nextInt(3), random)) {
        conditions.addAll(
            sample(table).conditions(1 + random.nextInt(plain ? 3 : 4), plain, random));
      }
      if (!plain && random.nextInt(4) == 0) {
        neighbour(false).ifPresent(this::nest);
      }
    }

    /** It asks for the first rows in some order, which an index in that order may find late. */
    String firstRows() {
      String key = column(field -> !field.few() && !field.category().equals("S"));
      String order = " ORDER BY " + key + (random.nextBoolean() ? " DESC" : "");
      String limit = " LIMIT " + SeededRandom.of(List.of(1, 10, 20, 100), random);
      Optional<Reference> other = neighbour(false);
      int form = random.nextInt(6);
      if (form == 0 && other.isPresent()) {
        TableSample inner = sample(outside(other.get()));
        String latest = inner.field(random, field -> !field.few()).sql();
        return ("SELECT " + key + ", (SELECT " + latest + " FROM " + inner.table())
            + (" WHERE " + other.get().condition() + " ORDER BY 1 DESC LIMIT 1)")
            + (from() + order + limit);
      }
      return form == 1
          ? "SELECT " + (random.nextBoolean() ? "min(" : "max(") + key + ")" + from()
          : "SELECT " + tables.get(0) + ".*" + from() + order + limit;
    }

    private String from() {
      return Stream.concat(tables.stream(), derived.stream()).collect(joining(", ", " FROM ", ""))
          + (" WHERE " + String.join(" AND ", conditions));
    }

    String sql() {
      String from = from();
      String sum = "sum(" + number() + ")";
      String group = column(field -> field.few() || random.nextInt(8) == 0);
      String order = column(field -> !field.few()) + (random.nextBoolean() ? " DESC" : "");
      String limit = " LIMIT " + SeededRandom.of(List.of(1, 10, 20, 100), random);
      String columns = column(any -> true) + ", " + column(any -> true);
      String grouped = from + " GROUP BY " + group;
      return "SELECT "
          + switch (random.nextInt(10)) {
            case 0 -> columns + from;
            case 1, 2 -> columns + from + " ORDER BY " + order + limit;
            case 3 -> "max(" + number() + ")" + from;
            case 4 -> group + ", " + sum + ", rank() OVER (ORDER BY " + sum + ")" + grouped;
            case 5 -> group + ", " + sum + grouped + " ORDER BY 1" + limit;
            case 6, 7 -> group + ", count(*), " + sum + grouped + " ORDER BY 2 DESC";
            default -> "count(*), " + sum + from;
          };
    }

    /** A second table that refers to a key multiplies the rows, so it is joined seldom. */
    private Optional<Reference> neighbour(boolean toJoin) {
      List<Reference> open =
          references.stream()
              .filter(each -> tables.contains(each.table()) != tables.contains(each.parent()))
              .filter(each -> !toJoin || tables.contains(each.table()) || random.nextInt(6) == 0)
              .toList();
      return open.isEmpty() ? Optional.empty() : Optional.of(SeededRandom.of(open, random));
    }

    private String outside(Reference reference) {
      return tables.contains(reference.table()) ? reference.parent() : reference.table();
    }

    private void join(Reference reference) {
      tables.add(outside(reference));
      conditions.add(reference.condition());
    }

    private void nest(Reference reference) {
      String table = outside(reference);
      String own = String.join(" AND ", sample(table).conditions(1, false, random));
      int form = random.nextInt(4);
      if (form == 0) {
        String key = String.join(", ", reference.columnsOf(table));
        derived.add(
            ("(SELECT " + key + ", count(*) AS times FROM " + table)
                + (" WHERE " + own + " GROUP BY " + key + ") AS " + table));
        conditions.add(reference.condition());
      } else {
        conditions.add(
            (form == 1 ? "NOT " : "")
                + ("EXISTS (SELECT FROM " + table)
                + (" WHERE " + reference.condition() + " AND " + own + ")"));
      }
    }

    private String column(Predicate<TableSample.Field> preferred) {
      return sample(SeededRandom.of(tables, random)).field(random, preferred).sql();
    }

    private String number() {
      return column(field -> field.category().equals("N"));
    }
  }
}
