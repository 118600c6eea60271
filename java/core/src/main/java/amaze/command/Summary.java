package amaze.command;

import amaze.spi.EventListener;
import amaze.text.Phrases;
import amaze.workload.SkippedStatement;
import amaze.workload.Workload;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** The NOTICE that ends a run: its outcome, and how much of the workload that rests on. */
final class Summary {
  private static final int MOST_SKIPPED_LISTED = 20;

  private final WorkloadSource.Loaded loaded;
  private final String outcome;
  private final Optional<String> hint;

  Summary(WorkloadSource.Loaded loaded, String outcome, Optional<String> hint) {
    this.loaded = loaded;
    this.outcome = outcome;
    this.hint = hint;
  }

  /** For a run that has no statement to work with. */
  static Summary ofNothingPlanned(WorkloadSource.Loaded loaded) {
    List<SkippedStatement> missed = loaded.workload().missed();
    return missed.isEmpty()
        ? new Summary(
            loaded,
            "the workload is empty: no statement reads or writes a table",
            loaded.hintIfEmpty())
        : new Summary(
            loaded,
            "no statement could be planned (for the first, "
                + Phrases.line(missed.get(0).reason(), 200)
                + ")",
            Optional.empty());
  }

  /** Where there is no history, this is the only place that the reasons can show. */
  static void listSkipped(Workload workload, EventListener events) {
    List<SkippedStatement> listed = workload.isMeasured() ? workload.missed() : workload.skipped();
    for (SkippedStatement skipped : listed.stream().limit(MOST_SKIPPED_LISTED).toList()) {
      events.notice(
          "skipped " + Phrases.quoted(skipped.statement().text()) + ": " + skipped.reason(), null);
    }
    if (listed.size() > MOST_SKIPPED_LISTED) {
      events.notice("skipped " + (listed.size() - MOST_SKIPPED_LISTED) + " more", null);
    }
  }

  String message() {
    Workload workload = loaded.workload();
    int planned = workload.planned().size();
    int wanted = planned + workload.missed().size();
    StringBuilder message = new StringBuilder(outcome).append('.');
    if (wanted > 0) {
      message.append(" Planned ").append(planned).append(" of ").append(Phrases.statements(wanted));
      message.append(
          workload.isMeasured()
              ? ", or " + Phrases.percent(workload.plannedShare()) + " of workload time."
              : " ("
                  + Phrases.percent(workload.plannedShare())
                  + "), with times guessed from the plans.");
    }
    int passedOver = workload.skipped().size() - workload.missed().size();
    if (passedOver > 0 && !workload.isMeasured()) {
      message
          .append(" Passed over ")
          .append(Phrases.statements(passedOver))
          .append(" that no index can serve.");
    }
    loaded
        .age()
        .ifPresent(
            age ->
                message
                    .append(" Statement statistics cover the last ")
                    .append(Phrases.duration(age))
                    .append('.'));
    if (planned > 0) {
      message.append(
          workload.tables().stream()
              .flatMap(table -> table.storage().statisticsAge().stream())
              .max(Comparator.naturalOrder())
              .map(
                  age ->
                      " Table statistics are up to "
                          + Phrases.duration(age.plusSeconds(1))
                          + " old.")
              .orElse(" The age of the table statistics is unknown."));
    }
    return message.toString();
  }

  Optional<String> hint(boolean kept) {
    int missed = loaded.workload().missed().size();
    return hint.or(
        () ->
            Optional.of(
                    "amaze_explain() says why "
                        + Phrases.statements(missed)
                        + " could not be planned.")
                .filter(any -> kept && missed > 0));
  }
}
