package amaze.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.BufferedWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;

/** Writes TPC-H's data and queries, both from Trino's generator, in a form that psql runs. */
public final class Tpch {
  private static final int QUERIES = 22;

  private Tpch() {}

  public static void main(String[] arguments) throws IOException {
    if (arguments.length == 2 && arguments[0].equals("data")) {
      printData(Double.parseDouble(arguments[1]));
    } else if (arguments.length == 2 && arguments[0].equals("queries")) {
      writeQueries(Path.of(arguments[1]));
    } else {
      System.err.println("usage: data SCALE | psql\n       queries FOLDER");
      System.exit(2);
    }
  }

  private static void printData(double scale) throws IOException {
    try (Writer out =
        new BufferedWriter(
            new OutputStreamWriter(new FileOutputStream(FileDescriptor.out), UTF_8), 1 << 16)) {
      out.write("BEGIN;\n" + resource("/amaze/bench/tpch-schema.sql"));
      for (TpchTable<?> table : TpchTable.getTables()) {
        out.write("COPY " + table.getTableName() + " FROM STDIN (DELIMITER '|', FREEZE);\n");
        for (TpchEntity row : table.createGenerator(scale, 1, 1)) {
          String line = row.toLine();
          // The generator ends each line with one delimiter too many for COPY.
          out.write(line, 0, line.length() - 1);
          out.write('\n');
        }
        out.write("\\.\n");
      }
      out.write("COMMIT;\nVACUUM ANALYZE;\n");
    }
  }

  private static void writeQueries(Path folder) throws IOException {
    Files.createDirectories(folder);
    for (int number = 1; number <= QUERIES; number++) {
      // Papers on index selection leave these out: without an index they dwarf all the others.
      if (number != 2 && number != 17 && number != 20) {
        Files.writeString(
            folder.resolve(String.format(Locale.ROOT, "q%02d.sql", number)),
            resource("/io/trino/tpch/queries/q" + number + ".sql"));
      }
    }
  }

  private static String resource(String name) throws IOException {
    try (InputStream in = requireNonNull(Tpch.class.getResourceAsStream(name), name)) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }
}
