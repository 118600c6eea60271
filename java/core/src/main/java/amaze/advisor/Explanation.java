package amaze.advisor;

import amaze.catalog.Table;
import amaze.index.Condition;
import amaze.index.Index;
import amaze.plan.ColumnUse;
import amaze.plan.ScanPredicate;
import amaze.text.Phrases;
import amaze.whatif.ConfigurationDelta;
import amaze.whatif.Measurement;
import amaze.whatif.PlanTimes;
import amaze.whatif.WhatIf;
import amaze.whatif.simulated.PredicateSelectivity;
import amaze.whatif.writes.WriteCost;
import amaze.workload.Evidence;
import amaze.workload.PlannedStatement;
import amaze.workload.Workload;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Why an index helps, or does not, in sentences that a DBA can check against amaze_explain. */
public final class Explanation {
  public static final String NOT_CONCURRENT =
      "The table is partitioned, so this statement cannot be concurrent: it blocks writes until it is done. amaze_apply and --format sql build it partition by partition instead.";

  private static final int MOST_CONDITIONS = 4;
  private static final double NOTABLE_LOSS = 0.001;
  private static final double NOTABLE_MAINTENANCE = 0.0005;

  private Explanation() {}

  /** For an index that is built together with the rest of a set. */
  public static String of(RankedIndex ranking, List<Index> set, WhatIf whatIf) {
    Index index = ranking.index();
    List<PlannedStatement> users = whatIf.users(index, set).toList();
    ConfigurationDelta effect = ranking.effect();
    List<String> sentences = new ArrayList<>();
    sentences.add(users.isEmpty() ? unused(index, whatIf) : use(index, users, whatIf));
    List<PlannedStatement> usersSoFar =
        effect.changes().stream()
            .filter(change -> change.after().uses(index))
            .map(change -> change.statement())
            .toList();
    if (!users.isEmpty() && usersSoFar.isEmpty()) {
      sentences.add("It helps only together with an index further down.");
    }
    long takenOver =
        PlannedStatement.count(Stream.concat(usersSoFar.stream(), users.stream()).toList())
            - PlannedStatement.count(users);
    if (!users.isEmpty() && takenOver > 0) {
      String statements = Phrases.statements(takenOver);
      sentences.add(
          "Its saving includes " + statements + " that an index further down takes over.");
    }
    if (whatIf.workload().share(-effect.net() - effect.maintenance()) >= NOTABLE_LOSS) {
      Set<Index> others = new HashSet<>(set);
      others.remove(index);
      sentences.add(
          whatIf.seen().gain(index, others, PlanTimes.PREDICTED) > 0
              ? "It leads to slower plans, unless the indexes further down are built too."
              : "It leads to slower plans.");
    }
    if (users.stream().anyMatch(user -> user.statement().isForeignKeyCheck())) {
      sentences.add("It serves a foreign key's check, which amaze_explain names.");
    }
    RegressionRisk.of(index, set, whatIf)
        .flatMap(RegressionRisk::warning)
        .ifPresent(sentences::add);
    measured(users, set, whatIf).ifPresent(sentences::add);
    evidence(index, users, whatIf).forEach(sentences::add);
    caveats(index, users, whatIf).distinct().forEach(sentences::add);

    double maintenance = whatIf.workload().share(effect.maintenance());
    if (maintenance >= NOTABLE_MAINTENANCE) {
      String share = Phrases.percent(maintenance);
      sentences.add(
          "Maintaining it adds " + share + " to workload time, which the saving allows for.");
    }
    whatIf.maintenance().cost(index).map(WriteCost::describe).ifPresent(sentences::add);
    List<PlannedStatement> untried =
        whatIf.readers(index.table()).stream()
            .filter(each -> whatIf.whyNotTried(index, each).isPresent())
            .toList();
    if (!untried.isEmpty()) {
      sentences.add(
          "It was not tried on %s, because %s."
              .formatted(
                  Phrases.statements(PlannedStatement.count(untried)),
                  whatIf.whyNotTried(index, untried.get(0)).orElseThrow()));
    }
    if (index.table().storage().layout().isHypertable()) {
      sentences.add(
          "On a hypertable this statement blocks writes to each chunk while its index is built, and amaze_apply and --format sql do not. Compressed rows get no entries.");
    } else if (!index.table().storage().buildsConcurrently()) {
      sentences.add(NOT_CONCURRENT);
    }
    return String.join(" ", sentences);
  }

  /** Of those of its statements whose plans under the whole set were timed. */
  private static Optional<String> measured(
      List<PlannedStatement> users, List<Index> set, WhatIf whatIf) {
    Map<PlannedStatement, Measurement> found = new HashMap<>();
    for (PlannedStatement user : users) {
      whatIf
          .seen()
          .measurement(user, whatIf.estimate(user, set))
          .ifPresent(its -> found.put(user, its));
    }
    String rest = found.size() < users.size() ? " The rest of its saving is predicted." : "";
    return found.isEmpty() ? Optional.empty() : Optional.of(Measurement.describe(found) + rest);
  }

