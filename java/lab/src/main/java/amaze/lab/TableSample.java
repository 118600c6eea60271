package amaze.lab;

import amaze.bench.Client;
import amaze.sql.Quoting;
import amaze.text.Json;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Some rows of a table, from which conditions take their values. */
final class TableSample {
  private static final int ROWS = 300;

  /**
   * A column.
   *
   * @param category as in pg_type: N for numbers, D for dates and times, S for text
   * @param sorted its values in the sample as literals, without NULL
   */
  record Field(String sql, String name, String category, List<String> sorted, boolean few) {}

  private final String table;
  private final List<Field> fields = new ArrayList<>();
  private final List<JsonNode> rows;

  /** Half of them are drawn as often as they are referred to, since those are asked for most. */
  TableSample(Client client, String table, Optional<Reference> referring) {
    this.table = table;
    client.execute("CREATE TEMP TABLE sample AS SELECT * FROM " + some(table));
    referring.ifPresent(
        reference ->
            client.execute(
                ("INSERT INTO sample SELECT "
                        + table
                        + ".* FROM "
                        + table
                        + ", "
                        + some(reference.table()))
                    + (" WHERE " + reference.condition())));
    rows = client.column("SELECT to_json(sample) FROM sample").stream().map(Json::parse).toList();
    for (List<String> column :
        client.rows(
            "SELECT attname, typcategory FROM pg_attribute JOIN pg_type t ON t.oid = atttypid"
                + " WHERE attrelid = 'sample'::regclass AND attnum > 0 ORDER BY attnum")) {
      String name = column.get(0);
      List<String> sorted =
          client.column(
              "SELECT quote_literal(NAME) FROM sample WHERE NAME IS NOT NULL ORDER BY NAME"
                  .replace("NAME", name));
      long distinct = sorted.stream().distinct().count();
      if (distinct > 1) {
        fields.add(new Field(table + "." + name, name, column.get(1), sorted, distinct <= 30));
      }
    }
    client.execute("DROP TABLE sample");
  }

  String table() {
    return table;
  }

  Field field(Random random, Predicate<Field> preferred) {
    List<Field> fitting = fields.stream().filter(preferred).toList();
    return SeededRandom.of(fitting.isEmpty() ? fields : fitting, random);
  }

  /** Conditions that one real row fulfils, so that they are as correlated as its columns. */
  List<String> conditions(int count, boolean plain, Random random) {
    JsonNode row = SeededRandom.of(rows, random);
    return Stream.generate(() -> field(random, each -> each.few() || random.nextBoolean()))
        .limit(count)
        .distinct()
        .map(field -> condition(field, row.path(field.name()), plain, random))
        .toList();
  }

  private static String some(String table) {
    return "(SELECT * FROM " + table + " ORDER BY hashtid(ctid) LIMIT " + ROWS + ") AS " + table;
  }

  private static String condition(Field field, JsonNode value, boolean plain, Random random) {
    if (value.isNull()) {
      return field.sql() + " IS NULL";
    }
    String literal = Quoting.literal(value.asText());
    int form = plain ? 1 + random.nextInt(8) : random.nextInt(10);
    if (form == 0 && random.nextBoolean()) {
      return "to_tsvector('simple', "
          + field.sql()
          + "::text) @@ plainto_tsquery('simple', "
          + literal
          + ")";
    }
    if (form == 0 || form == 9) {
      return opaque(field, value.asText(), literal);
    }
    if (form == 1) {
      return field.sql() + " IN (" + literal + ", " + SeededRandom.of(field.sorted(), random) + ")";
    }
    if (field.few() || form == 2) {
      return field.sql() + " = " + literal;
    }
    if (field.category().equals("S")) {
      String start = value.asText().substring(0, Math.min(value.asText().length(), form - 1));
      return field.sql() + " LIKE " + Quoting.literal(start.replace("\\", "\\\\") + "%");
    }
    List<String> sorted = field.sorted();
    int width = (int) Math.pow(sorted.size() / 2.0, random.nextDouble());
    int from = random.nextInt(sorted.size() - width);
    return switch (form) {
      case 3 -> field.sql() + " >= " + sorted.get(sorted.size() - 1 - width);
      case 4 -> field.sql() + " <= " + sorted.get(width);
      default -> field.sql() + " BETWEEN " + sorted.get(from) + " AND " + sorted.get(from + width);
    };
  }

  /** The planner has no statistics for these, and guesses. */
  private static String opaque(Field field, String value, String literal) {
    return switch (field.category()) {
      case "S" -> "substr(" + field.sql() + ", 1, 1) = substr(" + literal + ", 1, 1)";
      case "D" ->
          "extract(year FROM " + field.sql() + ") = " + value.substring(0, value.indexOf('-'));
      default -> "coalesce(" + field.sql() + ", " + literal + ") = " + literal;
    };
  }
}
