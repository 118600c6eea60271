package amaze.whatif.writes;

import amaze.catalog.Parts;
import amaze.catalog.Table;
import amaze.db.Database;
import amaze.text.Json;
import com.fasterxml.jackson.databind.node.ObjectNode;

/** The counters of a distributed table or a hypertable, which are those of its shards or chunks. */
final class PartWrites {
  private static final String INDEXES =
      "SELECT indexrelid AS oid, relname FROM pg_index JOIN pg_class ON oid = indexrelid WHERE indrelid = ?::oid";

  private PartWrites() {}

  static TableCounters of(Database database, Table table, Parts parts, boolean byRange) {
    Parts once = parts.withoutCopies();
    ObjectNode indexes = Json.object();
    Parts.complete(
            database,
            database.query(INDEXES, table.oid()),
            (index, its) ->
                index
                    .with("rows", its.withoutCopies().sum("rows"))
                    .with("pages", its.withoutCopies().sum("pages")))
        .stream()
        .filter(index -> index.optional("rows").isPresent())
        .forEach(
            index ->
                indexes
                    .putObject(index.text("relname"))
                    .put("rows", index.number("rows"))
                    .put("pages", index.number("pages")));
    return new TableCounters(
        once.sum("rows"),
        once.sum("inserted"),
        once.sum("updated"),
        once.sum("hot_updated"),
        byRange || !parts.isDistributed(),
        indexes);
  }
}
