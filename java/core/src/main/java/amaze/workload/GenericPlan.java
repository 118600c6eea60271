package amaze.workload;

import amaze.db.ExecutionRole;
import amaze.plan.Plan;
import amaze.sql.Tokens;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * What the server makes of a statement with parameters: their types, and a plan whose conditions
 * show them. Finding that out touches nothing but one session.
 */
public record GenericPlan(ParameterTypes.Typed typed, Plan generic) {
  /** Before PostgreSQL 17 a plan calls its subplans' results $0, $1 and so on as well. */
  public static final int FIRST_PARAMETER = 200;

  public static GenericPlan of(DatabaseContext server, ExecutionRole runAs, Tokens query) {
    return server.sessionPool().onServer(pooled -> of(pooled, runAs, query));
  }

  /** Those of $1, $2 and so on, as its role's search path names them. */
  public List<String> types() {
    return typed.types().stream().map(ParameterTypes.ParameterType::sql).toList();
  }

  static GenericPlan of(
      PlannerSessionPool.PooledSession pooled, ExecutionRole runAs, Tokens query) {
    ParameterTypes.Typed typed = new ParameterTypes(pooled.sandbox(), runAs, query).infer();
    List<String> types = new ArrayList<>(Collections.nCopies(FIRST_PARAMETER, "integer"));
    typed.types().forEach(type -> types.add(type.sql()));
    String shifted =
        typed
            .statement()
            .text(
                token ->
                    token.isParameter()
                        ? "$" + (FIRST_PARAMETER + token.parameterNumber())
                        : token.text());
    return new GenericPlan(typed, pooled.planner().genericPlan(runAs, shifted, types));
  }
}
