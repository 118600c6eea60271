package amaze.lab;

import amaze.lab.learned.Advise;
import amaze.lab.learned.Learn;
import amaze.lab.trap.Drift;
import amaze.lab.trap.Validity;
import java.util.logging.LogManager;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/**
 * The lab's command, which "make measurements", "make prices", "make model", "make learn" and "make
 * drift" run.
 */
@Command(
    name = "amaze-lab",
    description =
        "Fits the time model, trains the regression indicator and the learning advisors, and tests advisors under drift.",
    scope = CommandLine.ScopeType.INHERIT,
    usageHelpAutoWidth = true,
    sortOptions = false,
    subcommands = {
      Collect.class,
      FitPrices.class,
      Train.class,
      Evaluate.class,
      Learn.class,
      Advise.class,
      Drift.class,
      Validity.class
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
    LogManager.getLogManager().reset();
    System.exit(amaze.bench.Main.execute(new Main(), arguments));
  }
}
