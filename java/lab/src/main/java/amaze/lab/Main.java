package amaze.lab;

import java.util.logging.LogManager;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The lab's command, which "make measurements" and "make model" run. */
@Command(
    name = "amaze-lab",
    description = "Measures plans, and trains the regression indicator on them.",
    scope = CommandLine.ScopeType.INHERIT,
    usageHelpAutoWidth = true,
    sortOptions = false,
    subcommands = {Collect.class, Train.class, Evaluate.class})
public final class Main {
  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = CommandLine.ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  private Main() {}

  public static void main(String[] arguments) {
    LogManager.getLogManager().reset();
    System.exit(amaze.bench.Main.execute(new Main(), arguments));
  }
}
