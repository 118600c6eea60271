package amaze.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** What a program printed, and how it ended. */
record Outcome(int exitCode, String out, String err) {
  /** Runs a program with no PG* variables but these. */
  static Outcome of(List<String> command, Map<String, String> environment, String input) {
    try {
      Path in = Files.writeString(Files.createTempFile("amaze", ".in"), input);
      Path out = Files.createTempFile("amaze", ".out");
      Path err = Files.createTempFile("amaze", ".err");
      ProcessBuilder builder =
          new ProcessBuilder(command)
              .redirectInput(in.toFile())
              .redirectOutput(out.toFile())
              .redirectError(err.toFile());
      builder.environment().keySet().removeIf(name -> name.matches("PG[A-Z].*"));
      builder.environment().putAll(environment);
      int exitCode = builder.start().waitFor();
      Outcome outcome = new Outcome(exitCode, Files.readString(out), Files.readString(err));
      for (Path file : List.of(in, out, err)) {
        Files.delete(file);
      }
      return outcome;
    } catch (IOException | InterruptedException failure) {
      throw new IllegalStateException(failure);
    }
  }

  /** The output of a program that must have succeeded. */
  String text() {
    assertThat(exitCode).as(err).isZero();
    return out.strip();
  }
}
