package amaze.drift.perturb;

import amaze.catalog.Column;
import amaze.catalog.ColumnStatistics;
import amaze.catalog.Table;
import amaze.sql.Quoting;
import amaze.workload.DatabaseContext;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The real values that a filter may be given: a few from the statistics of each column. */
public final class ValueCandidates {
  private static final int QUANTILES = 8;
  private static final int LONGEST = 200;

  /**
   * One value.
   *
   * @param word its place in the distribution, which means the same in every column
   */
  record ColumnValue(String word, String text, boolean numeric) {
    String sql() {
      return numeric ? text : Quoting.literal(text);
    }

    /** Dates and times come in ISO form, which sorts as text. Text that is no number is equal. */
    int compareTo(String other) {
      try {
        return numeric
            ? new BigDecimal(text).compareTo(new BigDecimal(other))
            : text.compareTo(other);
      } catch (NumberFormatException noNumber) {
        return 0;
      }
    }
  }

  private final BiFunction<Table, Column, Optional<ColumnStatistics>> statistics;
  private final Map<Table, Map<Column, List<ColumnValue>>> known = new HashMap<>();

  public ValueCandidates(BiFunction<Table, Column, Optional<ColumnStatistics>> statistics) {
    this.statistics = statistics;
  }

  /** Only those that the caller may read. */
  public static ValueCandidates of(DatabaseContext server) {
    String role = server.session().caller().role();
    return new ValueCandidates(
        (table, column) -> server.statistics().distribution(role, table, column));
  }

  static Stream<String> words() {
    return Stream.concat(
        Stream.of("common", "rare"),
        IntStream.rangeClosed(0, QUANTILES).mapToObj(i -> "quantile " + i));
  }

  List<ColumnValue> of(ColumnReference reference) {
    return known
        .computeIfAbsent(reference.table(), any -> new HashMap<>())
        .computeIfAbsent(
            reference.column(),
            column ->
                column.sortable()
                    ? statistics
                        .apply(reference.table(), column)
                        .map(ValueCandidates::some)
                        .orElse(List.of())
                    : List.of());
  }

  static List<ColumnValue> some(ColumnStatistics distribution) {
    Map<String, String> words = new LinkedHashMap<>();
    for (int i = 0; i <= QUANTILES; i++) {
      String word = "quantile " + i;
      distribution
          .quantile((double) i / QUANTILES)
          .ifPresent(text -> words.putIfAbsent(text, word));
    }
    distribution.valuesNear(0).stream()
        .findFirst()
        .ifPresent(text -> words.putIfAbsent(text, "rare"));
    distribution.common().stream()
        .findFirst()
        .ifPresent(most -> words.putIfAbsent(most.value(), "common"));
    return words.entrySet().stream()
        .filter(entry -> entry.getKey().length() <= LONGEST)
        .map(entry -> new ColumnValue(entry.getValue(), entry.getKey(), distribution.numeric()))
        .toList();
  }
}
