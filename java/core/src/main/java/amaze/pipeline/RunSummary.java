package amaze.pipeline;

import amaze.spi.EventListener;
import amaze.text.Phrases;
import amaze.workload.SkippedStatement;
import amaze.workload.Workload;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * The NOTICE that ends a run: its outcome, and how much of the workload that rests on.
 *
 * @param timed how many statements the option measure has executed
 */
public record RunSummary(String outcome, Optional<String> hint, int timed) {
  private static final int MOST_SKIPPED_LISTED = 20;

  public RunSummary(String outcome, Optional<String> hint) {
    this(outcome, hint, 0);
  }

  /** This outcome, unless there was no statement to work with. */
  public static RunSummary of(PlannedWorkload plans, String outcome) {
    if (!plans.workload().planned().isEmpty()) {
      return new RunSummary(outcome, Optional.empty());
    }
    List<SkippedStatement> missed = plans.workload().missed();
    if (missed.isEmpty()) {
      return new RunSummary(
          "the workload is empty: no statement reads or writes a table",
          plans.input().hintIfEmpty());
    }
    String first = Phrases.line(missed.get(0).reason(), 200);
    return new RunSummary(
        "no statement could be planned (for the first, " + first + ")", Optional.empty());
  }

  static RunSummary noIndex(String why) {
    return new RunSummary("no index is advised, because " + why, Optional.empty());
  }

  /** With a sentence on how sure the outcome is. */
  RunSummary withEvidence(String sentence) {
    return new RunSummary(outcome + ". " + sentence, hint, timed);
  }

  RunSummary withTimed(int statements) {
    return new RunSummary(outcome, hint, statements);
  }

  /** For a run that the history does not keep, this is the only place to list what was skipped. */
  public void announce(PlannedWorkload plans, Optional<Long> runId, EventListener events) {
    Workload workload = plans.workload();
    if (runId.isEmpty()) {
      listSkipped(workload.isMeasured() ? workload.missed() : workload.skipped(), events);
    }
    int missed = workload.missed().size();
    String explain =
        "amaze_explain() says why " + Phrases.statements(missed) + " could not be planned.";
    events.notice(
        runId.map(id -> "run " + id + ": ").orElse("") + message(plans),
        hint.orElse(runId.isPresent() && missed > 0 ? explain : null));
  }

  String message(PlannedWorkload plans) {
    Workload workload = plans.workload();
    int planned = workload.statements().size();
    int wanted = planned + workload.missed().size();
    List<String> sentences = new ArrayList<>(List.of(outcome));
    if (wanted > 0) {
      String share = Phrases.percent(workload.plannedShare());
      sentences.add(
          ("Planned " + planned + " of " + Phrases.statements(wanted))
              + (workload.isMeasured()
                  ? ", or " + share + " of workload time"
                  : " (" + share + "), with times " + originOfTimes(planned)));
    }
    int passedOver = workload.skipped().size() - workload.missed().size();
    if (passedOver > 0 && !workload.isMeasured()) {
      String why = wanted > 0 ? "" : ": " + reasons(workload.skipped());
      sentences.add(
          "Passed over " + Phrases.statements(passedOver) + " that no index can serve" + why);
    }
    Optional<String> counted = plans.input().age().map(Phrases::duration);
    counted.ifPresent(age -> sentences.add("Statement statistics cover the last " + age));
    if (planned > 0) {
      sentences.add(
          workload.tables().stream()
              .flatMap(table -> table.storage().statisticsAge().stream())
              .max(Comparator.naturalOrder())
              .map(age -> Phrases.duration(age.plusSeconds(1)))
              .map(age -> "Table statistics are up to " + age + " old")
              .orElse("The age of the table statistics is unknown"));
    }
    return String.join(". ", sentences) + ".";
  }

  private static String reasons(List<SkippedStatement> skipped) {
    return String.join(
        "; ",
        skipped.stream()
            .map(each -> Phrases.line(each.reason(), 200))
            .distinct()
            .limit(3)
            .toList());
  }

  private String originOfTimes(int planned) {
    if (timed == 0) {
      return "guessed from the plans";
    }
    return timed < planned ? "measured for " + timed + " and guessed for the rest" : "measured";
  }

  private static void listSkipped(List<SkippedStatement> listed, EventListener events) {
    for (SkippedStatement skipped : listed.stream().limit(MOST_SKIPPED_LISTED).toList()) {
      events.notice(
          "skipped " + Phrases.quoted(skipped.statement().text()) + ": " + skipped.reason(), null);
    }
    if (listed.size() > MOST_SKIPPED_LISTED) {
      events.notice("skipped " + (listed.size() - MOST_SKIPPED_LISTED) + " more", null);
    }
  }
}