  /** What the plans that use it rest on. */
  private static List<String> evidence(Index index, List<PlannedStatement> users, WhatIf whatIf) {
    Map<Object, Integer> sampled = new HashMap<>();
    users.stream()
        .filter(user -> user.evidence().source() == Evidence.Source.SAMPLER)
        .forEach(user -> sampled.put(user.origin(), user.evidence().calls()));
    int calls = sampled.values().stream().mapToInt(count -> count).sum();
    List<String> sources =
        users.stream()
            .map(user -> user.evidence().source())
            .distinct()
            .sorted()
            .map(
                source ->
                    switch (source) {
                      case TEXT -> "";
                      case SAMPLER -> Phrases.count(calls, "sampled call", "sampled calls");
                      case LOG -> "the log";
                      case QUALSTATS -> "pg_qualstats";
                      case ACTIVITY -> "pg_stat_activity";
                      case STATISTICS -> "the table's statistics";
                    })
            .filter(source -> !source.isEmpty())
            .toList();
    List<String> sentences = new ArrayList<>();
    if (!sources.isEmpty()) {
      sentences.add("Planned with values from " + String.join(" and from ", sources) + ".");
    }
    if (users.stream().anyMatch(user -> whatIf.isSimulated(index, user))) {
      sentences.add("Its use was simulated, because the planner could not be shown it.");
    }
    return sentences;
  }

  /** Whether some statement has this very condition, with a real value. */
  private static boolean isWritten(Condition condition, List<PlannedStatement> users) {
    return users.stream()
        .anyMatch(
            user ->
                user.evidence().source() != Evidence.Source.STATISTICS
                    && user.predicates().stream()
                        .anyMatch(
                            each ->
                                each.key().column().equals(Optional.of(condition.column()))
                                    && each.operator().equals(condition.operator())
                                    && each.literals()
                                        .equals(Optional.of(condition.value().stream().toList()))));
  }

  private static Stream<String> caveats(Index index, List<PlannedStatement> users, WhatIf whatIf) {
    List<String> caveats = new ArrayList<>();
    for (PlannedStatement user : users) {
      user.guesses().stream()
          .filter(guess -> guess.decides(index, user.predicates()))
          .limit(1)
          .forEach(guess -> caveats.add(guess.caveat(user.evidence())));
      if (index.isBtree()
          && whatIf.servedSearches(index, user).stream()
              .anyMatch(
                  predicate ->
                      predicate.isLike()
                          && PredicateSelectivity.realValues(user, predicate).isEmpty())) {
        caveats.add(
            "The real patterns are not recorded: this assumes that they start with fixed text.");
      }
    }
    if (!whatIf.isUserSupplied(index)
        && index.conditions().orElse(List.of()).stream()
            .anyMatch(each -> each.hasValue() && !isWritten(each, users))) {
      caveats.add(
          users.stream().allMatch(user -> user.evidence().isOfRealCalls())
              ? "Its predicate leaves out the most common values, which these calls do not ask for."
              : "The value in its predicate was inferred from the table's statistics.");
    }

    if (!users.isEmpty() && index.keys().stream().anyMatch(key -> key.column().isEmpty())) {
      caveats.add("Run ANALYZE after the build, which gives the expression its statistics.");
    }
    return caveats.stream();
  }

  private static String use(Index index, List<PlannedStatement> users, WhatIf whatIf) {
    Workload workload = whatIf.workload();
    Table table = index.table();
    Set<Object> origins = users.stream().map(PlannedStatement::origin).collect(Collectors.toSet());
    double share =
        workload.share(
            workload.planned().stream()
                .filter(each -> origins.contains(each.origin()))
                .mapToDouble(PlannedStatement::milliseconds)
                .sum());
    List<String> served =
        users.stream()
            .flatMap(user -> whatIf.servedSearches(index, user).stream())
            .map(ScanPredicate::description)
            .distinct()
            .toList();
    List<ColumnUse> uses =
        users.stream()
            .flatMap(user -> user.accesses().stream())
            .filter(access -> access.table().equals(table))
            .flatMap(access -> access.uses().stream())
            .sorted(Comparator.comparing(ColumnUse::kind))
            .toList();
    List<String> conditions =
        !served.isEmpty()
            ? served
            : index.columns().stream()
                .flatMap(key -> uses.stream().filter(use -> use.column().equals(key)).limit(1))
                .map(ColumnUse::description)
                .toList();
    return (users.stream().allMatch(user -> user.traits().scannedWhole().contains(table))
            ? "Replaces a scan of " + Phrases.rounded(table.storage().rows()) + " rows in "
            : "Gives a cheaper plan to ")
        + Phrases.statements(origins.size())
        + (origins.size() == 1 ? " that takes " : " that take ")
        + Phrases.percent(share)
        + " of workload time"
        + (conditions.isEmpty() ? "" : " (" + Phrases.some(conditions, MOST_CONDITIONS) + ")")
        + ".";
  }

  private static String unused(Index index, WhatIf whatIf) {
    if (whatIf.readers(index.table()).isEmpty()) {
      return "No statement of the workload reads " + index.table() + ".";
    }
    return whatIf.users(index, List.of(index)).findAny().isPresent()
        ? "No plan uses it while the other indexes are there."
        : "No plan uses it.";
  }
}
