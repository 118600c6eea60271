package amaze.snapshot;

import static java.util.stream.Collectors.joining;

import amaze.db.Database;
import amaze.db.Sandbox;
import amaze.db.Session;
import amaze.snapshot.ExtendedStatistics.Dimension;
import amaze.sql.Quoting;
import com.fasterxml.jackson.databind.JsonNode;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Writes pg_statistic_ext_data. Its types have no input function, so their bytes are made here, as
 * mvdistinct.c, dependencies.c and mcv.c lay them out.
 */
final class ExtendedStatisticsLoader {
  private static final int N_DISTINCT_MAGIC = 0xA352BFA4;
  private static final int DEPENDENCIES_MAGIC = 0xB4549A2C;

  /** The rows from which a list is made grow with the square of its length. */
  private static final int MOST_COMMON = 500;

  private final Database database;
  private final boolean hasInherited;
  private final ByteOrder order;

  ExtendedStatisticsLoader(Session loader) {
    database = loader.database();
    hasInherited = loader.version() >= 15;
    // The control file's version is a small number.
    order =
        database
                .row("SELECT pg_read_binary_file('global/pg_control', 8, 2) = '\\x0000' AS big")
                .isTrue("big")
            ? ByteOrder.BIG_ENDIAN
            : ByteOrder.LITTLE_ENDIAN;
    for (String type : List.of("pg_ndistinct", "pg_dependencies", "pg_mcv_list")) {
      database.command(
          "CREATE FUNCTION pg_temp.as_%1$s(bytea) RETURNS %1$s LANGUAGE internal STRICT AS 'byteasend'"
              .formatted(type));
    }
  }

  void load(JsonNode snapshot, Sandbox sandbox) {
    for (ExtendedStatistics object : ExtendedStatistics.in(database)) {
      List<JsonNode> its =
          snapshot
              .path("extended_statistics")
              .valueStream()
              .filter(each -> each.path("schema").asText().equals(object.row().text("schema")))
              .filter(each -> each.path("name").asText().equals(object.row().text("name")))
              .limit(hasInherited ? 2 : 1)
              .toList();
      if (!its.isEmpty()) {
        List<String> types =
            object.dimensions().stream().map(dimension -> object.type(dimension, sandbox)).toList();
        its.forEach(data -> insert(object, types, data));
      }
    }
  }

  private void insert(ExtendedStatistics object, List<String> types, JsonNode data) {
    // A table of the base types, which runs no code of the snapshot's. Other types get no values.
    List<Optional<String>> plain =
        types.stream()
            .map(
                type ->
                    database
                        .first(
                            "SELECT format_type(base, -1) AS sql FROM amaze_snapshot.types WHERE type = ?::oid AND amaze_snapshot.is_plain(type)",
                            type)
                        .map(row -> row.text("sql")))
            .toList();
    String columns =
        IntStream.range(0, types.size())
            .mapToObj(i -> "c" + i + " " + plain.get(i).orElse("text"))
            .collect(joining(", "));
    database.command("CREATE TEMPORARY TABLE common (place integer, " + columns + ")");
    String common =
        plain.stream().allMatch(Optional::isPresent)
            ? common(types.size(), data.path("common"))
            : "";
    database.command("DELETE FROM pg_statistic WHERE starelid = 'pg_temp.common'::regclass");
    List<Dimension> dimensions = object.dimensions();
    for (int i = 0; i < dimensions.size(); i++) {
      int number = -dimensions.get(i).number();
      if (number > 0) {
        database.change(
            "SELECT amaze_snapshot.set_statistics('pg_temp.common'::regclass, ?::integer, oid, typcollation, ?::jsonb) FROM pg_type WHERE oid = ?::oid",
            number,
            data.path("expressions").has(number - 1)
                ? data.path("expressions").get(number - 1)
                : "{\"inherited\": false, \"null_frac\": 0, \"avg_width\": 0, \"n_distinct\": 0, \"slots\": []}",
            types.get(i));
      }
    }
    // PostgreSQL 14 has a row already, and must never be without one.
    database.change(
        ("WITH old AS (DELETE FROM pg_statistic_ext_data WHERE stxoid = ?::oid AND ?::boolean RETURNING 1)"
                + " INSERT INTO pg_statistic_ext_data SELECT ?::oid, %s pg_temp.as_pg_ndistinct(decode(nullif(?, ''), 'hex')),"
                + " pg_temp.as_pg_dependencies(decode(nullif(?, ''), 'hex')), pg_temp.as_pg_mcv_list(decode(nullif(?, ''), 'hex')),"
                + " (SELECT array_agg(s ORDER BY staattnum) FROM pg_statistic s WHERE starelid = 'pg_temp.common'::regclass)"
                + " FROM (SELECT count(*) FROM old) AS deleted")
            .formatted(hasInherited ? data.path("inherited").asBoolean() + "," : ""),
        object.row().text("oid"),
        !hasInherited,
        object.row().text("oid"),
        items(N_DISTINCT_MAGIC, data.path("n_distinct"), dimensions),
        items(DEPENDENCIES_MAGIC, data.path("dependencies"), dimensions),
        common);
    database.command("DROP TABLE pg_temp.common");
  }

