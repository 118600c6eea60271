package amaze.cli;

import java.util.Locale;
import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** Prints the script with which a shell completes amaze's subcommands, flags and values. */
@Command(
    name = "completion",
    description = "The script that completes amaze's arguments in a shell.",
    footer = {
      "  amaze completion bash > ~/.local/share/bash-completion/completions/amaze",
      "  amaze completion zsh > /usr/local/share/zsh/site-functions/_amaze"
    })
final class Completion implements Runnable {
  /** zsh runs a file from its fpath at the first Tab, which that run must answer as well. */
  private static final String FIRST_TAB =
      """
      if [ "${funcstack[1]}" = _amaze ]; then
        _bash_complete -F _complete_amaze -o default
      fi
      """;

  enum Shell {
    BASH,
    ZSH;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  @Parameters(paramLabel = "SHELL", description = "bash or zsh.")
  private Shell shell = Shell.BASH;

  @Override
  public void run() {
    // Without picocli's opening comment, which tells of another way to install it.
    String script = AutoComplete.bash("amaze", Main.commandLine()).replaceFirst("(#.*\n)+", "");
    System.out.print(
        switch (shell) {
          case BASH -> "# Completion for amaze.\n" + script;
          case ZSH -> "#compdef amaze\n" + withoutSideEffects(script) + FIRST_TAB;
        });
    System.out.flush();
  }

  /** picocli would change an option of the user's zsh, and leave an alias for bash's compopt. */
  private static String withoutSideEffects(String script) {
    return script.replaceAll("(?m)^.*(compopt|COMPLETE_ALIASES|# Make alias).*\n", "");
  }
}
