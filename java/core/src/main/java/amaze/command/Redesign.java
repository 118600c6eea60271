package amaze.command;

import amaze.advisor.Budget;
import amaze.apply.RedesignApplier;
import amaze.catalog.Table;
import amaze.db.Session;
import amaze.index.CreateIndex;
import amaze.pipeline.AdviceOptions;
import amaze.pipeline.IndexAdvice;
import amaze.pipeline.ModelOptions;
import amaze.pipeline.Pipeline;
import amaze.pipeline.Recommendation;
import amaze.pipeline.WorkloadSource;
import amaze.redesign.Redesigner;
import amaze.spi.Deadline;
import amaze.spi.EventListener;
import amaze.sql.Tokens;
import amaze.text.Arguments;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;

/** amaze_redesign. */
final class Redesign implements Command {
  private static final String COLUMNS =
      "action ddl undo size_bytes saving_pct reason table_name index_name run_id";

  private final Arguments arguments;
  private final WorkloadSource source;
  private final AdviceOptions advice;
  private final Redesigner.Options options;
  private final Deadline deadline;

  Redesign(Arguments arguments) {
    Arguments given =
        arguments.options(
            AdviceOptions.NAMES, RedesignApplier.MAX_SLOWDOWN, RedesignApplier.MIN_AGE);
    this.arguments = arguments;
    source = new WorkloadSource(arguments);
    advice = AdviceOptions.parse(arguments, given, ModelOptions.NO_MODEL);
    options =
        new Redesigner.Options(
            arguments.text("budget").map(Budget::parse),
            RedesignApplier.maxSlowdown(given),
            given.duration(RedesignApplier.MIN_AGE));
    deadline = advice.start();
  }

  @Override
  public Result run(Session session, EventListener events) {
    Pipeline pipeline = Pipeline.open(source.connect(session), advice, deadline, events);
    Recommendation answer = new Redesigner(pipeline, options).run(source);
    List<ObjectNode> rows = pipeline.store("redesign", arguments, answer, List.of()).rows();
    for (int i = 0; i < answer.rows().size(); i++) {
      rows.get(i).put("action", "create").put("undo", undo(answer.rows().get(i)));
    }
    return Result.of(COLUMNS, rows);
  }

  private static String undo(IndexAdvice create) {
    Table table = create.index().table();
    String schema = Tokens.of(table.sql()).get(0).text();
    return "DROP INDEX "
        + (table.storage().buildsConcurrently() ? "CONCURRENTLY " : "")
        + schema
        + "."
        + CreateIndex.quotedName(create.name())
        + ";";
  }
}
