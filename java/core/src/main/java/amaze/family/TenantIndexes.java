package amaze.family;

import static java.util.Objects.requireNonNull;

import amaze.advisor.TuningProblem;
import amaze.catalog.Table;
import amaze.catalog.TableCopy;
import amaze.index.Index;
import amaze.search.BenefitThreshold;
import amaze.spi.AmazeException;
import amaze.whatif.ConfigurationDelta;
import amaze.whatif.WhatIf;
import amaze.workload.PlannedStatement;
import amaze.workload.Tenants;
import amaze.workload.Write;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** What an index on a representative's table would take and save in each tenant of its group. */
final class TenantIndexes {
  private final TuningProblem problem;
  private final WhatIf whatIf;
  private final Tenants tenants;
  private final Predicate<Index> allowed;
  private final Map<Table, Map<TableCopy, Table>> tables = new HashMap<>();
  private final Map<Index, Map<String, IndexCopy>> copies = new HashMap<>();
  private final Map<Table, Map<String, Double>> writes = new HashMap<>();

  TenantIndexes(TuningProblem problem, Predicate<Index> allowed) {
    this.problem = problem;
    this.whatIf = problem.whatIf();
    this.tenants = problem.workload().tenants();
    this.allowed = allowed;
  }

  boolean standsForOthers(Index index) {
    return tenants.copiesOf(index.table()).size() > 1;
  }

  /** By schema, for the tables that could use it: not the small ones, nor those that have it. */
  Map<String, IndexCopy> of(Index index) {
    return copies.computeIfAbsent(index, this::find);
  }

  /**
   * The milliseconds that a change saves one tenant. It is 0 unless that is worth these indexes.
   */
  double saving(String schema, ConfigurationDelta effect, Index planned, List<IndexCopy> built) {
    Table model = planned.table();
    IndexCopy own = requireNonNull(of(planned).get(schema));
    double scale = own.index().table().storage().rows() / Math.max(1, model.storage().rows());
    double saved = -effect.maintenance() * own.writes();
    double calls = 0;
    boolean notable = false;
    for (ConfigurationDelta.Change change : effect.changes()) {
      Tenants.Share share = tenants.sharesOf(change.statement(), model).get(schema);
      if (share != null) {
        saved += change.saved() * share.time();
        calls += share.calls() * (double) change.statement().statement().calls();
        notable |=
            BenefitThreshold.isNotable(
                scale * change.before().callMilliseconds()
                    - Math.min(1, scale) * change.after().callMilliseconds());
      }
    }
    double cost = 0;
    for (IndexCopy copy : built) {
      cost += whatIf.ownCost().of(copy.index().table(), 1, copy.size().expected(), calls);
    }
    return notable && saved > cost ? saved : 0;
  }

  /** Whether a tenant's table has an index that does this one's job. */
  boolean has(String schema, Index index) {
    return tenants.copiesOf(index.table()).stream()
        .anyMatch(copy -> copy.schema().equals(schema) && isCovered(index, copy));
  }

  private Map<String, IndexCopy> find(Index index) {
    Table model = index.table();
    TableCopy first = tenants.copiesOf(model).get(0);
    String sentence =
        "Planned on %s, for %s tenants whose tables are like it."
            .formatted(model, tenants.copiesOf(model).size());
    Map<String, IndexCopy> found = new LinkedHashMap<>();
    tables
        .computeIfAbsent(model, this::usableTables)
        .forEach(
            (copy, table) -> {
              boolean itself = table.equals(model);
              Index its = itself ? index : index.copyOn(table);
              if (allowed.test(its) && !isCovered(index, copy)) {
                found.put(
                    copy.schema(),
                    new IndexCopy(
                        index,
                        its,
                        itself ? problem.sizes().size(index) : problem.sizes().ofCopy(index, its),
                        1,
                        writes
                            .computeIfAbsent(model, this::writeShares)
                            .getOrDefault(copy.schema(), 0.0),
                        copy.checks().equals(first.checks()),
                        sentence));
              }
            });
    return found;
  }

  private Map<TableCopy, Table> usableTables(Table model) {
    List<TableCopy> all = tenants.copiesOf(model);
    Map<TableCopy, Table> usable = new LinkedHashMap<>();
    for (TableCopy copy : all) {
      if (!copy.isSmall() && copy.readable() && copy.shape().equals(all.get(0).shape())) {
        usable.put(copy, copy.oid() == model.oid() ? model : copy.like(model));
      }
    }
    return usable;
  }

  /**
   * Only a table with other indexes than the representative's is read. If it is locked, it waits.
   */
  private boolean isCovered(Index index, TableCopy copy) {
    return !tenants.copiesOf(index.table()).get(0).indexes().containsAll(copy.indexes())
        && AmazeException.attempt(() -> problem.server().catalog().withOid(copy.oid()))
            .map(table -> problem.server().existingIndexes().cover(index.copyOn(table)))
            .orElse(true);
  }

  private Map<String, Double> writeShares(Table model) {
    Map<String, Double> rows = new HashMap<>();
    for (PlannedStatement statement : problem.workload().planned()) {
      for (Write write : statement.writes()) {
        if (write.table().equals(model)) {
          tenants
              .sharesOf(statement, model)
              .forEach(
                  (schema, share) -> rows.merge(schema, share.calls() * write.rows(), Double::sum));
        }
      }
    }
    double all = rows.values().stream().mapToDouble(each -> each).sum();
    rows.replaceAll((schema, each) -> all > 0 ? each / all : 0);
    return rows;
  }
}
