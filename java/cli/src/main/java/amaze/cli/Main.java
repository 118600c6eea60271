package amaze.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import amaze.host.AmazeException;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ScopeType;

/** The amaze command. */
@Command(
    name = "amaze",
    description = "Advises which indexes a PostgreSQL database should have.",
    mixinStandardHelpOptions = true,
    scope = ScopeType.INHERIT,
    versionProvider = Main.Version.class,
    usageHelpAutoWidth = true,
    sortOptions = false,
    footer = {
      "",
      "Examples:",
      "  amaze recommend --budget 2GB shop",
      "  amaze recommend --budget 10%% --workload queries/ postgresql://dba@db/shop",
      "  amaze evaluate --indexes 'CREATE INDEX ON orders (customer_id)' shop",
      "",
      "Exit codes: 0 done, 1 failed (or a check did), 2 wrong usage."
    },
    subcommands = {
      Subcommands.Recommend.class,
      Subcommands.Evaluate.class,
      Subcommands.Candidates.class,
      Subcommands.Explain.class,
      Subcommands.Steps.class,
      Subcommands.Check.class,
      Subcommands.Init.class
    })
public final class Main {
  static final int FAILED = 1;
  static final int WRONG_USAGE = 2;

  private Main() {}

  public static void main(String[] arguments) {
    System.setOut(new PrintStream(new FileOutputStream(FileDescriptor.out), true, UTF_8));
    System.setErr(new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8));
    CommandLine commandLine =
        new CommandLine(new Main())
            .setCaseInsensitiveEnumValuesAllowed(true)
            .setExpandAtFiles(false)
            .setParameterExceptionHandler(Main::wrongUsage);
    System.exit(commandLine.execute(arguments));
  }

  private static int wrongUsage(CommandLine.ParameterException failure, String[] arguments) {
    String command = failure.getCommandLine().getCommandSpec().qualifiedName();
    new Terminal()
        .error(
            AmazeException.invalid(
                String.valueOf(failure.getMessage()), "See \"" + command + " --help\"."));
    return WRONG_USAGE;
  }

  static final class Version implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"amaze " + Main.class.getPackage().getImplementationVersion()};
    }
  }
}
