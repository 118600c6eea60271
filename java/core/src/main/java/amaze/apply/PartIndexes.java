package amaze.apply;

import amaze.catalog.Layout;
import amaze.catalog.Part;
import amaze.catalog.Parts;
import amaze.catalog.Table;
import amaze.db.Database;
import amaze.db.Row;
import amaze.sql.Quoting;
import amaze.text.Json;
import amaze.text.Resources;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What differs when an index of amaze's lies on shards or chunks. */
final class PartIndexes {
  /** In a row of {@link BuildScript#members}. A chunk's index is never attached. */
  static final String CHUNK = "chunk";

  private PartIndexes() {}

  /** A row of owned.sql. */
  static Row owned(Row index, Parts parts) {
    Row counted =
        index
            .with("size", parts.sum("bytes"))
            .with("scans", parts.sum("scans"))
            .with("entries_read", parts.sum("entries_read"))
            .with("table_rows", parts.withoutCopies().sum("table_rows"))
            .with("relations", parts.all().size());
    if (parts.isDistributed()) {
      return counted.with("distributed", true);
    }
    Row whole =
        counted
            .with("partitioned", true)
            .with("names", Json.array(parts.all().stream().map(Part::name).toList()))
            .with("oids", parts.all().stream().map(Part::oid).toList())
            .with("chunk_indexes", Json.array(parts.leaves().stream().map(Part::sql).toList()));
    return parts.leaves().stream().map(Part::slot).distinct().count() < parts.leaves().size()
        ? whole.with(
            "need", "a chunk has an equal index, which TimescaleDB could drop in its place")
        : whole;
  }

  /** A row of parts.sql. */
  static Row unfinished(Row index, Parts parts) {
    return index.with("size", parts.sum("bytes"));
  }

  /** A hypertable and its chunks in the form of a partitioned table, or else the same members. */
  static List<Row> withChunks(Database database, long table, List<Row> members) {
    List<Part> parts = Parts.locate(database, List.of(table));
    if (parts.isEmpty() || parts.get(0).worker().isPresent()) {
      return members;
    }
    List<Row> all = new ArrayList<>(List.of(members.get(0).with("kind", "p")));
    String sql = Resources.sql(PartIndexes.class, "chunk-members.sql");
    all.addAll(database.query(sql, table));
    return all;
  }

  /**
   * Before version 2.22, TimescaleDB knows a chunk's index only if it has built that itself, and
   * would leave the others behind when the hypertable's is dropped.
   */
  static boolean adoptsChunkIndexes(Database database) {
    return database.exists("SELECT WHERE to_regclass('_timescaledb_catalog.chunk_index') IS NULL");
  }

  /** PL/pgSQL that fails if a chunk has come since these members were read. */
  static String checkOfChunks(List<Row> members) {
    String known = Quoting.array(members.stream().map(member -> member.text("oid")).toList());
    return ("IF EXISTS (SELECT FROM pg_catalog.pg_inherits JOIN pg_catalog.pg_class c ON c.oid OPERATOR(pg_catalog.=) inhrelid"
            + " WHERE inhparent OPERATOR(pg_catalog.=) '%s' AND relkind OPERATOR(pg_catalog.=) 'r'"
            + " AND inhrelid OPERATOR(pg_catalog.<>) ALL ('%s')) THEN RAISE lock_not_available; END IF;")
        .formatted(members.get(0).text("oid"), known);
  }

  /** Why an index of this table cannot be hidden, and so cannot have a trial. */
  static Optional<String> whyNotHidden(Table table) {
    Layout layout = table.storage().layout();
    return layout
        .parts()
        .map(
            any ->
                "amaze cannot hide an index of "
                    + (layout.isDistributed() ? "a distributed table" : "a hypertable"));
  }
}
