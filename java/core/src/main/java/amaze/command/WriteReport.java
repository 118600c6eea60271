package amaze.command;

import amaze.db.Session;
import amaze.report.ReportData;
import amaze.report.ReportPage;
import amaze.spi.EventListener;
import amaze.text.Arguments;
import amaze.text.Json;
import java.util.List;
import java.util.Optional;

/** amaze_report. */
final class WriteReport implements Command {
  private final Optional<Long> runId;

  WriteReport(Arguments arguments) {
    runId = arguments.text("run_id").map(Long::parseLong);
    arguments.options();
  }

  @Override
  public Result run(Session session, EventListener events) {
    return Result.of(
        "html", List.of(Json.object().put("html", ReportPage.of(ReportData.read(session, runId)))));
  }
}
