package amaze.pipeline;

import static java.util.Objects.requireNonNull;

import amaze.advisor.Advisor;
import amaze.advisor.Explanation;
import amaze.advisor.Group;
import amaze.advisor.RankedIndex;
import amaze.advisor.RegressionRisk;
import amaze.advisor.TuningProblem;
import amaze.apply.BuildScript;
import amaze.catalog.Bytes;
import amaze.family.IndexCopy;
import amaze.history.RunRecord;
import amaze.history.TableFingerprint;
import amaze.index.CreateIndex;
import amaze.index.Index;
import amaze.index.IndexNames;
import amaze.index.Key;
import amaze.index.hazard.Hazard;
import amaze.spi.AmazeException;
import amaze.text.Json;
import amaze.text.Phrases;
import amaze.whatif.WhatIf;
import amaze.whatif.size.SizeModel;
import amaze.whatif.writes.WriteCost;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * One row of a run.
 *
 * @param size none if the index could not be simulated
 * @param saving a share of workload time
 * @param needs the names of the other rows without which it should not be built
 * @param sharesSaving whether its saving is an equal part of its group's
 * @param copy for an index that was planned on another table of its family
 */
public record IndexAdvice(
    CreateIndex statement,
    Optional<Bytes> size,
    double saving,
    Optional<RegressionRisk> risk,
    String reason,
    List<String> needs,
    boolean sharesSaving,
    Optional<IndexCopy> copy) {
  private static final double SMALLEST_SHOWN_SAVING = 1e-7;
  static final String FULL_PAGES =
      " Nothing has written to the table since it was loaded, so its pages are filled completely.";

  public IndexAdvice(
      CreateIndex statement,
      Optional<Bytes> size,
      double saving,
      Optional<RegressionRisk> risk,
      String reason,
      List<String> needs,
      boolean sharesSaving) {
    this(statement, size, saving, risk, reason, needs, sharesSaving, Optional.empty());
  }

  /** For an index in its place within a configuration. */
  public static IndexAdvice of(
      CreateIndex statement,
      RankedIndex ranked,
      List<Index> configuration,
      WhatIf whatIf,
      SizeModel sizes) {
    return new IndexAdvice(
        statement,
        Optional.of(sizes.size(ranked.index()).expected()),
        whatIf.workload().share(ranked.effect().net()),
        RegressionRisk.of(ranked.index(), configuration, whatIf),
        Explanation.of(ranked, configuration, whatIf)
            + (sizes.fillFactors().isFilled(ranked.index()) ? FULL_PAGES : ""),
        List.of(),
        false);
  }

  /** For an index that no plan has been shown. */
  public static IndexAdvice unplanned(CreateIndex statement, Optional<Bytes> size, String reason) {
    return new IndexAdvice(statement, size, 0, Optional.empty(), reason, List.of(), false);
  }

  /**
   * Names and ranks the indexes, and adds any sentence to a reason. The members of a group share
   * its saving.
   *
   * <p>The search's own answer stays whole. An index that is predicted to lose a little may be
   * there to avoid a risky plan, and without it this budget could predict more than a larger one.
   */
  static List<IndexAdvice> rank(
      TuningProblem problem,
      Advisor.Advice advice,
      Map<Index, String> sentences,
      boolean keepLosses) {
    WhatIf whatIf = problem.whatIf();
    List<Group> groups = groups(problem, advice, keepLosses);
    List<Index> all = groups.stream().flatMap(group -> group.indexes().stream()).toList();
    IndexNames free = new IndexNames(problem.server().catalog()::isTaken);
    Map<Index, String> names = new HashMap<>();
    all.forEach(index -> names.put(index, free.next(index)));

    List<IndexAdvice> rows = new ArrayList<>();
    for (Group group : groups) {
      for (RankedIndex ranked : group.members()) {
        Index index = ranked.index();
        CreateIndex statement =
            problem.sizes().fillFactors().statement(index).named(requireNonNull(names.get(index)));
        IndexAdvice alone = of(statement, ranked, all, whatIf, problem.sizes());
        boolean saves = group.saving() > 0;
        int members = group.members().size();
        rows.add(
            new IndexAdvice(
                statement,
                alone.size,
                saves ? whatIf.workload().share(group.saving() / members) : alone.saving,
                alone.risk,
                (alone.reason + " " + sentences.getOrDefault(index, "")).strip(),
                Stream.concat(group.needs().stream(), group.indexes().stream())
                    .filter(other -> saves && !other.equals(index))
                    .map(names::get)
                    .toList(),
                saves && members > 1));
      }
    }
    return List.copyOf(rows);
  }

  static List<Group> groups(TuningProblem problem, Advisor.Advice advice, boolean keepLosses) {
    WhatIf whatIf = problem.whatIf();
    return Group.of(
            RankedIndex.of(advice.indexes(), whatIf), whatIf, advice.isOnCurve(advice.indexes()))
        .stream()
        .filter(group -> keepLosses || group.saving() >= 0)
        .toList();
  }

  /** As in "3 indexes of 120 MB would save 41% of workload time". */
  public static String total(List<IndexAdvice> rows) {
    return "%s of %s would save %s of workload time"
        .formatted(Phrases.indexes(rows.size()), size(rows), Phrases.percent(saving(rows)));
  }

  static Bytes size(List<IndexAdvice> rows) {
    return rows.stream().flatMap(row -> row.size.stream()).reduce(Bytes.ZERO, Bytes::plus);
  }

  static double saving(List<IndexAdvice> rows) {
    return rows.stream().mapToDouble(IndexAdvice::saving).sum();
  }

  public Index index() {
    return statement.index();
  }

  /** The index that the workload was planned with in its place. */
  public Index planned() {
    return copy.map(IndexCopy::planned).orElse(index());
  }

  public String name() {
    return statement.name().orElseThrow();
  }

  /** The columns that amaze.run_indexes and amaze.held_indexes share. */
  public ObjectNode json() {
    return Json.object()
        .put("ddl", statement.ddl())
        .put("size_bytes", size.map(Bytes::value).orElse(null))
        .put("saving_pct", size.isPresent() ? savingPercent() : null)
        .put("reason", reason)
        .put("table_name", index().table().sql())
        .put("index_name", name())
        .set("table_state", TableFingerprint.of(index()));
  }

  /** One of many small savings keeps a digit, where two decimals would show none. */
  private BigDecimal savingPercent() {
    BigDecimal rounded = RunRecord.percent(saving);
    return rounded.signum() == 0 && saving >= SMALLEST_SHOWN_SAVING
        ? new BigDecimal(100 * saving, new MathContext(1))
        : rounded;
  }

  /** The whole row. Each warning is a part of the reason, and a comment in the script. */
  public ObjectNode json(PlannedWorkload plans) {
    ObjectNode row = json().set("needs", Json.array(needs));
    row.put("is_copy", copy.isPresent());
    risk.ifPresent(its -> row.put("regression_risk", RunRecord.rounded(its.slower())));
    if (size.isPresent()) {
      Optional<WriteCost> cost = plans.whatIf().maintenance().cost(planned());
      double writes = copy.map(IndexCopy::writes).orElse(1.0);
      row.put("write_overhead_pct", RunRecord.percent(cost.map(WriteCost::overhead).orElse(0.0)));
      cost.map(WriteCost::walPerDay)
          .orElse(plans.workload().period().map(any -> Bytes.ZERO))
          .ifPresent(bytes -> row.put("wal_bytes_per_day", bytes.times(writes).value()));
    }
    List<String> warnings = new ArrayList<>();
    if (!needs.isEmpty()) {
      warnings.add(
          "Build it only together with "
              + String.join(", ", needs)
              + (sharesSaving ? ". Their rows share the saving equally." : "."));
    }
    try {
      List<Hazard> hazards = hazards(plans);
      hazards.forEach(hazard -> warnings.add(hazard.toString()));
      row.put("hazard", hazards.isEmpty() ? null : Hazard.describe(hazards));
    } catch (AmazeException failure) {
      warnings.add("Its hazards are not known: " + failure.throwIfFatal().withoutValues() + ".");
    }
    ArrayNode script = row.putArray("script");
    warnings.forEach(warning -> script.add("-- " + Phrases.line(warning, Integer.MAX_VALUE)));
    BuildScript.of(plans.server().session().database(), statement).forEach(script::add);
    return row.put("reason", (reason + " " + String.join(" ", warnings)).strip());
  }

  private List<Hazard> hazards(PlannedWorkload plans) {
    if (copy.filter(IndexCopy::sameHazards).isEmpty()) {
      return plans.server().hazards().of(asTheServerSpellsIt(plans.whatIf()));
    }
    return onOwnTable(plans.server().hazards().of(planned()));
  }

  /** The hazards of the planned index, with the fixes that are for this one's table. */
  public List<Hazard> onOwnTable(List<Hazard> hazards) {
    String planned = planned().table().sql();
    String own =
        copy.filter(IndexCopy::isOnPartition).isPresent() ? planned : index().table().sql();
    return hazards.stream().map(each -> each.on(planned, own)).toList();
  }

  private Index asTheServerSpellsIt(WhatIf whatIf) {
    Index index = index();
    if (!whatIf.isUserSupplied(index)) {
      return index;
    }
    List<Key> keys =
        index.keys().stream()
            .map(key -> whatIf.selectivity().deparsed(index.table(), key))
            .toList();
    return new Index(index.table(), index.method(), keys, index.included(), index.predicate());
  }
}
