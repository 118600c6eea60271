package amaze.workload.repair;

import amaze.sql.Tokens;
import java.util.List;

/** Undoes one way in which pg_stat_statements' normalising makes a text unfit to plan. */
public interface TextRepair {
  /** In order: each relies on those before it. */
  List<TextRepair> ALL =
      List.of(
          new GluedParameters(),
          new ConflictTargets(),
          new NullTests(),
          new SingleRowLimits(),
          new GroupedConstants(),
          new TypedLiterals(),
          new KeywordArguments(),
          new ConstantArithmetic());

  Tokens apply(Tokens statement);

  /** Every repair, after which the parameters count from 1 with no gaps. */
  static Tokens applyAll(Tokens statement) {
    Tokens repaired = statement;
    for (TextRepair repair : ALL) {
      repaired = repair.apply(repaired);
    }
    return repaired.renumbered();
  }
}
