package amaze.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import amaze.bench.scale.ScaleBenchmark;
import amaze.bench.scale.TenantsBenchmark;
import amaze.bench.writes.FitWritePrices;
import amaze.bench.writes.WritesBenchmark;
import amaze.spi.AmazeException;
import amaze.spi.SqlState;
import java.io.BufferedWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Path;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The benchmark's command, which "make bench" and "make demo" run. */
@Command(
    name = "amaze-bench",
    description = "Measures what the advice of amaze and other advisors is worth.",
    scope = CommandLine.ScopeType.INHERIT,
    usageHelpAutoWidth = true,
    sortOptions = false,
    subcommands = {
      Run.class,
      ScaleBenchmark.class,
      TenantsBenchmark.class,
      SnapshotBenchmark.class,
      WritesBenchmark.class,
      FitWritePrices.class
    })
public final class Main {
  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = CommandLine.ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  private Main() {}

  public static void main(String[] arguments) {
    System.exit(execute(new Main(), arguments));
  }

  /** Gives the exit code. The lab's command runs this way too. */
  public static int execute(Object command, String... arguments) {
    return new CommandLine(command)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setExpandAtFiles(false)
        .setOverwrittenOptionsAllowed(true)
        .setExecutionExceptionHandler((failure, line, parsed) -> report(failure))
        .execute(arguments);
  }

  @Command(name = "data", description = "Prints the tables and their rows, for psql.")
  void data(
      @Parameters(paramLabel = "SCALE") double scale,
      @Option(
              names = "--benchmark",
              defaultValue = "tpch",
              paramLabel = "NAME",
              description = "tpch (the default) or tpcds.")
          String name)
      throws IOException {
    Benchmark benchmark = Benchmark.named(name);
    if (!benchmark.equals(Benchmark.TPCH) && !benchmark.equals(Benchmark.TPCDS)) {
      throw AmazeException.invalid("cannot print the data of " + name, "Use tpch or tpcds.");
    }
    Generator generator = benchmark.generator();
    try (Writer out =
        new BufferedWriter(
            new OutputStreamWriter(new FileOutputStream(FileDescriptor.out), UTF_8), 1 << 16)) {
      out.write("BEGIN;\n" + generator.schema());
      for (String table : generator.tables()) {
        out.write(Generator.copy(table) + ";\n");
        generator.write(table, scale, out);
        out.write("\\.\n");
      }
      out.write("COMMIT;\nVACUUM ANALYZE;\n");
    }
  }

  @Command(name = "queries", description = "Writes the queries of TPC-H.")
  void queries(@Parameters(paramLabel = "FOLDER") Path folder) throws IOException {
    Tpch.writeQueries(folder);
  }

  @Command(name = "gguf", description = "Converts a SmolLM2 model's files for llama.cpp.")
  void gguf(
      @Parameters(paramLabel = "FOLDER") Path folder, @Parameters(paramLabel = "FILE") Path file)
      throws IOException {
    new Gguf(folder).write(file);
  }

  private static int report(Exception failure) throws Exception {
    if (failure instanceof AmazeException known) {
      Log.error(known);
      return known.is(SqlState.INVALID_PARAMETER) ? 2 : 1;
    }
    if (failure instanceof IOException || failure instanceof UncheckedIOException) {
      Log.say("ERROR:  %s", requireNonNullElse(failure.getCause(), failure));
      return 1;
    }
    throw failure;
  }
}
