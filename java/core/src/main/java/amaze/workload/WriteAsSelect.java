package amaze.workload;

import static java.util.stream.Collectors.joining;

import amaze.db.ExecutionRole;
import amaze.sql.Token;
import amaze.sql.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * For a role that may read a table and not write it, EXPLAIN refuses a write. This turns the write
 * into the SELECT that finds its rows, which the same indexes serve at the same cost.
 *
 * <pre>
 * UPDATE t SET a = $1, b = b + $2 WHERE c = $3  ->  SELECT t.ctid, b + $1 FROM t WHERE c = $2
 * SELECT id FROM t WHERE c = $1 FOR UPDATE      ->  SELECT id FROM t WHERE c = $1
 * </pre>
 */
final class WriteAsSelect {
  private static final String[] WRITES = {"insert", "update", "delete", "merge"};

  /**
   * One write in the statement.
   *
   * @param operation its first word, in lower case
   * @param table as it was written
   * @param cte the name of the WITH query that it is, unless it is the statement itself
   */
  record Target(String operation, String table, Optional<String> cte) {}

  /** The table of a write, and where the text goes on after its alias. */
  private record TableReference(String table, String alias, String text, int end) {}

  private final Predicate<String> hasRowAddress;
  private final List<Target> targets = new ArrayList<>();
  private final Tokens select;
  private final boolean locksRows;

  /** The predicate tells a table, which has a ctid, from a view. */
  WriteAsSelect(Tokens statement, Predicate<String> hasRowAddress) {
    this.hasRowAddress = hasRowAddress;
    Tokens unlocked = withoutLocks(statement);
    locksRows = unlocked.size() < statement.size();
    select = Tokens.of(convert(unlocked, Optional.empty())).renumbered();
  }

  /** Whether the statement needed more than the right to read. */
  boolean differs() {
    return locksRows || !targets.isEmpty();
  }

  Tokens select() {
    return select;
  }

  List<Target> targets() {
    return targets;
  }

  /** A write is never parallel, and it visits each row in its table even where no ctid says so. */
  ExecutionRole planner(ExecutionRole runAs) {
    ExecutionRole serial = runAs.with("max_parallel_workers_per_gather", "0");
    return locksRows || targets.stream().anyMatch(target -> target.cte().isPresent())
        ? serial.with("enable_indexonlyscan", "off")
        : serial;
  }

  private String convert(Tokens query, Optional<String> cte) {
    if (query.get(0).is("with")) {
      return convertWith(query, cte);
    }
    if (!query.get(0).is(WRITES)) {
      return query.text();
    }
    String operation = query.get(0).name();
    TableReference target = reference(query, operation.equals("update") ? 1 : 2);
    targets.add(new Target(operation, target.table(), cte));
    int returning = query.find("returning");
    Tokens rest = query.slice(target.end(), returning);
    // Only the statement around a WITH query reads what that returns.
    Optional<String> returned =
        cte.filter(any -> returning < query.size()).map(any -> query.from(returning + 1).text());
    return switch (operation) {
      case "insert" -> insert(target, rest, returned);
      case "merge" -> merge(target, rest, returned);
      default -> updateOrDelete(target, rest, returned);
    };
  }

  private String convertWith(Tokens query, Optional<String> cte) {
    int first = query.get(1).is("recursive") ? 2 : 1;
    int main = query.find(token -> token.is(WRITES) || token.is("select", "values", "table"));
    List<String> queries = new ArrayList<>();
    List<String> unread = new ArrayList<>();
    for (Tokens each : query.slice(first, main).split(",")) {
      int as = each.find("as");
      int open = as + each.from(as).find("(");
      int before = targets.size();
      String body = convert(each.inside(open), Optional.of(each.get(0).name()));
      if (targets.size() == before) {
        queries.add(each.text());
        continue;
      }
      queries.add(each.slice(0, as).text() + " AS MATERIALIZED (" + body + ")");
      String name = each.get(0).name();
      // The planner drops a SELECT that nothing reads, and keeps a write.
      if (query.list().stream().filter(token -> token.isName() && token.name().equals(name)).count()
          == 1) {
        unread.add("EXISTS (SELECT FROM " + each.get(0).text() + ")");
      }
    }
    String body = convert(query.from(main), cte);
    return query.slice(0, first).text()
        + " "
        + String.join(", ", queries)
        + (unread.isEmpty()
            ? " " + body
            : " SELECT *, " + String.join(", ", unread) + " FROM (" + body + ") AS main");
  }

  private String updateOrDelete(TableReference target, Tokens rest, Optional<String> returned) {
    int where = rest.find("where");
    int joined = startOfJoined(rest.slice(0, where));
    return "SELECT "
        + returned.orElseGet(() -> found(target, assigned(rest.slice(1, joined))))
        + (" FROM " + target.text())
        + (joined < where ? ", " + rest.slice(joined + 1, where).text() : "")
        + (" " + rest.from(where).text());
  }

