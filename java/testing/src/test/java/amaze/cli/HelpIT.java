package amaze.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import picocli.CommandLine;

/** What the command does without a server: help, completion and exit codes. */
class HelpIT {
  private static final String AMAZE = Cluster.ROOT + "/scripts/amaze";

  static Stream<CommandLine> commands() {
    return family(Main.commandLine());
  }

  private static Stream<CommandLine> family(CommandLine command) {
    return Stream.concat(
        Stream.of(command), command.getSubcommands().values().stream().flatMap(HelpIT::family));
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource("commands")
  void everyHelpHasTheExitCodesAndExamplesThatParse(CommandLine command) {
    String help = command.getUsageMessage(CommandLine.Help.Ansi.OFF);

    assertThat(help).containsSubsequence("Exit codes:", " 0 ", " 1 ", " 2 ", "130", "143");
    assertThat(help.substring(help.indexOf("Examples:")).lines().skip(1))
        .isNotEmpty()
        .allSatisfy(
            example -> {
              assertThat(example).startsWith("  " + command.getCommandSpec().qualifiedName() + " ");
              assertThat(Main.commandLine().parseArgs(words(example)).hasSubcommand()).isTrue();
            });
  }

  @Test
  void withoutArgumentsItShowsTheHelp() {
    Outcome outcome = amaze();

    assertThat(outcome.err()).contains("recommend", "completion", "Examples:");
    assertThat(outcome.exitCode()).isEqualTo(2);
    assertThat(amaze("--help")).isEqualTo(new Outcome(0, outcome.err(), ""));
  }

  @Test
  void wrongUsageNeverShowsAPassword() {
    assertThat(
            List.of(amaze("check", "host=db", "password=secret"), amaze("postgres://u:secret@h")))
        .allSatisfy(
            outcome -> {
              assertThat(outcome.err()).contains("one argument").doesNotContain("secret");
              assertThat(outcome.exitCode()).isEqualTo(2);
            });
  }

  @Test
  void bashCompletesSubcommandsFlagsValuesAndFiles(@TempDir Path folder) throws IOException {
    Files.writeString(folder.resolve("script"), amaze("completion", "bash").text());
    Files.createFile(folder.resolve("my report.sql"));

    assertThat(complete(folder, "rec")).containsExactly("recommend");
    assertThat(complete(folder, "recommend --b")).containsExactly("--budget");
    assertThat(complete(folder, "recommend --advisor d")).containsExactly("db2advis", "drop");
    assertThat(complete(folder, "explain --format "))
        .containsExactly(
            "table", "sql", "json", "markdown", "django", "rails", "alembic", "flyway");
    assertThat(complete(folder, "evaluate --workload m")).containsExactly("my report.sql");
    assertThat(complete(folder, "check --llm-api-key-file s")).containsExactly("script");
    assertThat(complete(folder, "workload save --fr")).containsExactly("--from");
    assertThat(complete(folder, "completion z")).containsExactly("zsh");
  }

  @Test
  void theScriptForZshCanBeAutoloadedAndLeavesNoAlias() {
    assertThat(amaze("completion", "zsh").text())
        .startsWith("#compdef amaze\n")
        .doesNotContain("alias ", "setopt ");
  }

  @ParameterizedTest
  @CsvSource({"INT, 130", "TERM, 143"})
  void aSignalEndsItWithTheShellsCode(String signal, int exitCode) throws Exception {
    // A build that runs in the background has inherited the order to ignore SIGINT.
    Process amaze =
        new ProcessBuilder("env", "--default-signal=INT", AMAZE, "candidates", "--workload", "-")
            .start();
    try (OutputStream input = amaze.getOutputStream()) {
      // More than a pipe holds, so that the command is reading when this returns.
      input.write(new byte[1 << 21]);
      input.flush();
      Outcome.of(List.of("sh", "-c", "kill -" + signal + " " + amaze.pid()), Map.of(), "").text();

      assertThat(amaze.waitFor()).isEqualTo(exitCode);
      assertThat(amaze.getErrorStream()).isEmpty();
    }
  }

  /** The arguments that a shell makes of an example. */
  private static String[] words(String example) {
    String script = "amaze() { printf '%s\\n' \"$@\"; }; cat() { echo text; }\n";
    return Outcome.of(List.of("sh"), Map.of(), script + example.replaceFirst(" > .*", ""))
        .text()
        .lines()
        .toArray(String[]::new);
  }

  /** What bash offers for a Tab after these arguments. */
  private static List<String> complete(Path folder, String arguments) {
    String script =
        """
        cd "$FOLDER" && source ./script
        read -ra COMP_WORDS <<<"$COMP_LINE"
        [[ $COMP_LINE != *' ' ]] || COMP_WORDS+=('')
        COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
        $(complete -p amaze | sed 's/.*-F \\([^ ]*\\).*/\\1/')
        printf '%s\\n' "${COMPREPLY[@]}"
        """;
    Map<String, String> line =
        Map.of("FOLDER", folder.toString(), "COMP_LINE", "amaze " + arguments);
    return Outcome.of(List.of("bash"), line, script).text().lines().toList();
  }

  private static Outcome amaze(String... arguments) {
    return Outcome.of(Stream.concat(Stream.of(AMAZE), Stream.of(arguments)).toList(), Map.of(), "");
  }
}
