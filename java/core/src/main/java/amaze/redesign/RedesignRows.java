package amaze.redesign;

import static java.util.Objects.requireNonNull;

import amaze.advisor.Explanation;
import amaze.advisor.RankedIndex;
import amaze.advisor.RegressionRisk;
import amaze.apply.IndexDefinition;
import amaze.apply.PlannedDrop;
import amaze.history.RunRecord;
import amaze.index.CreateIndex;
import amaze.index.Index;
import amaze.index.unused.BuiltIndex;
import amaze.pipeline.ExistingIndexAdvice;
import amaze.pipeline.IndexAdvice;
import amaze.pipeline.PlannedWorkload;
import amaze.text.Json;
import amaze.text.Phrases;
import amaze.whatif.ConfigurationDelta;
import amaze.whatif.PlanTimes;
import amaze.whatif.WhatIf;
import amaze.workload.PlannedStatement;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Turns a set of indexes into the steps that lead to it from today's: the creates, then the drops
 * that no plan notices, then the others. Each row has the saving of its own step.
 */
final class RedesignRows {
  private final PlannedWorkload plans;
  private final KnownStatements known;
  private final Inventory inventory;
  private final KeepRules rules;
  private final IndexSet set;
  private final Map<TableIndex, CreateIndex> created;
  private final List<TableIndex> dropped;
  private final Map<TableIndex, Step> steps = new HashMap<>();

  /** The set starts again from today's indexes, and is taken through these steps. */
  RedesignRows(Subject subject, Map<TableIndex, CreateIndex> created, List<TableIndex> dropped) {
    this.plans = subject.plans();
    this.known = subject.known();
    this.inventory = subject.inventory();
    this.rules = subject.rules();
    this.set = subject.set();
    this.created = created;
    this.dropped = dropped;
    set.restart();
    created.keySet().forEach(index -> take(index, set.force(List.of(index), List.of())));
    dropped.forEach(index -> take(index, set.force(List.of(), List.of(index))));
  }

  List<IndexAdvice> creates() {
    WhatIf whatIf = plans.whatIf();
    List<Index> all = created.values().stream().map(CreateIndex::index).toList();
    List<IndexAdvice> rows = new ArrayList<>();
    created.forEach(
        (index, statement) -> {
          Step step = step(index);
          List<String> sentences = new ArrayList<>();
          List<String> replaced =
              dropped.stream()
                  .filter(old -> old.rootTable() == index.rootTable() && needs(old).contains(index))
                  .map(old -> old.built().name())
                  .toList();
          if (!replaced.isEmpty()) {
            sentences.add("It takes the place of " + Phrases.some(replaced, 5) + ".");
          }
          List<Index> near = whatIf.near(List.of(statement.index()), all);
          Optional<RegressionRisk> risk = Optional.empty();
          if (saving(step) > 0 && whatIf.users(statement.index(), near).findAny().isPresent()) {
            List<ConfigurationDelta.Change> changes =
                step.changes().stream().filter(change -> known.counts(change.statement())).toList();
            sentences.add(
                Explanation.of(
                    new RankedIndex(
                        statement.index(), new ConfigurationDelta(changes, step.writeCost())),
                    near,
                    whatIf));
            risk = RegressionRisk.of(statement.index(), near, whatIf);
          } else {
            sentences.add(
                "After the last step, the plans of " + count(set.users(index)) + " read it.");
          }
          rows.add(
              new IndexAdvice(
                  statement,
                  Optional.of(plans.sizes().size(statement.index()).expected()),
                  saving(step),
                  risk,
                  String.join(" ", sentences),
                  List.of(),
                  false));
        });
    return rows;
  }

  /** The rows of amaze.run_existing_indexes: the drops, and then these. */
  ExistingIndexAdvice existing(List<ObjectNode> kept) {
    Map<Long, IndexDefinition> definitions =
        IndexDefinition.of(
            plans.server().session().database(), dropped.stream().map(TableIndex::built).toList());
    List<ObjectNode> rows = new ArrayList<>();
    for (TableIndex index : dropped) {
      BuiltIndex built = index.built();
      ObjectNode row =
          row(index, "drop", reason(index))
              .put("ddl", built.drop())
              .put(
                  "saving_pct",
                  step(index).isAllowed() ? RunRecord.percent(saving(step(index))) : null)
              .set("basis", basis(index));
      Optional.ofNullable(definitions.get(built.oid()))
          .ifPresent(its -> row.put("undo", its.undo(built.isPartitioned())));
      rows.add(row);
    }
    rows.addAll(kept);
    return new ExistingIndexAdvice(
        rows, dropped.stream().mapToDouble(index -> saving(step(index))).sum(), set::plan);
  }

  static ObjectNode row(TableIndex index, String action, String reason) {
    return Json.object()
        .put("action", action)
        .put("table_name", index.built().table())
        .put("index_name", index.built().name())
        .put("size_bytes", index.size().value())
        .put("reason", reason);
  }

  /** As in "35 times as long" or "12% longer". */
  static String longer(double ratio) {
    return ratio >= 2
        ? Phrases.rounded(ratio) + " times as long"
        : Phrases.percent(ratio - 1) + " longer";
  }

  private void take(TableIndex index, Step step) {
    steps.put(index, step);
    set.take(step);
  }

  private Step step(TableIndex index) {
    return requireNonNull(steps.get(index));
  }

  private double saving(Step step) {
    return plans.workload().share(set.saving(step, PlanTimes.PREDICTED));
  }

