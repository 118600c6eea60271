package amaze.bench;

import amaze.text.Json;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Runs the real command, so that an advisor's time includes the start of its JVM. */
record AdvisorProcess(
    Target target, Queries queries, Path folder, WorkLock lock, Flags flags, LabCommands lab) {
  /** Whether there is a model now. The lab says how it gets on. */
  boolean train(BenchmarkedAdvisor advisor) throws IOException {
    return run(new ProcessBuilder(lab.train(advisor)).inheritIO()) == 0;
  }

  /** Empty if it failed, which has then been said. */
  Optional<Advice> ask(
      BenchmarkedAdvisor advisor,
      String budget,
      Optional<Duration> limit,
      String terms,
      List<String> remarks)
      throws IOException {
    Path out = folder.resolve("advisor.out");
    Path err = folder.resolve("advisor.err");
    ProcessBuilder builder =
        new ProcessBuilder(
                advisor.learns() ? lab.advise(advisor, budget) : command(advisor, budget, limit))
            .redirectOutput(out.toFile())
            .redirectError(err.toFile());
    builder.environment().put("AMAZE_JAVA_OPTIONS", advisor.heap());
    String build = SourceTree.build();

    long start = System.nanoTime();
    int exitCode = run(builder);
    double seconds = (System.nanoTime() - start) / 1e9;

    Messages messages = new Messages(Files.readAllLines(err));
    Optional<JsonNode> rows = Json.tryParse(Files.readString(out));
    Optional<JsonNode> statistics = messages.statistics();
    if (exitCode != 0 || rows.isEmpty() || statistics.isEmpty()) {
      Log.say(
          "%s at %s failed with exit code %d:%n%s",
          advisor.name(), budget, exitCode, messages.text());
      return Optional.empty();
    }
    Advice.AdviceCost effort =
        new Advice.AdviceCost(
            build,
            terms,
            seconds,
            statistics.get().path("planner_calls").asLong(),
            messages.wasCutShort(),
            Stream.concat(remarks.stream(), modelTrouble(messages.lines())).toList(),
            statistics.get().has("llm")
                ? JsonLinesStore.MAPPER.treeToValue(
                    statistics.get().get("llm"), Advice.ModelUse.class)
                : null,
            advisor.learns() ? statistics.get().path("training_seconds").asDouble() : null);
    return Optional.of(
        new Advice(
            advisor.name(),
            budget,
            rows.get().valueStream().map(AdvisorProcess::item).toList(),
            effort));
  }

  private int run(ProcessBuilder builder) throws IOException {
    Process process = target.confine(builder).start();
    lock.adopt(process);
    return process.onExit().join().exitValue();
  }

  private List<String> command(BenchmarkedAdvisor advisor, String budget, Optional<Duration> limit)
      throws IOException {
    List<String> command =
        new ArrayList<>(List.of(SourceTree.file("scripts/amaze").toString(), "recommend"));
    command.addAll(
        List.of(
            "--advisor",
            advisor.algorithm(),
            "--budget",
            budget,
            "--format",
            "json",
            "--statistics"));
    if (!advisor.equals(BenchmarkedAdvisor.RECORDED)) {
      Path workload =
          advisor.equals(BenchmarkedAdvisor.MULTIPLIED)
              ? Variants.write(queries, folder.resolve("variants.sql"))
              : queries.folder();
      command.addAll(List.of("--workload", workload.toAbsolutePath().toString()));
    }
    limit.ifPresent(time -> command.addAll(List.of("--time-limit", time.toMillis() + "ms")));
    command.addAll(List.of("--options", advisor.options().toString()));
    if (advisor.hasModel()) {
      command.addAll(flags.model.arguments());
    }
    if (flags.modelFile != null) {
      command.add("--model-file=" + flags.modelFile.toAbsolutePath());
    }
    command.addAll(List.of("--", target.connection()));
    return command;
  }

  /** A row whose model was down must not pass for that model's. */
  private static Stream<String> modelTrouble(List<String> messages) {
    return messages.stream()
        .filter(line -> line.startsWith("WARNING") && line.matches(".*(model|built-in policy).*"))
        .limit(1)
        .map(line -> "the first warning was: " + line.substring("WARNING:".length()).strip());
  }

  private static Advice.Item item(JsonNode row) {
    return new Advice.Item(
        row.path("ddl").asText(),
        row.hasNonNull("size_bytes") ? row.path("size_bytes").asLong() : null,
        row.hasNonNull("saving_pct") ? row.path("saving_pct").asDouble() : null);
  }
}
