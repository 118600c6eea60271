package amaze.apply;

import amaze.db.Row;
import amaze.sql.Quoting;
import amaze.text.Json;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * One of amaze's indexes as the catalog has it now, with those of its partitions. Its scans include
 * the replicas'.
 *
 * @param hiddenFrom the query identifiers of the statements that cannot use it
 */
public record ManagedIndex(Build build, Row facts, Set<Long> hiddenFrom) {
  /** With its schema. */
  String sql() {
    return facts.text("quoted");
  }

  public String owner() {
    return facts.text("owner");
  }

  public boolean isUnique() {
    return facts.isTrue("is_unique");
  }

  boolean isValid() {
    return facts.isTrue("valid");
  }

  boolean isPartitioned() {
    return facts.isTrue("partitioned");
  }

  public boolean isDistributed() {
    return facts.isTrue("distributed");
  }

  /** How many relations a DROP INDEX locks. */
  int relations() {
    return facts.optional("relations").map(Integer::parseInt).orElse(oids().size());
  }

  /** What REINDEX must name. TimescaleDB refuses the index of a hypertable itself. */
  List<String> rebuiltAs() {
    return facts.optional("chunk_indexes").isPresent()
        ? Json.texts(facts.json("chunk_indexes"))
        : List.of(sql());
  }

  /** What has come to rest on it, so that it is no longer amaze's to drop. */
  Optional<String> need() {
    return facts.optional("need");
  }

  public long tableOid() {
    return facts.integer("table_oid");
  }

  /** The table as statements name it: its own, or the root of that partition. */
  public long rootOid() {
    return facts.integer("root_oid");
  }

  /** Whether its partition has got it only because an earlier one has the same. */
  public boolean isInherited() {
    return rootOid() != tableOid() && !build.predictsSaving();
  }

  /** Whether it is on a partition that has no rows yet. */
  public boolean awaitsRows() {
    return rootOid() != tableOid() && tableRows() == 0;
  }

  /** The rows of its table now, over those at the build. */
  public double growth() {
    return Math.max(1, tableRows()) / Math.max(1, build.tableRows());
  }

  public long scans() {
    return facts.integer("scans");
  }

  /** The index entries that its scans have returned. */
  public long entriesRead() {
    return facts.integer("entries_read");
  }

  public long oid() {
    return facts.integer("oid");
  }

  /** Whether a restore or somebody's REINDEX has put another index in its place. */
  boolean isReplaced() {
    return oid() != build.indexOid();
  }

  /** The rows of its table, as VACUUM or ANALYZE last saw them. */
  public double tableRows() {
    return facts.number("table_rows");
  }

  /** As plans name it and its partitions' indexes. */
  public List<String> names() {
    return Json.texts(facts.json("names"));
  }

  public List<Long> oids() {
    return oids(facts);
  }

  static List<Long> oids(Row facts) {
    return facts.json("oids").valueStream().map(JsonNode::asLong).toList();
  }

  ObjectNode columns() {
    return Json.object()
        .put("index_oid", facts.integer("oid"))
        .put("index_name", facts.text("name"))
        .put("schema_name", facts.text("schema"))
        .put("table_oid", facts.integer("table_oid"))
        .put(
            "table_name",
            Quoting.oneLine(facts.text("quoted_schema"))
                + "."
                + Quoting.oneLine(facts.text("quoted_table")))
        .put("size_bytes", facts.integer("size"));
  }
}
