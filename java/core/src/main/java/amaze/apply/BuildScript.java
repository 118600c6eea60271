package amaze.apply;

import static java.nio.charset.StandardCharsets.UTF_8;

import amaze.catalog.Table;
import amaze.db.Database;
import amaze.db.Row;
import amaze.index.CreateIndex;
import amaze.sql.Quoting;
import amaze.text.Resources;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;

/** The statements with which a DBA builds an index by hand, without blocking writes. */
public final class BuildScript {
  /** What is left of a name beside a partition's oid. */
  private static final int STEM_BYTES = 52;

  private static final int DIGEST_BYTES = 9;

  private BuildScript() {}

  /**
   * One statement or comment a line. A partitioned index is made on the parent alone, and each
   * partition's index is built concurrently and then attached, as the manual describes.
   */
  public static List<String> of(Database database, CreateIndex statement) {
    Table table = statement.index().table();
    if (table.storage().buildsConcurrently()) {
      return List.of(statement.ddl());
    }
    List<Row> members = members(database, table.oid());
    boolean hypertable = table.storage().layout().isHypertable();
    if (hypertable && !PartIndexes.adoptsChunkIndexes(database)) {
      return List.of(
          "-- This blocks writes to each chunk while its index is built.", statement.ddl());
    }
    if (hasForeignTable(members)) {
      return List.of(
          "-- A partition is a foreign table, so this cannot be concurrent: it blocks writes until it is done.",
          statement.ddl());
    }
    List<String> lines = new ArrayList<>();
    lines.add(
        (hypertable
                ? "-- These steps index the chunks that %s has now without blocking writes. Chunks made after the first step get the index by themselves."
                : "-- One CREATE INDEX would block writes to the partitioned table %s until it is done. These steps take only brief locks.")
            .formatted(table.sql()));
    BiFunction<Row, String, List<String>> create =
        (member, name) ->
            List.of(
                statement.ddlOn(
                    inSchemaOf(member, Quoting.oneLine(member.text("name"))),
                    name,
                    isLeaf(member)));
    attached(members, statement.name().orElseThrow(), create).forEach(sql -> lines.add(sql + ";"));
    return lines;
  }

  /** A table and its partitions, each after its parent. */
  static List<Row> members(Database database, long tableOid) {
    List<Row> members = database.query(Resources.sql(BuildScript.class, "members.sql"), tableOid);
    return PartIndexes.withChunks(database, tableOid, members);
  }

  static boolean hasForeignTable(List<Row> members) {
    return members.stream().anyMatch(member -> member.text("kind").equals("f"));
  }

  static boolean isLeaf(Row member) {
    return !member.text("kind").equals("p");
  }

  static String inSchemaOf(Row member, String quotedName) {
    return Quoting.oneLine(member.text("schema")) + "." + quotedName;
  }

  /**
   * Makes each member's index, and attaches it to its parent's.
   *
   * @param create the statements that give a member an index of this quoted name
   */
  static List<String> attached(
      List<Row> members, String index, BiFunction<Row, String, List<String>> create) {
    List<String> statements = new ArrayList<>();
    Map<String, String> indexes = new HashMap<>();
    for (Row member : members) {
      String name = CreateIndex.quotedName(name(index, member));
      indexes.put(member.text("oid"), inSchemaOf(member, name));
      statements.addAll(create.apply(member, name));
      String attach = " ATTACH PARTITION " + inSchemaOf(member, name);
      member
          .optional("parent")
          .filter(any -> !member.text("kind").equals(PartIndexes.CHUNK))
          .ifPresent(parent -> statements.add("ALTER INDEX " + indexes.get(parent) + attach));
    }
    return statements;
  }

  /**
   * The name of an index's share on a table or partition. Long names can differ only at their end.
   */
  private static String name(String index, Row member) {
    if (member.optional("parent").isEmpty()) {
      return index;
    }
    String stem = index;
    if (stem.getBytes(UTF_8).length > STEM_BYTES) {
      while (stem.getBytes(UTF_8).length > STEM_BYTES - DIGEST_BYTES) {
        stem = stem.substring(0, stem.offsetByCodePoints(stem.length(), -1));
      }
      stem += "_" + Integer.toHexString(index.hashCode());
    }
    return stem + "_" + member.text("oid");
  }
}
