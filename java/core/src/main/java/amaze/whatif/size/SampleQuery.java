package amaze.whatif.size;

import static java.util.stream.Collectors.joining;

import amaze.catalog.BlockSample;
import amaze.catalog.Column;
import amaze.catalog.Table;
import amaze.index.Index;
import amaze.index.Key;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * The SQL that reads a {@link TableSample}. Its time goes with the number of fields, so a key has a
 * hash only where some index could store it once, and a width only where the hash does not tell it.
 *
 * <p>The answer is hexadecimal, with semicolons between: the rows scanned for a predicate, each
 * row's place, and then the fields.
 */
record SampleQuery(Table table, Set<Key> hashed, Set<Key> measured, Optional<String> predicate) {
  static final int MOST_ROWS = 300_000;

  private static final String REPEATING_TYPES =
      "{int2,int4,int8,oid,text,varchar,bpchar,name,bytea,date,time,timestamp,timestamptz,bool,uuid,inet}";

  /** The indexes are of one table, and have the same predicate or none. */
  static SampleQuery of(List<Index> indexes) {
    Set<Key> hashed = new LinkedHashSet<>();
    indexes.stream()
        .filter(Index::deduplicates)
        .flatMap(Index::stored)
        .map(SampleQuery::value)
        .forEach(hashed::add);
    Set<Key> measured = new LinkedHashSet<>();
    indexes.stream()
        .flatMap(Index::stored)
        .map(SampleQuery::value)
        .filter(key -> !hashed.contains(key) || key.column().map(Column::length).orElse(-1) < 0)
        .forEach(measured::add);
    return new SampleQuery(indexes.get(0).table(), hashed, measured, indexes.get(0).predicate());
  }

  /** Keys that differ only in their order or operator class are read once. */
  static Key value(Key key) {
    return Key.of(key.sql(), key.column());
  }

  String sql(double fraction) {
    boolean partitioned = table.storage().partitioned();
    List<String> fields = new ArrayList<>();
    if (partitioned) {
      // Two nodes of Citus can give their shards the same OID.
      fields.add(
          table.storage().layout().isDistributed()
              ? "hashtext(concat(tableoid, pg_postmaster_start_time()))"
              : "tableoid::integer");
    }
    hashed.forEach(key -> fields.add(hash(key)));
    measured.forEach(key -> fields.add(unlessNull(key, width(key))));
    String from = " FROM " + BlockSample.sample(table, fraction, 0);

    return "SELECT array_to_string(ARRAY["
        + (predicate.isPresent() ? "(SELECT to_hex(count(*))" + from + "), " : "'', ")
        + hex("tidsend(place)")
        + IntStream.range(0, fields.size())
            .mapToObj(i -> ", " + hex("int4send(f" + i + ")"))
            .collect(joining())
        + "], ';') FROM (SELECT ctid AS place"
        + IntStream.range(0, fields.size())
            .mapToObj(i -> ", " + fields.get(i) + " AS f" + i)
            .collect(joining())
        + from
        + predicate.map(test -> " WHERE (" + test + ")").orElse("")
        + (" LIMIT " + MOST_ROWS + ") AS sample");
  }

  private static String hex(String bytes) {
    return "coalesce(encode(string_agg(" + bytes + ", ''), 'hex'), '')";
  }

  /** concat() uses the type's own output function, where a cast could run a user's function. */
  private static String hash(Key key) {
    String sql = key.sql();
    String hash =
        switch (key.column().map(Column::type).orElse("")) {
          case "smallint", "integer" -> "hashint4(" + sql + ")";
          case "date", "timestamp without time zone", "timestamp with time zone", "uuid" ->
              "hash_array(ARRAY[" + sql + "])";
          default -> "hashtext(concat(" + sql + "))";
        };
    if (key.column().isPresent()) {
      return unlessNull(key, hash + " | 1");
    }
    // Where a type does not deduplicate, its NULLs do not either.
    String type = "pg_typeof(" + sql + ")";
    return ("CASE WHEN " + type + " = ANY ('" + REPEATING_TYPES + "'::regtype[])")
        + (" AND btequalimage(" + type + ") THEN " + unlessNull(key, hash + " | 1"))
        + " ELSE hashtid(ctid) END";
  }

  /** A computed value has a longer header than it has in a row, whose own takes 24 bytes. */
  private static String width(Key key) {
    return key.column().isPresent()
        ? "pg_column_size(" + key.sql() + ")"
        : "pg_column_size(ROW(" + key.sql() + ")) - 24";
  }

  private static String unlessNull(Key key, String value) {
    return "CASE WHEN " + key.sql() + " IS NULL THEN 0 ELSE " + value + " END";
  }
}
