package amaze.plan;

import amaze.catalog.Column;
import amaze.catalog.Part;
import amaze.catalog.Table;
import amaze.db.Database;
import amaze.index.Index;
import amaze.text.Json;
import amaze.text.Resources;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * Chooses the relations on which HypoPG must create an index of a partitioned table. HypoPG gives
 * each partition the column numbers of the relation that the index was created on. After a DROP
 * COLUMN, or in an attached table, those numbers can mean other columns.
 */
final class PartitionColumns {
  private static final String MEMBERS =
      Resources.sql(PartitionColumns.class, "partition-columns.sql");

  /** The table or one of its partitions, with the number of each column by its name. */
  private record Member(String sql, boolean isLeaf, JsonNode numbers, List<Member> partitions) {
    Stream<Member> leaves() {
      return isLeaf ? Stream.of(this) : partitions.stream().flatMap(Member::leaves);
    }

    boolean numbersLike(Member other, Set<Column> columns) {
      return columns.stream()
          .allMatch(
              column -> numbers.path(column.name()).equals(other.numbers.path(column.name())));
    }
  }

  private final Database database;
  private final Map<Table, Member> roots = new ConcurrentHashMap<>();

  PartitionColumns(Database database) {
    this.database = database;
  }

  /** The fewest relations that cover all partitions, each with the right columns. */
  List<String> relationsFor(Index index) {
    Table table = index.table();
    if (table.storage().layout().isHypertable()) {
      return table.storage().layout().chunks().stream().map(Part::sql).toList();
    }
    return table.storage().partitioned()
        ? cover(roots.computeIfAbsent(table, this::read), index.dependencies()).toList()
        : List.of(table.sql());
  }

  private static Stream<String> cover(Member member, Set<Column> columns) {
    return member.leaves().allMatch(leaf -> leaf.numbersLike(member, columns))
        ? Stream.of(member.sql())
        : member.partitions().stream().flatMap(partition -> cover(partition, columns));
  }

  private Member read(Table table) {
    Map<String, List<Member>> byParent = new HashMap<>();
    database
        .query(MEMBERS, table.oid())
        .forEach(
            row ->
                byParent
                    .computeIfAbsent(row.optional("parent").orElse(""), any -> new ArrayList<>())
                    .add(
                        new Member(
                            row.text("quoted"),
                            row.isTrue("is_leaf"),
                            row.json("numbers"),
                            byParent.computeIfAbsent(row.text("oid"), any -> new ArrayList<>()))));
    return byParent.getOrDefault("", List.of()).stream()
        .findFirst()
        .orElseGet(() -> new Member(table.sql(), false, Json.object(), List.of()));
  }
}
