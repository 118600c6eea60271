package amaze.command;

import amaze.advisor.Limits;
import amaze.baseline.Heuristic;
import amaze.baseline.LlmIdxAdvis;
import amaze.baseline.SizeSource;
import amaze.spi.AmazeException;
import amaze.text.Phrases;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The argument advisor, and what depends on it. */
public final class Advisors {
  static final String AMAZE = "amaze";

  private Advisors() {}

  public static List<String> names() {
    return Stream.of(
            Stream.of(AMAZE),
            Heuristic.ALL.stream().map(Heuristic::name),
            Stream.of(LlmIdxAdvis.NAME))
        .flatMap(names -> names)
        .toList();
  }

  /** The name as amaze spells it. */
  static String named(String name) {
    return names().stream()
        .filter(name.strip()::equalsIgnoreCase)
        .findFirst()
        .orElseThrow(
            () ->
                AmazeException.invalid(
                    "unknown advisor " + Phrases.quoted(name),
                    "The advisors are " + String.join(", ", names()) + "."));
  }

  static SizeSource sizes(Arguments options, boolean baseline) {
    Optional<SizeSource> given = options.text("sizes").map(SizeSource::parse);
    if (!baseline && given.equals(Optional.of(SizeSource.HYPOPG))) {
      throw AmazeException.invalid(
          "the advisor amaze cannot count its budget in HypoPG's sizes",
          "Leave the option sizes out, or choose a baseline such as the advisor extend.");
    }
    return given.orElse(baseline ? SizeSource.HYPOPG : SizeSource.AMAZE);
  }

  static String whyNothing(String baseline, Limits limits, boolean hurried) {
    if (limits.maxIndexes() == 0) {
      return "max_indexes is 0";
    }
    return hurried
        ? "none was found in the time"
        : (baseline + " found none that lowers the planner's cost enough")
            + (" and fits the budget of " + limits.budget());
  }
}
