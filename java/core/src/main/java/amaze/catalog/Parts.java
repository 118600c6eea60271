package amaze.catalog;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;

import amaze.db.Database;
import amaze.db.Row;
import amaze.db.Worker;
import amaze.sql.Quoting;
import amaze.text.Json;
import amaze.text.Resources;
import com.fasterxml.jackson.databind.node.ArrayNode;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/**
 * The shards or chunks of one table or index. The relation that a user names is empty, and its
 * counters stay at zero, so its size, statistics and scans are those of its parts.
 */
public record Parts(List<Part> all) {
  private static final String SHARDS = Resources.sql(Parts.class, "shards.sql");
  private static final String CHUNKS = Resources.sql(Parts.class, "chunks.sql");
  private static final String FIGURES = Resources.sql(Parts.class, "part-figures.sql");
  private static final Row NO_FIGURES = new Row(Map.of());

  /** By OID, for those of these relations that have any. Throws if a node does not answer. */
  public static Map<Long, Parts> of(Database database, Collection<Long> oids) {
    List<Part> parts = new ArrayList<>();
    Map<Optional<Worker>, List<Part>> byServer = new LinkedHashMap<>();
    for (Part part : locate(database, oids)) {
      byServer.computeIfAbsent(part.worker(), any -> new ArrayList<>()).add(part);
    }
    byServer.forEach((worker, its) -> parts.addAll(withFigures(database, worker, its)));
    Map<Long, Parts> found = new HashMap<>();
    parts.stream()
        .collect(groupingBy(part -> part.place().integer("root")))
        .forEach((oid, its) -> found.put(oid, new Parts(its)));
    return found;
  }

  /** Without their figures, so no other server is asked. */
  public static List<Part> locate(Database database, Collection<Long> oids) {
    if (oids.isEmpty()
        || !(database.hasExtension("citus") || database.hasExtension("timescaledb"))) {
      return List.of();
    }
    String array = Quoting.array(oids.stream().distinct().map(Object::toString).toList());
    List<Row> rows = new ArrayList<>();
    if (database.hasExtension("citus")) {
      rows.addAll(database.query(SHARDS, array));
    }
    if (database.hasExtension("timescaledb")) {
      rows.addAll(database.query(CHUNKS, array));
    }
    return rows.stream().map(row -> new Part(row, NO_FIGURES)).toList();
  }

  /** The rows, of which those whose column oid names a relation with parts are completed. */
  public static List<Row> complete(
      Database database, List<Row> rows, BiFunction<Row, Parts, Row> completion) {
    Map<Long, Parts> parts = of(database, rows.stream().map(row -> row.integer("oid")).toList());
    return rows.stream()
        .map(
            row ->
                Optional.ofNullable(parts.get(row.integer("oid")))
                    .map(its -> completion.apply(row, its))
                    .orElse(row))
        .toList();
  }

  /** Whether they are shards. */
  public boolean isDistributed() {
    return all.get(0).worker().isPresent();
  }

  /** Those that hold data, with every copy of a shard. */
  public List<Part> leaves() {
    return all.stream().filter(Part::isLeaf).toList();
  }

  /** With one copy of each shard, so that they hold each row once. */
  public Parts withoutCopies() {
    Set<List<String>> seen = new HashSet<>();
    return new Parts(
        all.stream().filter(part -> seen.add(List.of(part.schema(), part.name()))).toList());
  }

  /** Over the leaves. */
  public long sum(String figure) {
    return Math.round(leaves().stream().mapToDouble(part -> part.figure(figure)).sum());
  }

  /** The bytes of each slot, the smallest first. */
  public Map<String, Double> slots() {
    Map<String, Double> bytes = new TreeMap<>();
    withoutCopies()
        .all
        .forEach(part -> bytes.merge(part.slot(), part.figure("bytes"), Double::sum));
    Map<String, Double> sorted = new LinkedHashMap<>();
    bytes.entrySet().stream()
        .sorted(Map.Entry.comparingByValue())
        .forEach(slot -> sorted.put(slot.getKey(), slot.getValue()));
    return sorted;
  }

  /**
   * The part that stands for all. Of shards, that is the one in which the median row lies when they
   * are ordered by size, so neither empty shards nor one large tenant decide. Of chunks, it is the
   * latest that is at least half as large as any, since most statements read recent rows.
   */
  public Optional<Part> representative() {
    Comparator<Part> bySize = Comparator.comparingDouble(part -> part.figure("bytes"));
    if (!isDistributed()) {
      List<Part> analyzed =
          leaves().stream().filter(part -> part.figures().isTrue("analyzed")).toList();
      double least =
          analyzed.stream().mapToDouble(part -> part.figure("bytes")).max().orElse(0) / 2;
      return analyzed.stream()
          .filter(part -> part.figure("bytes") >= least)
          .max(Comparator.comparingLong(Part::oid));
    }
    double left = withoutCopies().sum("bytes") / 2.0;
    for (Map.Entry<String, Double> slot : slots().entrySet()) {
      left -= slot.getValue();
      if (left <= 0) {
        return leaves().stream().filter(part -> part.slot().equals(slot.getKey())).max(bySize);
      }
    }
    return Optional.empty();
  }

  private static List<Part> withFigures(
      Database database, Optional<Worker> worker, List<Part> parts) {
    ArrayNode names = Json.array();
    parts.forEach(part -> names.addArray().add(part.schema()).add(part.name()));
    List<Row> rows =
        worker.isPresent()
            ? worker
                .get()
                .query(database, FIGURES.replace(":names", Quoting.literal(names.toString())))
            : database.query(FIGURES.replace(":names", "?::json"), names);
    Map<Long, Row> byPlace = rows.stream().collect(toMap(row -> row.integer("place"), row -> row));
    return IntStream.range(0, parts.size())
        .mapToObj(i -> new Part(parts.get(i).place(), byPlace.getOrDefault(i + 1L, NO_FIGURES)))
        .toList();
  }
}
