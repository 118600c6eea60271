package amaze.ingest;

import amaze.sql.Tokens;
import amaze.text.Phrases;
import amaze.workload.JsonStatementSource;
import amaze.workload.SqlTextSource;
import amaze.workload.WorkloadPlanner;
import de.siegmar.fastcsv.reader.CsvRecord;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.stream.Stream;

/** Reads pg_stat_statements from CSV with a header. Of its columns only the query is needed. */
final class StatisticsExport {
  /** The names that a column has had, or gets in the usual joins and aliases. */
  private enum Column {
    QUERY("query query_text"),
    CALLS("calls"),
    TOTAL("total_exec_time total_time total_ms total_exec_time_ms total_time_ms"),
    MEAN("mean_exec_time mean_time mean_ms mean_exec_time_ms mean_time_ms"),
    ROWS("rows"),
    HIT("shared_blks_hit"),
    READ("shared_blks_read"),
    QUERY_ID("queryid query_id"),
    TOP_LEVEL("toplevel"),
    ROLE("rolname usename"),
    DATABASE("datname"),
    DATABASE_ID("dbid");

    private final String names;

    Column(String names) {
      this.names = names;
    }

    int in(List<String> header) {
      return Stream.of(names.split(" "))
          .mapToInt(header::indexOf)
          .filter(index -> index >= 0)
          .findFirst()
          .orElse(-1);
    }
  }

  private record Header(char separator, List<String> names) {
    long known() {
      return Stream.of(Column.values()).filter(column -> column.in(names) >= 0).count();
    }
  }

  /** A title may stand above the header. */
  private static final int LATEST_HEADER = 20;

  /** With one column nothing separates, so a spreadsheet may leave a comma unquoted. */
  private static final char NO_SEPARATOR = 0x1f;

  private final Input input;
  private final TopStatements top;
  private final List<String> header;
  private final LocaleNumberParser numbers;
  private boolean pastHeader;

  private StatisticsExport(Input input, TopStatements top, Header header) {
    this.input = input;
    this.top = top;
    this.header = header.names();
    this.numbers =
        new LocaleNumberParser(
            Csv.first(Integer.MAX_VALUE, input.head(), header.separator()).stream()
                .flatMap(row -> Stream.of(text(row, Column.TOTAL), text(row, Column.MEAN)))
                .filter(value -> value.matches("\\d.*"))
                .toList(),
            header.separator());
  }

  static boolean isIn(String head, boolean needsStatistics) {
    return header(head).filter(header -> !needsStatistics || header.known() > 1).isPresent();
  }

  static void read(Input input, TopStatements top) throws IOException {
    Header header = header(input.head()).orElseThrow();
    char separator = header.names().size() == 1 ? NO_SEPARATOR : header.separator();
    Csv.read(input, separator, new StatisticsExport(input, top, header)::add);
  }

  private static Optional<Header> header(String head) {
    return Csv.SEPARATORS.stream()
        .flatMap(
            separator ->
                Csv.first(LATEST_HEADER, head, separator).stream()
                    .map(fields -> new Header(separator, names(fields))))
        .filter(header -> Column.QUERY.in(header.names()) >= 0)
        .max(Comparator.comparingLong(Header::known).thenComparing(each -> each.names().size()));
  }

  private static List<String> names(List<String> fields) {
    return fields.stream()
        .map(name -> name.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", " ").strip())
        .map(name -> name.replace(' ', '_'))
        .toList();
  }

  private void add(CsvRecord record) {
    List<String> row = record.getFields();
    if (!pastHeader) {
      pastHeader = names(row).equals(header);
      return;
    }
    String query = text(row, Column.QUERY).replace("\r\n", "\n").replace("\0", "");
    if (row.stream().skip(header.size()).anyMatch(field -> !field.isBlank())) {
      throw input.unreadable(
          "line " + record.getStartingLineNumber() + " has more fields than the header",
          "A query must be in double quotes, as psql --csv writes it.");
    } else if (query.equals("<insufficient privilege>")) {
      top.skip(SkipReason.HIDDEN);
    } else if (query.length() > WorkloadPlanner.LONGEST_STATEMENT) {
      top.skip(SkipReason.TOO_LONG);
    } else {
      String sql = SqlFiles.cleaned(query);
      if (SqlTextSource.startsAsSql(sql)) {
        JsonStatementSource.query(sql, Tokens.of(sql))
            .ifPresent(tokens -> add(record, sql, tokens));
      } else if (!sql.isBlank() && !names(row).equals(header)) {
        top.skip(SkipReason.NOT_SQL);
      }
    }
  }

  private void add(CsvRecord record, String query, Tokens tokens) {
    List<String> row = record.getFields();
    OptionalDouble total = number(record, Column.TOTAL);
    OptionalDouble mean = number(record, Column.MEAN);
    double implied = total.isPresent() && mean.orElse(0) > 0 ? total.orElse(0) / mean.orElse(1) : 1;
    long calls = Math.round(number(record, Column.CALLS).orElse(Math.max(1, implied)));
    if (calls == 0) {
      return;
    }
    OptionalDouble hit = number(record, Column.HIT);
    OptionalDouble read = number(record, Column.READ);
    ImportedTotals.Exported exported =
        new ImportedTotals.Exported(
            query,
            calls,
            total.isPresent() ? total : mean.stream().map(each -> each * calls).findAny(),
            number(record, Column.ROWS),
            hit.isPresent() && read.isPresent()
                ? OptionalDouble.of(hit.getAsDouble() + read.getAsDouble())
                : OptionalDouble.empty(),
            queryId(text(row, Column.QUERY_ID)));
    String database = text(row, Column.DATABASE);
    String oid = text(row, Column.DATABASE_ID).replaceAll("\\.0+$|\\D", "");
    top.add(
        new ImportedTotals.Key(
            ImportedTotals.fingerprint(tokens),
            text(row, Column.ROLE),
            database.isEmpty() && !oid.isEmpty() ? "OID " + oid : database,
            "",
            text(row, Column.TOP_LEVEL).matches("(?i)f.*|no?|0")),
        totals -> totals.addExported(exported));
  }

  /** A spreadsheet rounds it to 1.23E+18, which names no statement. */
  private static Optional<Long> queryId(String text) {
    try {
      return Optional.of(Long.parseLong(text));
    } catch (NumberFormatException rounded) {
      return Optional.empty();
    }
  }

  private OptionalDouble number(CsvRecord record, Column column) {
    String text = text(record.getFields(), column);
    if (text.matches("(?i)|null|\\\\N|#?n/?a|-")) {
      return OptionalDouble.empty();
    }
    OptionalDouble number = numbers.parse(text, column != Column.TOTAL && column != Column.MEAN);
    if (number.isEmpty()) {
      throw input.unreadable(
          "in line "
              + record.getStartingLineNumber()
              + ", "
              + header.get(column.in(header))
              + " is "
              + Phrases.quoted(text)
              + ", which is no number or could be either of two",
          "Write it as in 1234.5, with no unit and no separator of thousands. Times are in milliseconds.");
    }
    return number;
  }

  private String text(List<String> row, Column column) {
    int index = column.in(header);
    return index < 0 || index >= row.size() ? "" : row.get(index).strip();
  }
}
