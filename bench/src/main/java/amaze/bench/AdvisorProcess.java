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
import java.util.OptionalLong;
import java.util.stream.Stream;

/** Runs the real command, so that an advisor's time includes the start of its JVM. */
record AdvisorProcess(Workload workload, WorkLock lock, Flags flags, LabCommands lab) {
  /** The run is the history's, if the database has one and an index was recommended. */
  record Answer(Advice advice, OptionalLong run) {}

  /** Whether there is a model now. The lab says how it gets on. */
  boolean train(BenchmarkedAdvisor advisor) throws IOException {
    return run(lab.target(), new ProcessBuilder(lab.train(advisor)).inheritIO()) == 0;
  }

  /** Empty if it failed, which has then been said. */
  Optional<Answer> ask(
      Target target,
      BenchmarkedAdvisor advisor,
      String budget,
      Optional<Duration> limit,
      String terms,
      List<String> remarks)
      throws IOException {
    Optional<StubLlmServer.Answers> answers = flags.model.answers(advisor, budget);
    List<String> model =
        new ArrayList<>(
            advisor.hasModel() ? flags.model.arguments(answers.isPresent()) : List.of());
    try (StubLlmServer server = answers.isPresent() ? new StubLlmServer(answers.get()) : null) {
      if (server != null) {
        model.addAll(server.arguments());
      }
      List<String> command =
          advisor.learns()
              ? lab.advise(advisor, budget)
              : command(target, advisor, budget, limit, model);
      return ask(target, advisor, budget, command, terms, remarks);
    }
  }

  private Optional<Answer> ask(
      Target target,
      BenchmarkedAdvisor advisor,
      String budget,
      List<String> command,
      String terms,
      List<String> remarks)
      throws IOException {
    Path out = flags.folder().resolve("advisor.out");
    Path err = flags.folder().resolve("advisor.err");
    ProcessBuilder builder =
        new ProcessBuilder(command).redirectOutput(out.toFile()).redirectError(err.toFile());
    builder.environment().put("AMAZE_JAVA_OPTIONS", advisor.heap());
    String build = SourceTree.build();

    long start = System.nanoTime();
    int exitCode = run(target, builder);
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
    JsonNode run = rows.get().path(0).path("run_id");
    return Optional.of(
        new Answer(
            new Advice(
                advisor.name(),
                budget,
                rows.get().valueStream().map(AdvisorProcess::item).toList(),
                effort,
                null),
            run.isNumber() ? OptionalLong.of(run.asLong()) : OptionalLong.empty()));
  }

  private int run(Target target, ProcessBuilder builder) throws IOException {
    Process process = target.confine(builder).start();
    lock.adopt(process);
    return process.onExit().join().exitValue();
  }

  private List<String> command(
      Target target,
      BenchmarkedAdvisor advisor,
      String budget,
      Optional<Duration> limit,
      List<String> model)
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
    for (Path file : files(advisor)) {
      command.addAll(List.of("--workload", file.toAbsolutePath().toString()));
    }
    limit.ifPresent(time -> command.addAll(List.of("--time-limit", time.toMillis() + "ms")));
    command.addAll(List.of("--options", advisor.options().toString()));
    command.addAll(model);
    if (flags.modelFile != null) {
      command.add("--model-file=" + flags.modelFile.toAbsolutePath());
    }
    command.addAll(List.of("--", target.connection()));
    return command;
  }

  private List<Path> files(BenchmarkedAdvisor advisor) throws IOException {
    if (advisor.readsRecords()) {
      return List.of();
    }
    if (advisor.equals(BenchmarkedAdvisor.MULTIPLIED)) {
      return List.of(Variants.write(workload.seen(), flags.folder().resolve("variants.sql")));
    }
    Path seen = workload.seen().forAdvisor(flags.folder());
    return advisor.seesAllValues()
        ? List.of(seen, workload.headline().forAdvisor(flags.folder()))
        : List.of(seen);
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
