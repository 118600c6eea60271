package amaze.autotune;

import amaze.apply.MaintenanceWindow;
import amaze.db.ConnectionRequest;
import amaze.db.Database;
import amaze.db.ExecutionRole;
import amaze.db.Row;
import amaze.db.Session;
import amaze.spi.AmazeException;
import amaze.spi.EventListener;
import amaze.spi.SqlState;
import amaze.sql.Quoting;
import amaze.text.Phrases;
import amaze.text.Resources;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.LocalTime;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** This database's job in pg_cron, wherever that extension lives. */
public final class PgCronJob {
  public static final String SCHEDULE_HINT =
      "Use cron's five fields, such as '0 3 * * *' for 03:00 each day.";

  private static final int USUAL_PORT = 5432;
  private static final Pattern ONCE_A_DAY =
      Pattern.compile("([0-5]?\\d)\\s+([01]?\\d|2[0-3])(?:\\s+\\S+){3}");
  private static final String AT_MIDNIGHT = "^@(midnight|daily|weekly|monthly|yearly|annually)$";
  private static final String JOB =
      "SELECT jobid AS job_id, schedule, command, username AS role_name FROM cron.job WHERE database = ? AND starts_with(jobname::text, 'amaze_tune_')";

  private final Session session;
  private final Row facts;
  private final Database home;

  private PgCronJob(Session session, Row facts, Database home) {
    this.session = session;
    this.facts = facts;
    this.home = home;
  }

  /** The hint says what to do without pg_cron. */
  public static PgCronJob open(Session session, String otherwise) {
    String role = session.caller().role();
    Row facts = session.database().row(Resources.sql(PgCronJob.class, "cron.sql"), role);
    if (facts.optional("home").isEmpty()) {
      String hint =
          "Install it (Debian: postgresql-%s-cron), add it to shared_preload_libraries and restart. %s";
      throw new AmazeException(
          SqlState.MISSING_PREREQUISITE,
          "pg_cron is not loaded",
          hint.formatted(session.version(), otherwise));
    }
    String name = facts.text("home");
    Database home =
        session.logIn(new ConnectionRequest(ConnectionRequest.Kind.OWN, Map.of("dbname", name)));
    // This session is a superuser's, and that database's owner may have set anything.
    home.command("SET search_path = " + ExecutionRole.SAFE_PATH);
    home.command("SET lock_timeout = '5s'");
    Optional<Row> installed =
        home.first(Resources.sql(PgCronJob.class, "cron-installed.sql"), role);
    String database = "database " + Phrases.quoted(name);
    if (installed.isEmpty() || !installed.get().isTrue("recent")) {
      String fix =
          installed.isEmpty() ? "CREATE EXTENSION pg_cron" : "ALTER EXTENSION pg_cron UPDATE";
      throw new AmazeException(
          SqlState.MISSING_PREREQUISITE,
          "the " + database + " lacks the extension pg_cron, in version 1.4 or later",
          "Run " + fix + " there. " + otherwise);
    }
    if (!installed.get().isTrue("allowed")) {
      String grant = "GRANT USAGE ON SCHEMA cron TO " + Quoting.name(role);
      throw new AmazeException(
          SqlState.NO_PRIVILEGE,
          "permission denied for pg_cron",
          "In the " + database + ", a superuser can " + grant + ".");
    }
    return new PgCronJob(session, facts, home);
  }

  /** The line of a crontab that does the same through the amaze command. */
  public static String crontabLine(
      String schedule, String budget, JsonNode options, String database, long port) {
    String keywords = "dbname='" + database.replaceAll("['\\\\]", "\\\\$0") + "'";
    String connection =
        port != USUAL_PORT
            ? keywords + " port=" + port
            : database.matches("\\w+") ? database : keywords;
    String more = options.isEmpty() ? "" : " --options " + word(options.toString());
    String command = "amaze tune --budget " + word(budget) + more + " " + word(connection);
    // cron reads an unescaped % as the end of the command.
    return Phrases.line(schedule, 200) + " " + command.replace("%", "\\%").replaceAll("\\R", " ");
  }

