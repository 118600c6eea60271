package amaze.apply;

import static java.util.Objects.requireNonNull;

import amaze.advisor.RankedIndex;
import amaze.advisor.RegressionRisk;
import amaze.advisor.TuningProblem;
import amaze.apply.RollbackTransaction.Timing;
import amaze.db.Session;
import amaze.index.Index;
import amaze.spi.AmazeException;
import amaze.spi.EventListener;
import amaze.spi.SqlState;
import amaze.text.Arguments;
import amaze.text.Phrases;
import amaze.whatif.WhatIf;
import amaze.workload.PlannedStatement;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The option measure: builds the advised indexes in a transaction that is rolled back, one on top
 * of the other, and leaves out each risky one that does not make its statements faster.
 */
public final class TrialBuild {
  /**
   * One statement's chance of a regression, or the index's of a small gain, from which it is tried.
   */
  private static final double WORTH_A_TRY = 0.1;

  /** The share of its statements' time that an index must save. Less may be noise. */
  private static final double LEAST_GAIN = 0.05;

  private static final Duration LONGEST_RUN = Duration.ofSeconds(30);
  private static final int MOST_SLOWDOWN = 3;

  /** Which indexes are in doubt. */
  public enum Scope {
    NONE,
    RISKY,
    ALL
  }

  /** The indexes that stay, and a sentence on each index that was in doubt. */
  public record Findings(List<Index> kept, Map<Index, String> sentences) {}

  private final TuningProblem problem;
  private final WhatIf whatIf;
  private final Session session;
  private final List<Index> advised;
  private final Map<Index, List<PlannedStatement>> doubted = new LinkedHashMap<>();
  private final Map<PlannedStatement, Timing> times = new HashMap<>();
  private final Map<Index, String> findings = new LinkedHashMap<>();
  private final Set<Index> failed = new HashSet<>();

  /** The indexes come best first. */
  private TrialBuild(TuningProblem problem, List<Index> advised, Scope scope) {
    this.problem = problem;
    this.whatIf = problem.whatIf();
    this.session = problem.server().session();
    this.advised = advised;
    for (Index index : advised) {
      boolean risky =
          RegressionRisk.of(index, advised, whatIf)
              .map(risk -> Math.max(risk.worst(), risk.fallsShort() / 2) >= WORTH_A_TRY)
              .orElse(true);
      if (risky || scope == Scope.ALL) {
        doubted.put(index, whatIf.users(index, advised).filter(this::mayRun).toList());
      }
    }
  }

  /** Before any work is done. */
  public static void require(Session session) {
    if (session.isBorrowed()) {
      throw new AmazeException(
          SqlState.NOT_SUPPORTED,
          "the option measure needs a session of its own",
          "Connect to the server itself and not to a pooler. Under PL/Java, SET amaze.host = 'sidecar'.");
    }
  }

  public static Findings run(TuningProblem problem, List<Index> indexes, Scope scope) {
    if (scope == Scope.NONE || indexes.isEmpty()) {
      return new Findings(indexes, Map.of());
    }
    List<Index> ranked =
        RankedIndex.of(indexes, problem.whatIf()).stream().map(RankedIndex::index).toList();
    return new TrialBuild(problem, ranked, scope).run();
  }

  private Findings run() {
    EventListener events = problem.events();
    List<Index> needed = advised.stream().filter(this::isNeeded).toList();
    if (needed.isEmpty()) {
      String others =
          doubted.size() < advised.size()
              ? " {\"measure\": \"all\"} tries the safe indexes too."
              : "";
      events.notice(
          "no index is in doubt that could be measured, so none was built",
          "Only a SELECT is run, and only on tables that you own." + others);
    } else {
      String tables =
          Phrases.some(needed.stream().map(index -> index.table().sql()).distinct().toList(), 10);
      events.notice(
          "measuring: writes to " + tables + " are blocked until the trial is rolled back", null);
      measure(needed);
    }
    for (Index index : doubted.keySet()) {
      findings.computeIfAbsent(index, any -> "It could not be measured: " + obstacle(index) + ".");
      if (failed.contains(index)) {
        events.notice("left out " + index + ". " + findings.get(index), null);
      }
    }
    return new Findings(
        advised.stream().filter(index -> !failed.contains(index)).toList(), Map.copyOf(findings));
  }

