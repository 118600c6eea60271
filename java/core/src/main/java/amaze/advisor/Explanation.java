package amaze.advisor;

import amaze.catalog.Table;
import amaze.index.Condition;
import amaze.index.Index;
import amaze.plan.ColumnUse;
import amaze.plan.ScanPredicate;
import amaze.text.Phrases;
import amaze.whatif.ConfigurationDelta;
import amaze.whatif.PlanTimes;
import amaze.whatif.WhatIf;
import amaze.whatif.simulated.PredicateSelectivity;
import amaze.workload.PlannedStatement;
import amaze.workload.Workload;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Why an index helps, or does not, in sentences that a DBA can check against amaze_explain. */
public final class Explanation {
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
    long takenOver = usersSoFar.stream().filter(user -> !users.contains(user)).count();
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
    caveats(index, users, whatIf).distinct().forEach(sentences::add);

    double maintenance = whatIf.workload().share(effect.maintenance());
    if (maintenance >= NOTABLE_MAINTENANCE) {
      String share = Phrases.percent(maintenance);
      sentences.add(
          "Maintaining it adds " + share + " to workload time, which the saving allows for.");
    }
    long unsure =
        whatIf.readers(index.table()).stream()
            .filter(each -> whatIf.cannotTry(index, each))
            .count();
    if (unsure > 0) {
      sentences.add(
          "It was not tried on %s, because such a predicate can be simulated only in a statement that names nothing but its table, and whose values are all known."
              .formatted(Phrases.statements(unsure)));
    }
    if (index.table().storage().partitioned()) {
      sentences.add(
          "The table is partitioned, so this statement cannot be concurrent: it blocks writes until it is done. amaze_apply and --format sql build it partition by partition instead.");
    }
    return String.join(" ", sentences);
  }

  private static Stream<String> caveats(Index index, List<PlannedStatement> users, WhatIf whatIf) {
    List<String> caveats = new ArrayList<>();
    for (PlannedStatement user : users) {
      user.guesses().stream()
          .filter(guess -> guess.decides(index, user.predicates()))
          .limit(1)
          .forEach(guess -> caveats.add(guess.caveat()));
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
        && index.conditions().orElse(List.of()).stream().anyMatch(Condition::hasValue)) {
      caveats.add("The value in its predicate was inferred from the table's statistics.");
    }

    if (!users.isEmpty() && index.keys().stream().anyMatch(key -> key.column().isEmpty())) {
      caveats.add("Run ANALYZE after the build, which gives the expression its statistics.");
    }
    return caveats.stream();
  }

  private static String use(Index index, List<PlannedStatement> users, WhatIf whatIf) {
    Workload workload = whatIf.workload();
    Table table = index.table();
    double share = workload.share(users.stream().mapToDouble(PlannedStatement::milliseconds).sum());
    List<String> modelled =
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
        !modelled.isEmpty()
            ? modelled
            : index.columns().stream()
                .flatMap(key -> uses.stream().filter(use -> use.column().equals(key)).limit(1))
                .map(ColumnUse::description)
                .toList();
    return (users.stream().allMatch(user -> user.traits().scannedWhole().contains(table))
            ? "Replaces a scan of " + Phrases.rounded(table.storage().rows()) + " rows in "
            : "Gives a cheaper plan to ")
        + Phrases.statements(users.size())
        + (users.size() == 1 ? " that takes " : " that take ")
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
