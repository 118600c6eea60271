package amaze.review;

import amaze.catalog.Table;
import amaze.db.ExecutionRole;
import amaze.plan.Clause;
import amaze.plan.NodeType;
import amaze.plan.Plan;
import amaze.plan.PlanNode;
import amaze.plan.PlanRelations;
import amaze.spi.AmazeException;
import amaze.sql.SqlText;
import amaze.text.Phrases;
import amaze.workload.DatabaseContext;
import amaze.workload.PlannedStatement;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One class of a statement's calls, with its whole plan under one schema. */
record PlannedCall(PlannedStatement statement, Plan plan, List<PlanRelations.Scan> scans) {
  /** An index scan that costs this share of a sequential one counts as reading the table. */
  private static final double LARGE_SHARE = 0.3;

  /** None if the server refuses it. */
  static Optional<PlannedCall> of(DatabaseContext server, PlannedStatement statement) {
    return of(server, statement, statement.actor(), statement.sql());
  }

  static Optional<PlannedCall> of(
      DatabaseContext server, PlannedStatement statement, ExecutionRole actor, String sql) {
    return AmazeException.attempt(() -> server.planner().plan(actor, sql))
        .map(
            plan ->
                new PlannedCall(
                    statement, plan, new PlanRelations(plan, server.catalog()::table).all()));
  }

  String text() {
    return statement.statement().text();
  }

  /** The large tables that it reads whole, for the most part, or until it meets a row. */
  List<Table> scanned(DatabaseContext server, double largeRows) {
    return scans.stream()
        .filter(scan -> scan.table().storage().rows() >= largeRows)
        .filter(
            scan ->
                !(scan.node().has(Clause.INDEX_COND) || scan.node().has(Clause.RECHECK_COND))
                    || scan.node().cost() * Math.max(1, scan.table().storage().partitions())
                        >= LARGE_SHARE * server.costModel().costs().seqScan(scan.table()))
        .map(PlanRelations.Scan::table)
        .distinct()
        .toList();
  }

  List<Table> tables() {
    return scans.stream().map(PlanRelations.Scan::table).distinct().toList();
  }

  /** The names of the indexes through which it reads a table. */
  Set<String> indexes(long table) {
    return scans.stream()
        .filter(scan -> scan.table().oid() == table)
        .flatMap(scan -> Plan.under(scan.node()).nodes().stream())
        .flatMap(node -> node.index().stream())
        .collect(Collectors.toSet());
  }

  /** The names in its conditions and keys, as opposed to those that it only returns. */
  Set<String> searchedNames() {
    return names(
        plan.nodes().stream(),
        Arrays.stream(Clause.values()).filter(clause -> clause != Clause.OUTPUT).toList());
  }

  /** The names that it looks up in an index. */
  Set<String> lookedUpNames() {
    return names(plan.nodes().stream(), List.of(Clause.INDEX_COND));
  }

  /** How it works, with no figure and no name of a table or an index. */
  List<String> shape() {
    return plan.nodes().stream().map(node -> node.typeName() + node.clauses().keySet()).toList();
  }

  /** As in "a sequential scan". */
  String access(long table) {
    return scans.stream()
        .filter(scan -> scan.table().oid() == table)
        .map(
            scan ->
                scan.node().is(NodeType.SEQ_SCAN)
                    ? "a sequential scan"
                    : (indexes(table).size() > 1 ? "the indexes " : "the index ")
                        + Phrases.some(indexes(table).stream().sorted().toList(), 3))
        .distinct()
        .sorted()
        .collect(Collectors.joining(" and "));
  }

  private static Set<String> names(Stream<PlanNode> nodes, List<Clause> clauses) {
    return nodes
        .flatMap(node -> clauses.stream().flatMap(clause -> node.expressions(clause).stream()))
        .map(SqlText::tokens)
        .flatMap(tokens -> tokens.names().stream())
        .collect(Collectors.toSet());
  }
}
