package amaze.snapshot;

import amaze.db.Database;
import amaze.db.Row;
import amaze.sql.Constants;
import amaze.sql.Expression;
import amaze.sql.Expression.Syntax;
import amaze.sql.Token;
import amaze.sql.Tokens;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Which columns are compared with each other, and with which constants of the schema. A partition's
 * column is its root's.
 */
final class ColumnGroups {
  /** A column of a table, or an expression on its columns without brackets. */
  record Member(long table, String name) {}

  /**
   * The constants that one object of the schema compares a column with, and all names in that
   * object.
   */
  private record Compared(Set<String> names, List<String> literals) {}

  private final Map<Long, Long> roots = new HashMap<>();
  private final Map<Member, Member> parents = new HashMap<>();
  private final Map<Member, Set<String>> bounds = new HashMap<>();
  private final Map<String, List<Compared>> compared = new HashMap<>();
  private final Set<String> literals = new HashSet<>(List.of("", "0"));

  ColumnGroups(Database database, JsonNode objects) {
    List<Row> links = database.query(ScratchDatabase.sql("links.sql"));
    links.stream()
        .filter(row -> row.text("kind").equals("root"))
        .forEach(row -> roots.put(row.integer("one"), row.integer("other")));
    for (Row row : links) {
      if (row.text("kind").equals("key")) {
        join(
            column(row.integer("one"), row.text("one_column")),
            column(row.integer("other"), row.text("other_column")));
      } else if (row.text("kind").equals("bounds")) {
        bounds
            .computeIfAbsent(
                column(row.integer("one"), row.text("one_column")), any -> new HashSet<>())
            .addAll(literalsOf(row.text("bounds")));
      }
    }
    for (JsonNode object : objects) {
      if (object
          .path("kind")
          .asText()
          .matches("type|constraint|index|partition|view|policy|rule|statistics")) {
        read(object.path("sql").asText());
      }
    }
  }

  Member column(long table, String name) {
    return new Member(roots.getOrDefault(table, table), name);
  }

  Member expression(long table, Tokens sql) {
    // Without its schema, which a plan shows only where the search path lacks it.
    List<String> words = new ArrayList<>();
    for (int i = 0; i < sql.size(); i++) {
      if (!sql.get(i).is("(", ")", ".") && !sql.get(i + 1).is(".")) {
        words.add(sql.get(i).isName() ? sql.get(i).name() : sql.get(i).text());
      }
    }
    return column(table, String.join(" ", words));
  }

  void join(Member one, Member other) {
    if (!group(one).equals(group(other))) {
      parents.put(group(one), group(other));
    }
  }

  /** The one member that stands for all which are joined to this one. */
  Member group(Member member) {
    Member top = member;
    while (parents.containsKey(top)) {
      top = parents.get(top);
    }
    if (!top.equals(member)) {
      parents.put(member, top);
    }
    return top;
  }

  /**
   * Those that a statement's constant must keep its place among, for a plan to use a partition or
   * an index.
   */
  Set<String> constants(Member member, String table) {
    Set<String> found = new HashSet<>(bounds.getOrDefault(member, Set.of()));
    compared.getOrDefault(member.name(), List.of()).stream()
        .filter(each -> each.names().contains(table))
        .forEach(each -> found.addAll(each.literals()));
    return found;
  }

  /** All that the schema's constraints, indexes, views, partitions and enums show. */
  Set<String> literals() {
    return literals;
  }

  private void read(String sql) {
    Set<String> names = Tokens.of(sql).names();
    literals.addAll(literalsOf(sql));
    for (Constants.Constant constant : new Constants(sql).all()) {
      constant
          .comparedWith()
          .map(Expression::uncast)
          .map(
              other ->
                  other.is(Syntax.COLUMN) ? other.name() : expression(0, other.tokens()).name())
          .ifPresent(
              name ->
                  compared
                      .computeIfAbsent(name, any -> new ArrayList<>())
                      .add(new Compared(names, constant.literals())));
    }
  }

  private static List<String> literalsOf(String sql) {
    return Tokens.of(sql).list().stream().filter(Token::isLiteral).map(Token::value).toList();
  }
}