  private String merge(TableReference target, Tokens rest, Optional<String> returned) {
    List<Integer> branches = rest.positions(i -> rest.get(i).is("when"));
    boolean keepsSource = false;
    boolean keepsTarget = false;
    for (int when : branches) {
      Tokens branch = rest.from(when);
      if (branch.get(1).is("not") && !branch.reads(branch.find("then") + 1, "do", "nothing")) {
        keepsTarget |= branch.reads(3, "by", "source");
        keepsSource |= !branch.reads(3, "by", "source");
      }
    }
    Tokens join = rest.slice(1, branches.isEmpty() ? rest.size() : branches.get(0));
    // A source that is a join has an ON of its own, and the last is the MERGE's.
    int on = join.positions(i -> join.get(i).is("on")).stream().reduce(0, (one, later) -> later);
    String kind = keepsSource ? (keepsTarget ? "FULL" : "LEFT") : (keepsTarget ? "RIGHT" : "INNER");
    return "SELECT "
        + returned.orElseGet(() -> found(target, List.of()))
        + (" FROM " + join.slice(0, on).text())
        + (" " + kind + " JOIN " + target.text())
        + (" " + join.from(on).text());
  }

  private static String insert(TableReference target, Tokens rest, Optional<String> returned) {
    boolean listsColumns =
        rest.get(0).is("(") && !rest.get(1).is("select", "with", "values", "table", "(");
    int start = listsColumns ? rest.after(0) : 0;
    int end = rest.splitAt(rest.positions(i -> rest.reads(i, "on", "conflict"))).get(0).size();
    Tokens source = rest.slice(rest.get(start).is("overriding") ? start + 3 : start, end);

    String rows;
    if (source.get(0).is("values", "default")) {
      List<Tokens> lists = source.from(1).split(",");
      rows =
          lists.stream()
              .flatMap(list -> list.inside(0).split(",").stream())
              .filter(value -> value.list().stream().anyMatch(token -> token.is("select")))
              .map(Tokens::text)
              .collect(
                  joining(
                      ", ",
                      "SELECT ",
                      " FROM pg_catalog.generate_series(1, " + lists.size() + ")"));
    } else {
      rows = "SELECT * FROM (" + source.text() + ") AS source";
    }
    return returned
        .map(
            columns ->
                ("SELECT " + columns + " FROM (SELECT FROM (" + rows + ") AS source) AS source, ")
                    + ("pg_catalog.json_populate_record(NULL::" + target.table() + ", '{}') AS ")
                    + target.alias())
        .orElse(rows);
  }

  private String found(TableReference target, List<String> values) {
    String row = target.alias() + (hasRowAddress.test(target.table()) ? ".ctid" : ".*");
    return Stream.concat(Stream.of(row), values.stream()).collect(joining(", "));
  }

  /** The values of a SET list that can read something. A bare parameter would have no type. */
  private static List<String> assigned(Tokens list) {
    List<String> values = new ArrayList<>();
    for (Tokens item : list.split(",")) {
      Tokens value = item.from(item.find("=") + 1);
      Tokens row = value.inside(value.get(0).is("row") ? 1 : 0);
      if (item.get(0).is("(") && row.get(0).is("select", "with")) {
        values.add("(SELECT picked FROM (" + row.text() + ") AS picked)");
        continue;
      }
      (item.get(0).is("(") ? row.split(",") : List.of(value))
          .stream()
              .filter(
                  each ->
                      each.list().stream()
                          .anyMatch(token -> token.isName() && !token.is("default")))
              .forEach(each -> values.add(each.text()));
    }
    return values;
  }

  /** The FROM of an UPDATE or the USING of a DELETE. */
  private static int startOfJoined(Tokens rest) {
    return rest.get(0).is("using")
        ? 0
        : rest.positions(i -> rest.get(i).is("from") && !rest.get(i - 1).is("distinct")).stream()
            .findFirst()
            .orElse(rest.size());
  }

  private static TableReference reference(Tokens query, int start) {
    int name = query.get(start).is("only") ? start + 1 : start;
    int afterName = query.afterName(name);
    int end = query.get(afterName).is("*") ? afterName + 1 : afterName;
    int alias = query.get(end).is("as") ? end + 1 : end;
    // An INSERT's alias needs its AS.
    boolean aliased =
        alias > end
            || (!query.get(0).is("insert")
                && query.get(alias).isName()
                && !query.get(alias).is("set", "using", "where", "returning"));
    end = aliased ? alias + 1 : end;
    return new TableReference(
        query.slice(name, afterName).text(),
        query.get(aliased ? alias : afterName - 1).text(),
        query.slice(start, end).text(),
        end);
  }

  private static Tokens withoutLocks(Tokens statement) {
    List<Token> kept = new ArrayList<>();
    int next = 0;
    while (next < statement.size()) {
      int strength = next + 1;
      while (statement.get(strength).is("no", "key")) {
        strength++;
      }
      if (!statement.get(next).is("for") || !statement.get(strength).is("update", "share")) {
        kept.add(statement.get(next++));
        continue;
      }
      next = strength + 1;
      for (String before = "of"; statement.get(next).is(before); before = ",") {
        next = statement.afterName(next + 1);
      }
      next +=
          statement.reads(next, "skip", "locked") ? 2 : statement.get(next).is("nowait") ? 1 : 0;
    }
    return Tokens.of(kept);
  }
}
