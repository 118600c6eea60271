package amaze.whatif.size;

import amaze.catalog.Bytes;
import amaze.catalog.OperatorClass;
import amaze.catalog.SelectivitySampler;
import amaze.catalog.Table;
import amaze.index.Index;
import amaze.index.Key;
import amaze.text.Resources;
import amaze.whatif.simulated.PredicateSelectivity;
import amaze.workload.DatabaseContext;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.Optional;

/** The sizes of BRIN, hash, GIN and GiST indexes, each after how its build lays it out. */
final class NonBtreeSizeEstimator {
  private static final int PAGE_OVERHEAD = 40;
  private static final int PAGES_PER_RANGE = 128;

  /** BRIN's metapage and first map page, and the free space map that its build makes. */
  private static final int BRIN_FIXED_PAGES = 5;

  private static final int HASH_ENTRY = 20;
  private static final int HASH_FILL_FACTOR = 75;
  private static final int GIST_FILL_FACTOR = 90;

  /**
   * Keys arrive sorted, and a page that splits stays half empty, but for the entry in its middle.
   */
  private static final double GIN_ENTRY_FILL = 0.5;

  private static final double GIN_TREE_FILL = 0.85;

  /**
   * Points are sorted before their build, and from PostgreSQL 18 on so are ranges. Other values
   * often arrive in order, and then split as GIN's keys do.
   */
  private static final double GIST_SORTED_FILL = 0.7;

  private static final double GIST_FILL = 0.5;
  private static final double MARGIN = 1.3;

  private final SelectivitySampler sampler;
  private final PredicateSelectivity selectivity;
  private final int blockSize;
  private final boolean sortsRanges;

  NonBtreeSizeEstimator(DatabaseContext server, PredicateSelectivity selectivity) {
    this.sampler = server.probe();
    this.selectivity = selectivity;
    this.sortsRanges = server.session().version() >= 18;
    this.blockSize = server.session().blockSize();
  }

  IndexSize of(Index index, Optional<Integer> fillFactor) {
    Table table = index.table();
    int partitions = Math.max(1, table.storage().partitions());
    double share =
        index
            .predicate()
            .flatMap(
                test -> sampler.share(selectivity.role(table, index.keys().get(0)), table, test))
            .orElse(1.0);
    double rows = share * table.storage().rows() / partitions;
    double pages = 0;
    for (Key written : index.keys()) {
      Key key = selectivity.deparsed(table, written);
      pages +=
          switch (index.method()) {
            case "brin" -> brin(table, key, partitions);
            case "hash" -> hash(table, key, rows, partitions, fillFactor.orElse(HASH_FILL_FACTOR));
            case "gin" -> gin(table, key, rows);
            default -> gist(table, key, rows, fillFactor.orElse(GIST_FILL_FACTOR));
          };
    }
    Bytes size = new Bytes((long) Math.ceil(pages) * blockSize * partitions);
    return new IndexSize(size, size.times(index.method().equals("brin") ? 1 : MARGIN));
  }

  private double brin(Table table, Key key, int partitions) {
    double ranges = (double) table.storage().pages() / partitions / PAGES_PER_RANGE;
    return BRIN_FIXED_PAGES + Math.ceil((ranges + 1) * (2 * width(table, key) + 24) / room());
  }

  /**
   * A build makes buckets for all rows of the table, whatever the predicate. They come in groups,
   * and those of the first half of a doubling hold twice the keys.
   */
  private double hash(Table table, Key key, double rows, int partitions, int fillFactor) {
    double perPage = room() / HASH_ENTRY;
    double wanted = Math.max(2, table.storage().rows() / partitions / (perPage * fillFactor / 100));
    double doubled = Math.pow(2, Math.ceil(Math.log(wanted) / Math.log(2)));
    double step = doubled <= 512 ? doubled : doubled / 8;
    double buckets = Math.ceil(wanted / step) * step;
    double crowded = doubled - buckets;
    double overflow = crowded * Math.floor(2 * rows / doubled / perPage + 0.02);
    // All rows of one value are in one bucket.
    double repeats =
        sampler.rowsPerValue(selectivity.role(table, key), table, key.sql()).orElse(1.0);
    return 2
        + buckets
        + Math.max(overflow, Math.min(1, Math.sqrt(repeats / perPage)) * rows / perPage);
  }

