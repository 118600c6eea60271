package amaze.bench;

import amaze.text.Resources;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** TPC-H's data and queries, both from Trino's generator. */
public final class Tpch implements Generator {
  private static final int QUERIES = 22;

  Tpch() {}

  @Override
  public String schema() {
    return Resources.text(Tpch.class, "tpch-schema.sql");
  }

  @Override
  public List<String> tables() {
    return TpchTable.getTables().stream().map(TpchTable::getTableName).toList();
  }

  @Override
  public void write(String table, double scale, Writer out) throws IOException {
    for (TpchEntity row : TpchTable.getTable(table).createGenerator(scale, 1, 1)) {
      String line = row.toLine();
      // The generator ends each line with one delimiter too many for COPY.
      out.write(line, 0, line.length() - 1);
      out.write('\n');
    }
  }

  public static void writeQueries(Path folder) throws IOException {
    Files.createDirectories(folder);
    for (int number = 1; number <= QUERIES; number++) {
      // Papers on index selection leave these out: without an index they dwarf all the others.
      if (number != 2 && number != 17 && number != 20) {
        Path file = folder.resolve(String.format(Locale.ROOT, "q%02d.sql", number));
        String query = query(number);
        // Another run may be reading it.
        if (!Files.exists(file) || !Files.readString(file).equals(query)) {
          Files.writeString(file, query);
        }
      }
    }
  }

  /** Query 15's view becomes a WITH clause, because an advisor creates no view. */
  private static String query(int number) {
    return Resources.text(Tpch.class, "/io/trino/tpch/queries/q" + number + ".sql")
        .replaceFirst("CREATE OR REPLACE VIEW (\\w+) AS([^;]*);", "WITH $1 AS ($2)");
  }
}
