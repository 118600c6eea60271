package amaze.diagnose;

import amaze.catalog.Column;
import amaze.index.Index;
import amaze.index.Key;
import amaze.spi.AmazeException;
import amaze.sql.Token;
import amaze.sql.Tokens;
import amaze.workload.DatabaseContext;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The calls compare an integer column with a value of type numeric, so the server casts the column.
 * The recorded text does not show that, and gets a plan with the index. But the types are part of a
 * query identifier, so the statement with a numeric value has the recorded one.
 */
record NumericParameter(IndexScripts scripts) implements Cause {
  private static final int MOST_TRIED = 3;
  private static final double FAR_MORE = 10;

  @Override
  public Optional<Finding> find(ExpensiveStatement statement) {
    Optional<Long> recorded = statement.planned().statement().queryId();
    if (recorded.isEmpty()
        || !statement.hasDrawnValues()
        || statement.blocks() < FAR_MORE * statement.predictedBlocks()) {
      return Optional.empty();
    }
    Tokens text = Tokens.of(statement.planned().statement().text());
    return statement.scans().stream()
        .flatMap(
            scan ->
                scan.tests().stream()
                    .filter(
                        test ->
                            test.indexed()
                                && test.column().type().matches("smallint|integer|bigint"))
                    .filter(
                        test ->
                            IntStream.range(0, text.size())
                                .filter(
                                    i ->
                                        text.get(i).isName()
                                            && text.get(i).name().equals(test.column().name())
                                            && text.get(i + 1).isComparison()
                                            && text.get(i + 2).isParameter())
                                .limit(MOST_TRIED)
                                .anyMatch(
                                    i ->
                                        isNumeric(
                                            statement,
                                            text,
                                            text.get(i + 2).parameterNumber(),
                                            recorded.get())))
                    .map(test -> finding(statement, scan, test.column())))
        .findFirst();
  }

  private Finding finding(ExpensiveStatement statement, TableScan scan, Column column) {
    DatabaseContext server = statement.server();
    Index onCast =
        Index.btree(
            scan.table(), List.of(Key.of("((" + column.sql() + ")::numeric)", Optional.empty())));
    return new Finding(
        UnusableIndex.NAME,
        ("The index on %s of %s cannot serve it, because the calls pass a value of type numeric, as the recorded query identifier shows,"
                + " and the server casts the column to that. %s Passing a value of type %s needs no new index.")
            .formatted(column.sql(), scan.heap().sql(), statement.blocksSentence(), column.type()),
        server.existingIndexes().cover(onCast) ? List.of() : scripts.of(onCast));
  }

  /** Tries the value as a constant, and as a bound parameter. */
  private static boolean isNumeric(
      ExpensiveStatement statement, Tokens text, int parameter, long recorded) {
    Set<Token> counts =
        IntStream.range(0, text.size())
            .filter(i -> text.get(i).is("limit", "offset"))
            .mapToObj(i -> text.get(i + 1))
            .collect(Collectors.toSet());
    String constants =
        text.text(
            token ->
                !token.isParameter()
                    ? token.text()
                    : token.parameterNumber() == parameter
                        ? "1.0"
                        : counts.contains(token) ? "1" : "NULL");
    List<String> types =
        IntStream.rangeClosed(1, text.lastParameter())
            .mapToObj(number -> number == parameter ? "pg_catalog.numeric" : "pg_catalog.unknown")
            .toList();
    return hasId(statement, constants, List.of(), recorded)
        || hasId(statement, text.text(), types, recorded);
  }

  private static boolean hasId(
      ExpensiveStatement statement, String sql, List<String> types, long id) {
    return AmazeException.attempt(
            () -> statement.server().planner().queryId(statement.planned().actor(), sql, types))
        .equals(Optional.of(OptionalLong.of(id)));
  }
}
