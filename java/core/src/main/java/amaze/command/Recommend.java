package amaze.command;

import amaze.apply.TrialBuild;
import amaze.db.Session;
import amaze.llm.LlmSettings;
import amaze.spi.AmazeException;
import amaze.spi.EventListener;
import amaze.text.Phrases;
import java.util.Optional;
import java.util.stream.Stream;

/** amaze_recommend. */
final class Recommend implements Command {
  private final Arguments arguments;
  private final RecommendRequest request;
  private final Optional<TrialBuild.Scope> measuring;

  Recommend(Arguments arguments, LlmSettings llm) {
    this.arguments = arguments;
    request =
        new RecommendRequest(
            arguments,
            llm,
            Stream.concat(Stream.of("measure"), ModelOptions.NAMES.stream()).toList());
    measuring = scope(request.options());
  }

  @Override
  public Result run(Session session, EventListener events) {
    RunRecorder run = new RunRecorder("recommend", arguments);
    measuring.ifPresent(any -> TrialBuild.require(session));
    return request.answer(run, request.pose(session, events), measuring);
  }

  private static Optional<TrialBuild.Scope> scope(Arguments options) {
    return switch (options.text("measure").orElse("false")) {
      case "false" -> Optional.empty();
      case "true" -> Optional.of(TrialBuild.Scope.RISKY);
      case "all" -> Optional.of(TrialBuild.Scope.ALL);
      default ->
          throw AmazeException.invalid(
              "invalid measure " + Phrases.line(options.json().path("measure").toString(), 40),
              "Use true, false or \"all\".");
    };
  }
}
