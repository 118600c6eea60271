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
    if (!table.storage().partitioned()) {
      return List.of(statement.ddl());
    }
    List<Row> members =
        database.query(Resources.sql(IndexBuilder.class, "members.sql"), table.oid());
    if (members.stream().anyMatch(member -> member.text("kind").equals("f"))) {
      return List.of(
          "-- A partition is a foreign table, so this cannot be concurrent: it blocks writes until it is done.",
          statement.ddl());
    }
    List<String> lines = new ArrayList<>();
    lines.add(
        "-- One CREATE INDEX would block writes to the partitioned table "
            + table.sql()
            + " until it is done. These steps take only brief locks.");
    Map<String, String> indexes = new HashMap<>();
    for (Row member : members) {
      String schema = Quoting.oneLine(member.text("schema")) + ".";
      String name = CreateIndex.quotedName(name(statement.name().orElseThrow(), member));
      indexes.put(member.text("oid"), schema + name);
      lines.add(
          statement.ddlOn(
                  schema + Quoting.oneLine(member.text("name")),
                  name,
                  !member.text("kind").equals("p"))
              + ";");
      member
          .optional("parent")
          .ifPresent(
              parent ->
                  lines.add(
                      "ALTER INDEX "
                          + indexes.get(parent)
                          + " ATTACH PARTITION "
                          + schema
                          + name
                          + ";"));
    }
    return lines;
  }

  /**
   * The name of an index's share on a table or partition. Long names can differ only at their end.
   */
  static String name(String index, Row member) {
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