  Optional<GinKeys> ginKeys(Table table, Key written) {
    return ginSample(table, selectivity.deparsed(table, written))
        .map(
            sample -> {
              double all = 0;
              double distinct = 0;
              for (JsonNode alike : sample.get("entries")) {
                all += alike.get(0).asDouble() * alike.get(1).asDouble();
                distinct += alike.get(1).asDouble();
              }
              double rows = sample.get("rows").asDouble();
              return new GinKeys(all / rows, distinct / rows);
            });
  }

  private Optional<JsonNode> ginSample(Table table, Key key) {
    String summary =
        Resources.sql(NonBtreeSizeEstimator.class, "gin.sql").formatted(entries(table, key));
    return sampler
        .ask(selectivity.role(table, key), table, key.sql(), summary)
        .filter(found -> found.get("rows").asInt() > 0);
  }

  private double gin(Table table, Key key, double rows) {
    Optional<JsonNode> sample = ginSample(table, key);
    if (sample.isEmpty()) {
      return 2 + rows * 2 * width(table, key) / room();
    }
    double scale = Math.max(1, rows / sample.get().get("rows").asDouble());
    double rowsPerPage = table.storage().rows() / Math.max(1, (double) table.storage().pages());
    double once = 0;
    double twice = 0;
    double onceBytes = 0;
    double pages = 2;
    for (JsonNode alike : sample.get().get("entries")) {
      double count = alike.get(0).asDouble();
      double keys = alike.get(1).asDouble();
      double keyBytes = 16 + (key.options().isEmpty() ? alike.get(2).asDouble() : 4);
      if (count == 1) {
        once = keys;
        onceBytes = keyBytes;
      } else {
        twice += count == 2 ? keys : 0;
        pages += keys * ginPages(keyBytes, count * scale, rows / rowsPerPage);
      }
    }
    // Chao's bound on the keys that the sample has missed. Those and the ones seen once share the
    // rest.
    double rare = once + Math.min(once * (scale - 1), once * once / (2 * Math.max(1, twice)));
    return pages
        + (once == 0 ? 0 : rare * ginPages(onceBytes, once * scale / rare, rows / rowsPerPage));
  }

  /**
   * One key with its rows. A row's pointer is stored as its distance from the last, seven bits a
   * byte.
   */
  private double ginPages(double keyBytes, double rows, double tablePages) {
    double apart = tablePages / rows;
    double pointer = apart < 1 ? 1 + apart : apart < 8 ? 2 + apart / 16 : apart < 1024 ? 3 : 4;
    double list = 8 + (rows - 1) * pointer;
    return keyBytes + list > room() / 3
        ? Math.ceil(list / (room() * GIN_TREE_FILL)) + (list > room() ? 1 : 0)
        : (keyBytes + list + 4) / (room() * GIN_ENTRY_FILL + 0.6 * list);
  }

  /** A query for the keys that the value v puts in the index. */
  private String entries(Table table, Key key) {
    String type = selectivity.type(table, key);
    if (key.options().contains("trgm")) {
      String schema =
          selectivity.operatorClasses(table, key).stream()
              .map(OperatorClass::sql)
              .findFirst()
              .orElse("")
              .replaceFirst("\\w+$", "");
      return "SELECT unnest(" + schema + "show_trgm(v))";
    }
    if (type.equals("jsonb")) {
      return Resources.sql(
          NonBtreeSizeEstimator.class,
          key.options().isEmpty() ? "jsonb-entries.sql" : "jsonb-path-entries.sql");
    }
    return type.equals("tsvector")
        ? "SELECT unnest(tsvector_to_array(v))"
        : "SELECT DISTINCT concat(unnest(v))";
  }

  /** From PostgreSQL 15 on, a sorted build ignores the fillfactor. */
  private double gist(Table table, Key key, double rows, int fillFactor) {
    String type = selectivity.type(table, key);
    double fill =
        type.equals("point") || (type.endsWith("range") && sortsRanges)
            ? GIST_SORTED_FILL
            : GIST_FILL * fillFactor / GIST_FILL_FACTOR;
    // A shape is stored as the box around it, and a text as its trigrams of three bytes each.
    double width =
        type.matches("point|box|circle|polygon")
            ? 32
            : width(table, key) * (key.options().contains("trgm") ? 3 : 1);
    return 1 + rows * (4 + BtreeLayout.tupleBytes((int) width, false)) / (room() * fill);
  }

  private double width(Table table, Key key) {
    return key.column()
        .map(column -> (double) column.width())
        .or(() -> sampler.width(selectivity.role(table, key), table, key.sql()))
        .orElse(32.0);
  }

  private double room() {
    return (double) blockSize - PAGE_OVERHEAD;
  }
}
