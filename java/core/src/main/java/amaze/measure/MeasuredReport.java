package amaze.measure;

import amaze.advisor.TuningProblem;
import amaze.candidate.Candidate;
import amaze.index.Index;
import amaze.text.Phrases;
import amaze.whatif.Measurement;
import amaze.workload.PlannedStatement;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** What a measured search tells its caller. */
final class MeasuredReport {
  private final TuningProblem problem;
  private final TimedWorkload workload;
  private final SetTimer timer;
  private final Set<String> announced = new HashSet<>();

  /** What each index did in the first set that had it. */
  private final Map<Index, String> firstFindings = new HashMap<>();

  MeasuredReport(TuningProblem problem, TimedWorkload workload, SetTimer timer) {
    this.problem = problem;
    this.workload = workload;
    this.timer = timer;
  }

  /** Names the tables that may be locked. False if there is none. */
  boolean announce() {
    announce(problem.candidates().stream().map(Candidate::index));
    if (announced.isEmpty()) {
      problem
          .events()
          .notice(
              "no index could be measured, so none was built",
              "Only your own statements are run, and only your own tables are indexed.");
    }
    return !announced.isEmpty();
  }

  /** Names the further tables that these indexes would lock. A model may propose one on any. */
  void announce(Stream<Index> indexes) {
    List<String> tables =
        indexes
            .filter(index -> timer.obstacle(index).isEmpty())
            .map(index -> index.table().sql())
            .distinct()
            .filter(table -> !announced.contains(table))
            .toList();
    if (announced.addAll(tables)) {
      problem
          .events()
          .notice(
              "measuring: writes to %s are blocked until the measuring transaction is rolled back, and at times reads too"
                  .formatted(Phrases.some(tables, 10)),
              null);
    }
  }

  void remember(TimedSet timed) {
    for (Index index : timed.indexes()) {
      if (timed.isWhole() && timer.obstacle(index).isEmpty()) {
        firstFindings.computeIfAbsent(index, any -> finding(index, timed));
      }
    }
  }

  /** For amaze_steps(). */
  String describe(TimedSet timed) {
    List<PlannedStatement> slower = timed.regressed().stream().map(TimedClass::statement).toList();
    return "timed %s of %s: they save %s%s"
        .formatted(
            Phrases.indexes(timed.indexes().size()),
            problem.size(timed.indexes()),
            Phrases.percent(problem.workload().share(problem.whatIf().saving(timed.indexes()))),
            slower.isEmpty()
                ? ""
                : ", but slow down " + Phrases.statements(PlannedStatement.count(slower)));
  }

  /** Says which of the advised indexes are gone, and how much of the answer was measured. */
  void conclude(List<Index> advised, TimedSet best) {
    for (Index index : advised) {
      if (!best.indexes().contains(index)) {
        String why =
            Optional.ofNullable(timer.invalid().get(index))
                .map(error -> "It cannot be built: " + error + ".")
                .orElse(firstFindings.getOrDefault(index, ""));
        problem.events().notice(("left out " + index + ". " + why).strip(), null);
      }
    }
    List<PlannedStatement> measured =
        best.plans().keySet().stream()
            .filter(each -> best.measurement(each).isPresent() && !each.wasStoppedToday())
            .map(TimedClass::statement)
            .toList();
    double share =
        problem
            .workload()
            .share(measured.stream().mapToDouble(PlannedStatement::milliseconds).sum());
    problem
        .events()
        .notice(
            "the saving is measured for %s, or %s of workload time"
                .formatted(
                    Phrases.statements(PlannedStatement.count(measured)), Phrases.percent(share)),
            null);
  }

  /** For the indexes that no measured plan reads. */
  Map<Index, String> sentences(TimedSet best) {
    Map<Index, String> sentences = new HashMap<>();
    for (Index index : best.indexes()) {
      List<PlannedStatement> users = problem.whatIf().users(index, best.indexes()).toList();
      if (!users.isEmpty()
          && best.users(index).stream().allMatch(each -> best.measurement(each).isEmpty())) {
        String why =
            timer
                .obstacle(index)
                .or(
                    () ->
                        users.stream()
                            .flatMap(each -> workload.obstacle(each).stream())
                            .findFirst())
                .orElse(
                    best.isWhole() ? "its statements could not be timed" : SetTimer.OUT_OF_TIME);
        sentences.put(index, "It could not be measured: " + why + ".");
      }
    }
    return sentences;
  }

  private static String finding(Index index, TimedSet timed) {
    Map<PlannedStatement, Measurement> found = new HashMap<>();
    timed
        .users(index)
        .forEach(
            user -> timed.measurement(user).ifPresent(its -> found.put(user.statement(), its)));
    String verdict =
        found.values().stream().anyMatch(Measurement::isRejected)
            ? " A statement regressed."
            : " The set without it does as well or better.";
    if (timed.regressed().stream().anyMatch(each -> timed.trap(each).contains(index))) {
      return "It gave a statement a slow plan for other values.";
    }
    return found.isEmpty()
        ? "Once it was built, no plan used it."
        : Measurement.describe(found) + verdict;
  }
}
