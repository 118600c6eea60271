package amaze.command;

import amaze.autotune.PgCronJob;
import amaze.db.Row;
import amaze.pipeline.ModelOptions;
import amaze.spi.AmazeException;
import amaze.text.Arguments;
import amaze.text.Json;
import com.fasterxml.jackson.databind.JsonNode;

/** amaze_schedule and amaze_unschedule. */
final class Schedule {
  private static final String COLUMNS = "job_id schedule command role_name";

  private Schedule() {}

  static Command set(Arguments arguments) {
    if (arguments.text("cron").isEmpty()) {
      throw AmazeException.invalid("the schedule must not be NULL", PgCronJob.SCHEDULE_HINT);
    }
    String schedule = arguments.text("cron").get();
    Tune tune = new Tune(arguments, ModelOptions.NO_MODEL);
    String budget = arguments.text("budget").orElseThrow();
    JsonNode options =
        arguments.json().hasNonNull("options") ? arguments.json().get("options") : Json.object();
    return (session, events) -> {
      tune.check(session, events);
      String sql = "SELECT current_database() AS name, current_setting('port') AS port";
      Row here = session.database().row(sql);
      String otherwise =
          "Or put this line in the crontab of a user who can log in as you: "
              + PgCronJob.crontabLine(
                  schedule, budget, options, here.text("name"), here.integer("port"));
      PgCronJob cron = PgCronJob.open(session, otherwise);
      Result job = Result.of(COLUMNS, cron.schedule(schedule, budget, options, events));
      tune.window().ifPresent(window -> cron.warnIfOutside(window, schedule, events));
      return job;
    };
  }

  static Command remove(Arguments arguments) {
    arguments.options();
    String otherwise = "If a crontab runs \"amaze tune\", remove its line there.";
    return (session, events) ->
        Result.of(COLUMNS, PgCronJob.open(session, otherwise).unschedule(events));
  }
}
