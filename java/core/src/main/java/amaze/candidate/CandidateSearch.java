package amaze.candidate;

import amaze.catalog.Bytes;
import amaze.catalog.Table;
import amaze.host.Deadline;
import amaze.host.Events;
import amaze.index.Index;
import amaze.index.Key;
import amaze.plan.Estimate;
import amaze.text.Phrases;
import amaze.whatif.WhatIf;
import amaze.workload.PlannedStatement;
import amaze.workload.Server;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;

/**
 * Proposes indexes for each statement, and keeps those that the planner would use. It offers all of
 * a statement's proposals in one call, takes out the ones that the plan uses, and asks again. So
 * the many that are useless cost no call of their own.
 */
public final class CandidateSearch {
  private static final int MOST_ROUNDS = 12;

  /** A plan that keeps more of today's cost than this has found nothing worth having. */
  private static final double USELESS_RATIO = 0.98;

  private final WhatIf whatIf;
  private final Proposals proposer;
  private final BuildCheck buildCheck;
  private final Map<BuildCheck.Obstacle, Set<String>> obstacles =
      new EnumMap<>(BuildCheck.Obstacle.class);

  public CandidateSearch(
      Server server, WhatIf whatIf, Predicate<Table> wanted, Width width, Bytes budget) {
    this.whatIf = whatIf;
    this.proposer = new Proposals(server, whatIf.evidence(), wanted, width, budget);
    this.buildCheck = new BuildCheck(server, whatIf.evidence());
  }

  public List<Candidate> run(Deadline deadline, Events events) {
    Map<Index, String> useful = new LinkedHashMap<>();
    Set<List<Index>> teams = new LinkedHashSet<>();
    List<PlannedStatement> statements = whatIf.workload().planned();
    for (int i = 0; i < statements.size() && !deadline.passed(); i++) {
      events.progress("trying indexes", i, statements.size());
      Map<Index, String> proposals = proposer.of(statements.get(i));
      List<Index> singles =
          proposals.keySet().stream()
              .filter(index -> index.keys().size() == 1 && index.included().isEmpty())
              .toList();
      Set<Index> used = screen(statements.get(i), proposals.keySet());
      // Wider keys win most rounds, and would hide the single columns that a small budget needs.
      used.addAll(screen(statements.get(i), singles));
      team(statements.get(i), singles).ifPresent(teams::add);

      List<Index> hashed = new ArrayList<>();
      proposals.forEach(
          (index, origin) -> {
            if (used.contains(index) && builds(index)) {
              useful.putIfAbsent(index, origin);
            } else if (used.contains(index) && index.keys().size() == 1) {
              hashed.add(Index.using("hash", index.table(), index.keys().get(0).with("")));
            }
          });
      hashed.removeIf(index -> proposer.exists(index) || !builds(index));
      for (Index index : hashed) {
        if (!screen(statements.get(i), List.of(index)).isEmpty()) {
          useful.putIfAbsent(index, "too wide for a B-tree");
        }
      }
    }
    reportObstacles(events);

    List<Candidate> candidates = new ArrayList<>();
    useful.forEach(
        (index, origin) ->
            candidates.add(new Candidate("i" + (candidates.size() + 1), index, origin, List.of())));
    for (List<Index> team : teams) {
      if (useful.keySet().containsAll(team)) {
        candidates.add(
            new Candidate(
                "i" + (candidates.size() + 1),
                team.get(0),
                "only together",
                team.subList(1, team.size())));
      }
    }
    return candidates;
  }

  private void reportObstacles(Events events) {
    obstacles.forEach(
        (obstacle, keys) -> {
          if (obstacle == BuildCheck.Obstacle.WIDE_VALUE) {
            events.notice(
                "no B-tree can be built on "
                    + Phrases.some(keys, 5)
                    + ", because some values are too wide",
                "A hash index takes values of any width, and serves equality.");
          } else {
            events.notice(
                "no index can be built on "
                    + Phrases.some(keys, 5)
                    + ", because it fails on some rows",
                "Mend those rows, or write a partial index that leaves them out.");
          }
        });

    if (!proposer.wantingValues().isEmpty()) {
      events.notice(
          "an expression index might serve a search of "
              + Phrases.some(proposer.wantingValues(), 5)
              + ", but neither the statement nor the data tells the expression's constants",
          "Pass that statement with its real values, as one of the queries or in a server log.");
    }
    if (!proposer.wantingTrigrams().isEmpty()) {
      events.notice(
          "a trigram index would serve any pattern on "
              + Phrases.some(proposer.wantingTrigrams(), 5)
              + ", but pg_trgm is not installed",
          "Run CREATE EXTENSION pg_trgm, then ask again.");
    }
  }

  private Set<Index> screen(PlannedStatement statement, Collection<Index> proposals) {
    Set<Index> offered = new LinkedHashSet<>(proposals);
    Set<Index> used = new HashSet<>();
    for (int round = 0; round < MOST_ROUNDS; round++) {
      Estimate plan = whatIf.estimate(statement, offered);
      if (plan.used().isEmpty()
          || statement.milliseconds(plan) > statement.milliseconds() * USELESS_RATIO) {
        break;
      }
      used.addAll(plan.used().keySet());
      offered.removeAll(used);
    }
    return used;
  }

  /**
   * The indexes of a plan, if together they save far more than each does alone, as for the two
   * sides of an OR. A search that adds one index at a time would never take the first.
   */
  private Optional<List<Index>> team(PlannedStatement statement, List<Index> offered) {
    Estimate together = whatIf.estimate(statement, offered);
    List<Index> team = offered.stream().filter(together::uses).toList();
    if (team.size() < 2) {
      return Optional.empty();
    }
    double today = statement.milliseconds();
    double apart =
        team.stream()
            .mapToDouble(
                index -> today - statement.milliseconds(whatIf.estimate(statement, List.of(index))))
            .sum();
    return Optional.of(team).filter(any -> today - statement.milliseconds(together) > 2 * apart);
  }

  private boolean builds(Index index) {
    boolean builds = true;
    for (Key key : index.stored().toList()) {
      Optional<BuildCheck.Obstacle> found = buildCheck.obstacle(index, key);
      found.ifPresent(
          obstacle ->
              obstacles
                  .computeIfAbsent(obstacle, any -> new TreeSet<>())
                  .add(index.table() + (key.column().isPresent() ? "." : " ") + key.sql()));
      builds &= found.isEmpty();
    }
    return builds;
  }
}