  private String reason(TableIndex index) {
    BuiltIndex built = index.built();
    Step step = step(index);
    List<String> sentences = new ArrayList<>();
    if (!step.isAllowed()) {
      sentences.add(
          rules.canHide()
              ? "Some of its statements could not be planned without it."
              : "It cannot be simulated: " + Redesigner.NEEDS_HIDING + ".");
    } else {
      sentences.add(
          rules
              .finding(index)
              .filter(any -> rules.twin(index).stream().allMatch(set::has))
              .map(found -> found.reason(rules.counters()))
              .orElseGet(() -> use(index)));
    }
    double writes = plans.workload().share(-step.writeCost());
    if (writes > 0) {
      sentences.add(
          "Maintaining it is predicted to take " + Phrases.percent(writes) + " of workload time.");
    }
    boolean losesKey = !set.foreignKeysLost(index, set.on(index.rootTable())).isEmpty();
    if (losesKey) {
      sentences.add("A foreign key's checks would get slower too, which saving_pct may leave out.");
    }
    rules
        .reason(index)
        .filter(reason -> reason != KeepReason.CANNOT_HIDE)
        .or(() -> Optional.of(KeepReason.FOREIGN_KEY).filter(any -> losesKey))
        .or(
            () ->
                Optional.of(KeepReason.FILTER)
                    .filter(any -> !set.isCovered(index) && set.leavesFilter(index, step)))
        .ifPresent(
            reason -> sentences.add("A redesign would keep it, because " + reason.because() + "."));
    if (built.isPartitioned() && !sentences.get(0).contains("partitioned index")) {
      sentences.add(
          "A partitioned index cannot be dropped concurrently, so the DROP blocks reads and writes.");
    }
    return String.join(" ", sentences);
  }

  private String use(TableIndex index) {
    List<PlannedStatement> readers = inventory.readers(index);
    if (readers.isEmpty()) {
      Duration counted =
          rules.counters().ageIfYounger(index.built()).orElse(rules.counters().age());
      return "No known statement's plan reads it, and it has had %s in the last %s."
              .formatted(
                  index.built().scans() == 0
                      ? "no scan"
                      : Phrases.count(index.built().scans(), "scan", "scans"),
                  Phrases.duration(counted))
          + (step(index).worstRatio() > 1.01
              ? " Without it, a statement is predicted to take "
                  + longer(step(index).worstRatio())
                  + "."
              : "");
    }
    List<String> instead =
        readers.stream()
            .flatMap(reader -> set.usedBy(reader).stream())
            .filter(other -> other.rootTable() == index.rootTable() && set.has(other))
            .map(this::name)
            .distinct()
            .toList();
    double worst =
        readers.stream().mapToDouble(reader -> set.plan(reader).ratio()).max().orElseThrow();
    return "It serves %s, which would read %s instead. %s"
        .formatted(
            count(readers),
            instead.isEmpty() ? "the table" : Phrases.some(instead, 3),
            worst > 1.01
                ? "The most that one is predicted to take is " + longer(worst) + "."
                : "None is predicted to be slower.");
  }

  /** The indexes that stay, and without which this one could not go. */
  private Set<TableIndex> needs(TableIndex index) {
    Set<TableIndex> needs = new LinkedHashSet<>();
    List<PlannedStatement> readers = new ArrayList<>(inventory.readers(index));
    step(index).changes().stream()
        .filter(change -> inventory.in(change.statement(), change.before()).anyMatch(index::equals))
        .forEach(change -> readers.add(change.statement()));
    readers.stream()
        .flatMap(reader -> set.usedBy(reader).stream())
        .filter(other -> other.isNew() || other.rootTable() == index.rootTable())
        .forEach(needs::add);
    List<TableIndex> built =
        set.on(index.rootTable()).stream()
            .filter(other -> !other.isNew() && other.isValid() && !rules.isHidden(other))
            .toList();
    // One that shares a column may be why this one has had no scans.
    built.stream()
        .filter(other -> other.covers(index) || other.sharesColumnWith(index))
        .forEach(needs::add);
    boolean relies =
        !set.foreignKeysLost(index, built).isEmpty()
            || (rules.needsCover(index).isPresent()
                && built.stream().noneMatch(other -> other.covers(index)));
    set.on(index.rootTable()).stream()
        .filter(other -> relies && other.isNew() && other.sharesColumnWith(index))
        .forEach(needs::add);
    needs.removeIf(other -> !set.has(other));
    return needs;
  }

  private ObjectNode basis(TableIndex index) {
    List<PlannedStatement> readers = inventory.readers(index);
    return PlannedDrop.basis(
        index.built(),
        index.definition(),
        rules.finding(index).isPresent(),
        readers.isEmpty() && rules.scans().isProbed(index),
        readers.stream().map(PlannedStatement::statement).toList(),
        needs(index).stream()
            .map(
                other ->
                    other.isNew()
                        ? new PlannedDrop.Need(
                            index(other).table().sql(),
                            name(other),
                            requireNonNull(created.get(other)).ddl(),
                            true)
                        : new PlannedDrop.Need(
                            other.built().table(), name(other), other.built().definition(), false))
            .toList());
  }

  private static Index index(TableIndex index) {
    return index.definition().orElseThrow();
  }

  private String name(TableIndex index) {
    return index.isNew()
        ? requireNonNull(created.get(index)).name().orElseThrow()
        : index.built().name();
  }

  private static String count(List<PlannedStatement> statements) {
    return Phrases.statements(PlannedStatement.count(statements));
  }
}
