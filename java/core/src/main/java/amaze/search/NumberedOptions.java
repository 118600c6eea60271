package amaze.search;

import amaze.search.PlanCostMatrix.Option;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * The options of all statements of a matrix, numbered in one row. The solver reads them too often
 * for anything but plain arrays.
 *
 * @param using for each item and each statement that can use it, the options that need it,
 *     ascending
 * @param firstOptions for each statement, and then the number of all options
 */
@SuppressWarnings("ArrayRecordComponent") // never compared
record NumberedOptions(Option[] options, int[] statementOf, int[][][] using, int[] firstOptions) {
  static NumberedOptions of(PlanCostMatrix matrix) {
    Option[] options = matrix.statements().stream().flatMap(List::stream).toArray(Option[]::new);
    int[] statementOf = new int[options.length];
    int[] firstOptions = new int[matrix.statements().size() + 1];
    List<Map<Integer, IntStream.Builder>> using =
        matrix.items().stream()
            .<Map<Integer, IntStream.Builder>>map(any -> new TreeMap<>())
            .toList();
    int option = 0;
    for (int statement = 0; statement < matrix.statements().size(); statement++) {
      for (Option each : matrix.statements().get(statement)) {
        for (int item : each.needs()) {
          using.get(item).computeIfAbsent(statement, any -> IntStream.builder()).add(option);
        }
        statementOf[option++] = statement;
      }
      firstOptions[statement + 1] = option;
    }
    return new NumberedOptions(
        options,
        statementOf,
        using.stream()
            .map(
                own ->
                    own.values().stream().map(each -> each.build().toArray()).toArray(int[][]::new))
            .toArray(int[][][]::new),
        firstOptions);
  }

  /** For each option, the bit of each item that it needs: the item's number modulo 64. */
  long[] bitsNeeded() {
    return Arrays.stream(options)
        .mapToLong(
            each ->
                Arrays.stream(each.needs())
                    .mapToLong(item -> 1L << item)
                    .reduce(0, (one, other) -> one | other))
        .toArray();
  }
}
