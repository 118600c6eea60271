package amaze.candidate;

import amaze.catalog.Column;
import amaze.catalog.Table;
import amaze.host.Deadline;
import amaze.host.Events;
import amaze.index.CreateIndex;
import amaze.index.Index;
import amaze.index.Key;
import amaze.plan.ColumnUse;
import amaze.plan.Estimate;
import amaze.plan.TableAccess;
import amaze.text.Phrases;
import amaze.whatif.WhatIf;
import amaze.workload.PlannedStatement;
import amaze.workload.Server;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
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
  private static final int MOST_OFFERED = 200;

  /** A plan that keeps more of today's cost than this has found nothing worth having. */
  private static final double USELESS_RATIO = 0.98;

  private final WhatIf whatIf;
  private final Predicate<Table> wanted;
  private final int maxColumns;
  private final WideValues wideValues;
  private final Map<Table, Collection<Index>> existing = new HashMap<>();
  private final Set<String> tooWide = new TreeSet<>();

  public CandidateSearch(Server server, WhatIf whatIf, Predicate<Table> wanted, int maxColumns) {
    this.whatIf = whatIf;
    this.wanted = wanted;
    this.maxColumns = maxColumns;
    this.wideValues = new WideValues(server);
  }

  public List<Candidate> run(Deadline deadline, Events events) {
    Map<Index, String> useful = new LinkedHashMap<>();
    Set<List<Index>> teams = new LinkedHashSet<>();
    List<PlannedStatement> statements = whatIf.workload().planned();
    for (int i = 0; i < statements.size() && !deadline.passed(); i++) {
      events.progress("trying indexes", i, statements.size());
      Map<Index, String> proposals = proposals(statements.get(i));
      List<Index> singles =
          proposals.keySet().stream().filter(index -> index.keys().size() == 1).toList();
      Set<Index> used = screen(statements.get(i), proposals.keySet());
      // Wider keys win most rounds, and would hide the single columns that a small budget needs.
      used.addAll(screen(statements.get(i), singles));
      team(statements.get(i), singles).ifPresent(teams::add);

      proposals.forEach(
          (index, origin) -> {
            if (used.contains(index) && builds(index)) {
              useful.putIfAbsent(index, origin);
            }
          });
    }
    if (!tooWide.isEmpty()) {
      events.notice(
          "no B-tree can be built on "
              + Phrases.some(tooWide, 5)
              + ", because some values are too wide",
          "A hash index takes values of any width, and serves equality.");
    }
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

  private Map<Index, String> proposals(PlannedStatement statement) {
    List<TableAccess> accesses =
        statement.accesses().stream().filter(access -> wanted.test(access.table())).toList();
    Map<Index, String> proposals = new LinkedHashMap<>();
    for (TableAccess access : accesses) {
      for (Column column : access.columns(ColumnUse.Kind.values())) {
        propose(access.table(), List.of(Key.of(column)), "column", proposals);
      }
    }
    for (CombinationRule rule : CombinationRule.ALL) {
      for (TableAccess access : accesses) {
        rule.keys(access).forEach(keys -> propose(access.table(), keys, rule.name(), proposals));
      }
    }
    return proposals;
  }

  private void propose(Table table, List<Key> keys, String origin, Map<Index, String> proposals) {
    Set<String> seen = new HashSet<>();
    List<Key> trimmed =
        keys.stream()
            .takeWhile(key -> key.column().map(Column::sortable).orElse(true))
            .filter(key -> seen.add(key.sql()))
            .limit(maxColumns)
            .toList();
    if (trimmed.isEmpty() || proposals.size() >= MOST_OFFERED) {
      return;
    }
    Index index = Index.btree(table, trimmed);
    if (existing.computeIfAbsent(table, any -> CreateIndex.existing(table).values()).stream()
        .noneMatch(built -> built.covers(index))) {
      proposals.putIfAbsent(index, origin);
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
    List<Column> wide =
        index.columns().stream().filter(column -> wideValues.in(index.table(), column)).toList();
    wide.forEach(column -> tooWide.add(index.table() + "." + column));
    return wide.isEmpty();
  }
}
