package amaze.lab.learned;

import amaze.baseline.Query;
import amaze.catalog.Catalog;
import amaze.catalog.Column;
import amaze.catalog.Table;
import amaze.index.Index;
import amaze.spi.AmazeException;
import amaze.text.Phrases;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/** The columns that a model knows, as its file holds them. */
record Schema(List<Schema.Relation> tables) {
  /** SWIRL's authors leave smaller tables out, whose indexes save next to nothing. */
  private static final int FEWEST_ROWS = 10_000;

  /** Bounds the networks' last layer. */
  private static final int MOST_COLUMNS = 30;

  /** The columns are in the table's order, each with its type. */
  record Relation(String schema, String name, List<Field> columns) {}

  /** One column. */
  record Field(String name, String type) {}

  /** Of each table, the columns that these statements name most often. */
  static Schema of(List<Query> statements) {
    Map<Table, Map<Column, Integer>> counts = new TreeMap<>(Comparator.comparing(Table::sql));
    statements.stream()
        .flatMap(Query::singles)
        .filter(single -> isLarge(single.table()))
        .forEach(
            single ->
                counts
                    .computeIfAbsent(single.table(), any -> new LinkedHashMap<>())
                    .merge(single.columns().get(0), 1, Integer::sum));
    if (counts.isEmpty()) {
      throw AmazeException.invalid(
          "the statements name no column of a table with " + FEWEST_ROWS + " rows or more",
          "Train on more data, and run ANALYZE first.");
    }
    return new Schema(
        counts.entrySet().stream()
            .map(entry -> relation(entry.getKey(), entry.getValue()))
            .toList());
  }

  static boolean isLarge(Table table) {
    return table.storage().rows() >= FEWEST_ROWS;
  }

  /** An index on each column in this database, or else the first thing that it lacks. */
  List<Index> singles(Catalog catalog, Function<String, AmazeException> lacks) {
    List<Index> singles = new ArrayList<>();
    for (Relation relation : tables) {
      Table table =
          catalog
              .table(relation.schema(), relation.name())
              .orElseThrow(
                  () ->
                      lacks.apply(
                          "the table "
                              + Phrases.quoted(relation.schema() + "." + relation.name())));
      for (Field field : relation.columns()) {
        Column column =
            table
                .column(field.name())
                .filter(found -> found.type().equals(field.type()))
                .orElseThrow(
                    () ->
                        lacks.apply(
                            "a column "
                                + Phrases.quoted(field.name())
                                + " of type "
                                + field.type()
                                + " in "
                                + table));
        singles.add(Index.on(table, column));
      }
    }
    return singles;
  }

  private static Relation relation(Table table, Map<Column, Integer> counts) {
    List<Column> common =
        counts.entrySet().stream()
            .sorted(Map.Entry.<Column, Integer>comparingByValue().reversed())
            .limit(MOST_COLUMNS)
            .map(Map.Entry::getKey)
            .toList();
    return new Relation(
        table.schema(),
        table.name(),
        table.columns().stream()
            .filter(common::contains)
            .map(column -> new Field(column.name(), column.type()))
            .toList());
  }
}
