package amaze.catalog;

import amaze.db.Row;
import amaze.db.Worker;
import amaze.sql.Quoting;
import java.util.Optional;

/**
 * One placement of a Citus shard, or one chunk of a hypertable, or the index of either.
 *
 * @param place a row of shards.sql or chunks.sql
 * @param figures a row of part-figures.sql, with no values if its server lacks the relation
 */
public record Part(Row place, Row figures) {
  public String schema() {
    return place.text("schema");
  }

  public String name() {
    return place.text("name");
  }

  /** On one line. */
  public String sql() {
    return Quoting.oneLine(Quoting.name(schema())) + "." + Quoting.oneLine(Quoting.name(name()));
  }

  /** The chunk's OID, or that of the coordinator's relation of which it is a shard. */
  public long oid() {
    return place.integer("member");
  }

  /** The same for shards that are colocated, and for the indexes of one chunk. */
  public String slot() {
    return place.text("slot");
  }

  /** Whether it holds rows or entries itself. */
  public boolean isLeaf() {
    return place.isTrue("leaf");
  }

  /** None for a chunk. */
  public Optional<Worker> worker() {
    return place.optional("host").map(any -> Worker.of(place));
  }

  public double figure(String column) {
    return figures.optional(column).map(Double::parseDouble).orElse(0.0);
  }
}