  /** Replaces the job, or changes nothing. */
  public List<ObjectNode> schedule(
      String schedule, String budget, JsonNode options, EventListener events) {
    String role = session.caller().role();
    if (!facts.isTrue("may_tune")) {
      throw new AmazeException(
          SqlState.NO_PRIVILEGE,
          "permission denied for procedure amaze_tune",
          "The job runs as you. A superuser can GRANT EXECUTE ON PROCEDURE amaze_tune TO "
              + Quoting.name(role)
              + ".");
    }
    requireOwn(jobs());
    testLogin(events);
    String sql = Resources.sql(PgCronJob.class, "job.sql");
    String command =
        session.database().row(sql, facts.text("schema"), budget, options).text("command");
    try {
      home.change(
          "SELECT cron.schedule_in_database(?, ?, ?, ?, ?) FROM (SELECT count(cron.unschedule(job_id)) FROM ("
              + JOB
              + ") AS job) AS gone",
          "amaze_tune_" + facts.text("oid"),
          schedule.strip(),
          command,
          facts.text("database"),
          role,
          facts.text("database"));
    } catch (AmazeException failure) {
      throw failure.is(SqlState.INVALID_PARAMETER)
          ? AmazeException.invalid("invalid schedule " + Phrases.quoted(schedule), SCHEDULE_HINT)
          : failure;
    }
    String when = Phrases.quoted(schedule) + ", in the time zone " + facts.text("zone");
    events.notice(
        "pg_cron will call amaze_tune at " + when,
        "The view amaze.status shows the last tuning run.");
    return jobs();
  }

  /** For a schedule with one time of day. Such a job would run each day, and never do a thing. */
  public void warnIfOutside(MaintenanceWindow window, String schedule, EventListener events) {
    Matcher fields = ONCE_A_DAY.matcher(schedule.strip().replaceFirst(AT_MIDNIGHT, "0 0 * * *"));
    if (!fields.matches()) {
      return;
    }
    String sql = Resources.sql(PgCronJob.class, "job-time.sql");
    String time = fields.group(2) + ":" + fields.group(1);
    String role = session.caller().role();
    Row start =
        session.database().row(sql, time, facts.text("zone"), window.zone().orElse(null), role);
    if (!window.isOpenAt(LocalTime.parse(start.text("time")))) {
      events.warning(
          "the job starts at %s %s, outside the window %s, so it would never build anything"
              .formatted(start.text("time"), start.text("zone"), window),
          "Schedule it again. The schedule is in pg_cron's time zone, and a window without a zone is in your role's.");
    }
  }

  /** Gives the job that there was. */
  public List<ObjectNode> unschedule(EventListener events) {
    List<ObjectNode> jobs = jobs();
    requireOwn(jobs);
    jobs.forEach(job -> home.change("SELECT cron.unschedule(?::bigint)", job.path("job_id")));
    events.notice(
        jobs.isEmpty()
            ? "no tuning run is scheduled in this database"
            : "removed the schedule. amaze's indexes stay",
        null);
    return jobs;
  }

  private List<ObjectNode> jobs() {
    return home
        .query("SELECT to_json(job) AS json FROM (" + JOB + ") AS job", facts.text("database"))
        .stream()
        .map(row -> (ObjectNode) row.json("json"))
        .toList();
  }

  private void requireOwn(List<ObjectNode> jobs) {
    for (ObjectNode job : jobs) {
      String owner = job.path("role_name").asText();
      if (!session.actsFor(owner)) {
        throw new AmazeException(
            SqlState.NO_PRIVILEGE,
            "this database's tuning runs were scheduled by " + Phrases.quoted(owner),
            "Call as that role, or as a superuser.");
      }
    }
  }

  /**
   * A login that fails would otherwise show only in cron.job_run_details, after the first tuning
   * run.
   */
  private void testLogin(EventListener events) {
    String role = session.caller().role();
    if (facts.isTrue("uses_workers")) {
      return;
    }
    String host = facts.text("host").isEmpty() ? facts.text("socket") : facts.text("host");
    String database = facts.text("database");
    Map<String, String> login =
        Map.of("host", host, "port", facts.text("port"), "user", role, "dbname", database);
    Database job;
    try {
      job = session.logIn(new ConnectionRequest(ConnectionRequest.Kind.SERVER_PROCESS, login));
    } catch (AmazeException failure) {
      throw failure
          .reworded(why -> "pg_cron could not log in as " + Phrases.quoted(role) + ": " + why)
          .withHint(
              "It connects to cron.host, which is "
                  + Phrases.quoted(facts.text("host"))
                  + ". Allow that in pg_hba.conf or put the password in the server's ~/.pgpass."
                  + " Or set cron.use_background_workers = on and restart. Nothing was scheduled.");
    }
    String timeout =
        job.row("SELECT pg_catalog.current_setting('statement_timeout') AS timeout")
            .text("timeout");
    if (!timeout.equals("0")) {
      events.warning(
          "statement_timeout will end each tuning run after " + timeout,
          "ALTER ROLE %s IN DATABASE %s SET statement_timeout = 0, and use the option \"window\" to limit a run."
              .formatted(Quoting.name(role), Quoting.name(database)));
    }
  }

  private static String word(String text) {
    return text.matches("[\\w.]+") ? text : "'" + text.replace("'", "'\\''") + "'";
  }
}
