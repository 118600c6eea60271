package amaze.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import amaze.spi.AmazeException;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.util.regex.Pattern;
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
    synopsisSubcommandLabel = "COMMAND",
    exitCodeListHeading = "%nExit codes:%n",
    exitCodeList = {
      "0:Done, also when no index is worth building.",
      "1:The command or a check failed.",
      "2:Wrong usage, such as an unknown flag or an invalid value.",
      "3:A review has a finding.",
      "130:Interrupted by Ctrl-C.",
      "143:Ended by SIGTERM."
    },
    footerHeading = "%nExamples:%n",
    footer = {
      "  amaze check shop",
      "  amaze recommend --budget 2GB shop",
      "  amaze recommend --budget 10%% --workload queries/ postgresql://dba@db/shop",
      "  amaze evaluate --indexes 'CREATE INDEX ON orders (customer_id)' shop",
      "  amaze unused shop",
      "  amaze tune --budget 2GB --dry-run shop",
      "  amaze recommend --help"
    },
    subcommands = {
      Subcommands.Recommend.class,
      Subcommands.Evaluate.class,
      Subcommands.Candidates.class,
      Subcommands.Diagnose.class,
      Subcommands.Explain.class,
      Subcommands.Steps.class,
      Subcommands.Prompts.class,
      Subcommands.Assess.class,
      Subcommands.Unused.class,
      Subcommands.Redesign.class,
      BuildSubcommands.Apply.class,
      BuildSubcommands.Verify.class,
      Subcommands.Train.class,
      BuildSubcommands.Revert.class,
      BuildSubcommands.Tune.class,
      Subcommands.Report.class,
      MetricsSubcommand.class,
      SnapshotSubcommand.class,
      ReviewSubcommand.class,
      WorkloadSubcommands.class,
      ReplicaSubcommands.class,
      McpSubcommand.class,
      Subcommands.Check.class,
      Subcommands.Init.class,
      Completion.class
    })
public final class Main {
  static final int FAILED = 1;
  static final int WRONG_USAGE = 2;
  static final int FINDING = 3;

  private static final Pattern MAY_HOLD_PASSWORD = Pattern.compile("password|://[^/]*:.*@");

  private Main() {}

  public static void main(String[] arguments) {
    System.setOut(new PrintStream(new FileOutputStream(FileDescriptor.out), true, UTF_8));
    System.setErr(new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8));
    if (arguments.length == 0) {
      commandLine().usage(System.err);
      System.exit(WRONG_USAGE);
    }
    System.exit(commandLine().execute(arguments));
  }

  static CommandLine commandLine() {
    return new CommandLine(new Main())
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setExpandAtFiles(false)
        .setParameterExceptionHandler(Main::wrongUsage);
  }

  private static int wrongUsage(CommandLine.ParameterException failure, String[] arguments) {
    String command = failure.getCommandLine().getCommandSpec().qualifiedName();
    String message = String.valueOf(failure.getMessage());
    String hint = "See \"" + command + " --help\".";
    // picocli quotes the arguments that it has no place for.
    new Terminal()
        .error(
            MAY_HOLD_PASSWORD.matcher(message).find()
                ? AmazeException.invalid(
                    "an argument is unknown or out of place, and is not shown because it may hold a password",
                    "The connection is one argument, as in amaze check \"host=db dbname=shop\". "
                        + hint)
                : AmazeException.invalid(message, hint));
    return WRONG_USAGE;
  }

  static final class Version implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"amaze " + Main.class.getPackage().getImplementationVersion()};
    }
  }
}
