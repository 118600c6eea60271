package amaze.index;

import static java.util.stream.Collectors.joining;

import amaze.catalog.Table;
import amaze.sql.Tokens;
import java.text.Normalizer;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Names for new indexes, such as amaze_orders_customer_id. None needs quoting or is in use. A run
 * knows its rows by their names, so none is given twice, even for another schema.
 */
public final class IndexNames {
  private static final int LONGEST = 63;

  private final BiPredicate<Table, String> taken;
  private final Set<String> given = new HashSet<>();

  /** By stem. Each tenant has the same one. */
  private final Map<String, Integer> numbered = new HashMap<>();

  public IndexNames(BiPredicate<Table, String> taken) {
    this.taken = taken;
  }

  public String next(Index index) {
    return next(index, index.table());
  }

  /** For an index on a partition, which is named after the partitioned table. */
  public String next(Index index, Table namesake) {
    String words =
        Stream.concat(
                Stream.of("amaze", namesake.name()),
                Stream.concat(
                    index.keys().stream().flatMap(key -> words(index.table(), key)),
                    Stream.of(
                        index.isBtree() ? "" : index.method(),
                        index.predicate().isPresent() ? "partial" : "")))
            .collect(joining("_"));
    String stem =
        Normalizer.normalize(words, Normalizer.Form.NFD)
            .replaceAll("\\p{M}", "")
            .toLowerCase(Locale.ROOT)
            .replaceAll("[^a-z0-9]+", "_");
    for (int attempt = numbered.getOrDefault(stem, 0) + 1; ; attempt++) {
      String suffix = attempt == 1 ? "" : "_" + attempt;
      String start = stem.substring(0, Math.min(stem.length(), LONGEST - suffix.length()));
      String name = start.replaceFirst("_$", "") + suffix;
      if (!given.contains(name) && !taken.test(index.table(), name)) {
        given.add(name);
        numbered.put(stem, attempt);
        return name;
      }
    }
  }

  /**
   * What the names of one index on the tables of a family have in common, if amaze gave this one.
   */
  public static Optional<String> stem(String name) {
    // A long name is cut to make room for its number.
    String start = name.substring(0, Math.min(name.length(), LONGEST - "_100000".length()));
    return Optional.of(start.replaceFirst("[_0-9]+$", "")).filter(any -> name.startsWith("amaze_"));
  }

  /** The columns and functions of a key, and never its constants. */
  private static Stream<String> words(Table table, Key key) {
    Tokens tokens = Tokens.of(key.sql());
    return key.column()
        .map(column -> Stream.of(column.name()))
        .orElseGet(
            () ->
                IntStream.range(0, tokens.size())
                    .filter(i -> tokens.get(i).isName() && !tokens.get(i - 1).is("::"))
                    .filter(
                        i ->
                            tokens.get(i + 1).is("(")
                                || table.column(tokens.get(i).name()).isPresent())
                    .mapToObj(i -> tokens.get(i).name()));
  }
}