  private String obstacle(Index index) {
    if (!session.actsFor(index.table().owner())) {
      return "its table is another role's";
    }
    if (!isOnColumns(index)) {
      return "it is on an expression";
    }
    List<PlannedStatement> statements = requireNonNull(doubted.get(index));
    if (statements.isEmpty()) {
      return "no SELECT that you may run uses it";
    }
    if (problem.deadline().passed()) {
      return "the time limit was reached";
    }
    return statements.stream().anyMatch(times::containsKey)
        ? "the trial could not tell its effect"
        : "its statements could not be run";
  }

  private static boolean isOnColumns(Index index) {
    return index.keys().stream().allMatch(key -> key.column().isPresent());
  }

  private void measure(List<Index> needed) {
    try (RollbackTransaction transaction =
        new RollbackTransaction(
            problem.server(), DdlOptions.parse(Arguments.NONE), problem.events())) {
      for (PlannedStatement each : doubtedStatements().distinct().toList()) {
        attempt(
            each.statement().text(), () -> times.put(each, transaction.time(each, LONGEST_RUN)));
      }
      transaction.begin();
      for (Index index : needed) {
        String name = "amaze_trial_" + needed.indexOf(index);
        attempt(
            index.toString(),
            () -> transaction.build(index, name, () -> helps(transaction, index, name)));
      }
    }
  }

  /** An index that no plan reads may need a later one, and is given the benefit of the doubt. */
  private boolean helps(RollbackTransaction transaction, Index index, String name) {
    Map<PlannedStatement, Timing> after = new HashMap<>();
    for (PlannedStatement statement : whatIf.affectedBy(index)) {
      Timing before = times.get(statement);
      if (before != null) {
        Duration limit = Duration.ofMillis(100 + (long) (MOST_SLOWDOWN * before.milliseconds()));
        limit = Collections.min(List.of(limit, LONGEST_RUN));
        after.put(statement, transaction.timeIfChanged(statement, before, limit));
      }
    }
    List<PlannedStatement> changed =
        after.keySet().stream()
            .filter(each -> !Objects.equals(after.get(each), times.get(each)))
            .toList();
    boolean awaitsOthers =
        whatIf.marginal(index, advised.subList(0, advised.indexOf(index))).changes().stream()
            .noneMatch(change -> change.after().uses(index));
    double was = total(changed, times);
    double is = total(changed, after);
    Predicate<PlannedStatement> timedOut =
        each ->
            requireNonNull(times.get(each)).stopped() && requireNonNull(after.get(each)).stopped();
    boolean unknown =
        changed.isEmpty()
            ? awaitsOthers || after.isEmpty() || !transaction.isUsable(name)
            : changed.stream().allMatch(timedOut);
    if (doubted.containsKey(index) && !unknown) {
      String measured =
          "Measured: %s went from %s to %s over all calls."
              .formatted(
                  Phrases.statements(PlannedStatement.count(changed)),
                  Phrases.milliseconds(was),
                  Phrases.milliseconds(is));
      findings.put(index, changed.isEmpty() ? "Once it was built, no plan used it." : measured);
      if (is >= (1 - LEAST_GAIN) * was) {
        failed.add(index);
        return false;
      }
    }
    times.putAll(after);
    return true;
  }

  private static double total(
      List<PlannedStatement> statements, Map<PlannedStatement, Timing> times) {
    return statements.stream()
        .mapToDouble(
            each -> requireNonNull(times.get(each)).milliseconds() * each.statement().calls())
        .sum();
  }

  /** An expression's index would need an ANALYZE, some of whose figures no rollback takes back. */
  private boolean isNeeded(Index index) {
    return session.actsFor(index.table().owner())
        && isOnColumns(index)
        && doubtedStatements().anyMatch(each -> whatIf.estimate(each, advised).uses(index));
  }

  private Stream<PlannedStatement> doubtedStatements() {
    return doubted.values().stream().flatMap(List::stream);
  }

  private boolean mayRun(PlannedStatement statement) {
    return statement.writes().isEmpty() && session.actsFor(statement.actor().role());
  }

  private void attempt(String subject, Runnable work) {
    try {
      if (!problem.deadline().passed()) {
        work.run();
      }
    } catch (AmazeException failure) {
      String why = failure.throwIfFatal().withoutValues();
      problem.events().warning(Phrases.quoted(subject) + " could not be measured: " + why, null);
    }
  }
}
