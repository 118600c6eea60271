package amaze.index.unused;

import amaze.catalog.Bytes;
import amaze.db.Row;
import amaze.sql.Quoting;
import amaze.text.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An index that exists. On a partitioned table it stands for those of the partitions too. */
public final class BuiltIndex {
  private final Row row;
  private final IndexSignature signature;
  private final List<BuiltIndex> members = new ArrayList<>();
  private BuiltIndex root = this;

  BuiltIndex(Row row) {
    this.row = row;
    this.signature = IndexSignature.of(row);
    members.add(this);
  }

  void attachTo(BuiltIndex parent) {
    root = parent;
    parent.members.add(this);
  }

  public String name() {
    return row.text("name");
  }

  /** With its schema, as in SQL. */
  public String sql() {
    return qualified(row, "quoted_name");
  }

  public String table() {
    return qualified(row, "quoted_table");
  }

  public String drop() {
    return "DROP INDEX " + (isPartitioned() ? "" : "CONCURRENTLY ") + sql() + ";";
  }

  /** The statement that brings it back. The server's own would leave out the partitions. */
  public String definition() {
    String start = row.text("quoted_name") + " ON ";
    return row.text("definition")
            .replaceFirst(Pattern.quote(start + "ONLY "), Matcher.quoteReplacement(start))
        + ";";
  }

  public Bytes size() {
    return new Bytes(sum("size"));
  }

  public long scans() {
    return sum("scans");
  }

  /** The index entries that its scans have returned. */
  public long entriesRead() {
    return sum("entries_read");
  }

  /** Whether only its scans decide that. */
  public boolean mayBeUnused() {
    return isValid() && !refusesDuplicates() && !isRequired();
  }

  /** Whether amaze has built it, and so may drop it. */
  boolean isOfAmaze() {
    return root.row.isTrue("of_amaze");
  }

  static String qualified(Row row, String column) {
    return Quoting.oneLine(row.text("quoted_schema")) + "." + Quoting.oneLine(row.text(column));
  }

  Row row() {
    return row;
  }

  IndexSignature signature() {
    return signature;
  }

  /** The index that DROP INDEX must name to remove this one. */
  BuiltIndex root() {
    return root;
  }

  List<BuiltIndex> members() {
    return members;
  }

  /** The members that hold entries. */
  List<BuiltIndex> leaves() {
    return members.stream().filter(member -> !member.isPartitioned()).toList();
  }

  public long oid() {
    return row.integer("oid");
  }

  public long tableOid() {
    return row.integer("table_oid");
  }

  public boolean isAttached() {
    return row.integer("root") != oid();
  }

  public boolean isPartitioned() {
    return row.isTrue("partitioned");
  }

  /** Whether Citus has it on shards. */
  public boolean isDistributed() {
    return row.isTrue("distributed");
  }

  /** Whether TimescaleDB has it on chunks. */
  public boolean isOnHypertable() {
    return row.isTrue("hypertable");
  }

  public boolean isValid() {
    return row.isTrue("valid");
  }

  /** Whether a constraint, replication, CLUSTER, an extension or another object relies on it. */
  public boolean isRequired() {
    return isAttached() || members.stream().anyMatch(member -> member.row.isTrue("required"));
  }

  /** An invalid index refuses duplicates too, if its build got far enough. */
  public boolean refusesDuplicates() {
    return row.isTrue("is_unique")
        && (isValid() || leaves().stream().anyMatch(leaf -> leaf.row.isTrue("ready")));
  }

  /** Whether nothing is lost if the other one goes. A deferrable key cannot serve ON CONFLICT. */
  public boolean duplicates(BuiltIndex other) {
    return signature.covers(other.signature)
        && other.signature.covers(signature)
        && (!other.refusesDuplicates()
            || (refusesDuplicates()
                && row.isTrue("immediate")
                && row.isTrue("nulls_not_distinct") == other.row.isTrue("nulls_not_distinct")));
  }

  /** Whether it can serve every scan of another index of its table. */
  public boolean covers(BuiltIndex other) {
    return signature.covers(other.signature);
  }

  /** The columns of each foreign key of its table, and of that table's partitions. */
  public List<List<String>> foreignKeys() {
    return members.stream()
        .flatMap(member -> member.row.json("foreign_keys").valueStream())
        .map(Json::texts)
        .distinct()
        .toList();
  }

  /** How many of a foreign key's columns it can look up. */
  public long columnsServed(List<String> foreignKey) {
    return signature.columnsServed(foreignKey);
  }

  public boolean isPartial() {
    return signature.predicate().isPresent();
  }

  public boolean hasExpression() {
    return signature.hasExpression();
  }

  public boolean isPrimaryKey() {
    return row.isTrue("is_primary");
  }

  /** Whether the caller may read its table. */
  public boolean isReadable() {
    return row.isTrue("readable");
  }

  /** The OID of its table or, for a partition, of the table at the top. */
  public long rootTableOid() {
    return row.integer("table_root");
  }

  /** Its own, and those of its partitions. */
  public List<Long> oids() {
    return members.stream().map(BuiltIndex::oid).toList();
  }

  /** As plans name it and its partitions. */
  public List<String> names() {
    return members.stream().map(BuiltIndex::name).toList();
  }

  private long sum(String column) {
    return members.stream().mapToLong(member -> member.row.integer(column)).sum();
  }
}
