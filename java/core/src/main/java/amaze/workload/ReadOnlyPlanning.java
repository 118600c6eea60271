package amaze.workload;

import amaze.catalog.Table;
import amaze.db.ExecutionRole;
import amaze.plan.Plan;
import amaze.plan.PlanNode;
import amaze.plan.PlanRelations;
import amaze.sql.Quoting;
import amaze.sql.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Plans a write for a role that may only read, and keeps what it would have written. */
final class ReadOnlyPlanning {
  private final DatabaseContext server;
  private final ExecutionRole runAs;
  private final Tokens written;
  private final WriteAsSelect converted;

  ReadOnlyPlanning(DatabaseContext server, ExecutionRole runAs, Tokens written) {
    this.server = server;
    this.runAs = runAs;
    this.written = written;
    this.converted = new WriteAsSelect(written, this::hasRowAddress);
  }

  boolean applies() {
    return converted.differs();
  }

  ExecutionRole runAs() {
    return converted.planner(runAs);
  }

  Tokens select() {
    return converted.select();
  }

  PlannedStatement planned(Statement statement, ParameterBinder.Instance instance) {
    Plan plan = instance.plan();
    List<Write> writes = new ArrayList<>();
    for (WriteAsSelect.Target target : converted.targets()) {
      double rows =
          target
              .cte()
              .map(name -> rowsOf(plan, name))
              .orElseGet(() -> statement.rowsPerCall().orElse(plan.rows()));
      tableBehind(target.table())
          .map(table -> Write.of(target.operation(), table, written, rows * statement.calls()))
          .ifPresent(writes::add);
    }
    boolean isWrite = converted.targets().stream().anyMatch(target -> target.cte().isEmpty());
    return StatementAnalyzer.analyze(server, statement, runAs(), instance, writes, isWrite);
  }

  private static double rowsOf(Plan plan, String cte) {
    return plan.nodes().stream()
        .filter(node -> node.subplanName().equals("CTE " + cte))
        .map(PlanNode::rows)
        .findFirst()
        .orElse(1.0);
  }

  /** Through a view, which is written to as its one table. */
  private Optional<Table> tableBehind(String name) {
    Plan plan = server.planner().plan(runAs, "SELECT FROM " + name);
    return new PlanRelations(plan, server.catalog()::table).tables().stream().findFirst();
  }

  private boolean hasRowAddress(String name) {
    return server
        .sandbox()
        .text(
            runAs,
            "SELECT (relkind OPERATOR(pg_catalog.<>) 'v')::pg_catalog.text FROM pg_catalog.pg_class"
                + " WHERE oid OPERATOR(pg_catalog.=) "
                + Quoting.literal(Quoting.forRegclass(name))
                + "::pg_catalog.regclass::pg_catalog.oid")
        .equals("true");
  }
}