  /** Both kinds are a list of a number with some dimensions. */
  private String items(int magic, JsonNode items, List<Dimension> dimensions) {
    if (items.isEmpty()) {
      return "";
    }
    ByteBuffer bytes =
        ByteBuffer.allocate(12 + items.size() * (12 + 2 * dimensions.size())).order(order);
    bytes.putInt(magic).putInt(1).putInt(items.size());
    for (JsonNode item : items) {
      List<Integer> places =
          item.path("dimensions").valueStream().map(JsonNode::asInt).distinct().toList();
      if (places.size() < 2
          || places.stream().anyMatch(place -> place < 0 || place >= dimensions.size())) {
        throw SnapshotFile.damaged("the snapshot", "its extended statistics name no columns");
      }
      bytes.putDouble(item.path("value").asDouble());
      if (magic == N_DISTINCT_MAGIC) {
        bytes.putInt(places.size());
      } else {
        bytes.putShort((short) places.size());
      }
      places.forEach(place -> bytes.putShort((short) dimensions.get(place).number()));
    }
    return HexFormat.of().formatHex(bytes.array(), 0, bytes.position());
  }

  /**
   * ANALYZE makes the list from rows that put its items in order, and then each gets its
   * frequencies.
   */
  private String common(int dimensions, JsonNode all) {
    List<JsonNode> items = all.valueStream().limit(MOST_COMMON).toList();
    if (items.isEmpty() || dimensions < 2) {
      return "";
    }
    List<String> names = IntStream.range(0, dimensions).mapToObj(i -> "c" + i).toList();
    // Literals without a type, since a cast from text could be a function of the snapshot's.
    String rows =
        IntStream.range(0, items.size())
            .mapToObj(
                place ->
                    IntStream.range(0, dimensions)
                        .mapToObj(i -> items.get(place).path("values").path(i))
                        .map(value -> value.isTextual() ? Quoting.literal(value.asText()) : "NULL")
                        .collect(joining(", ", "(" + place + ", ", ")")))
            .collect(joining(", "));
    database.command("INSERT INTO pg_temp.common VALUES " + rows);
    database.change(
        "INSERT INTO pg_temp.common SELECT common.* FROM pg_temp.common, generate_series(place, ?::integer)",
        items.size());
    database.command(
        "CREATE STATISTICS amaze_snapshot.common (mcv) ON "
            + String.join(", ", names)
            + " FROM pg_temp.common;"
            + " ALTER STATISTICS amaze_snapshot.common SET STATISTICS 10000; ANALYZE pg_temp.common");
    String list =
        database
            .row(
                "SELECT encode(stxdmcv::bytea, 'hex') AS list FROM pg_statistic_ext_data JOIN pg_statistic_ext s ON s.oid = stxoid"
                    + " WHERE stxrelid = 'pg_temp.common'::regclass")
            .optional("list")
            .orElse("");
    ByteBuffer bytes = ByteBuffer.wrap(HexFormat.of().parseHex(list)).order(order);
    if (list.isEmpty() || bytes.getInt(8) != items.size()) {
      return "";
    }
    // The items are last: a flag for each NULL, two frequencies, and the number of each value.
    int size = 3 * dimensions + 16;
    for (int i = 0; i < items.size(); i++) {
      int at = bytes.capacity() - (items.size() - i) * size + dimensions;
      bytes
          .putDouble(at, items.get(i).path("frequency").asDouble())
          .putDouble(at + 8, items.get(i).path("base_frequency").asDouble());
    }
    return HexFormat.of().formatHex(bytes.array());
  }
}
