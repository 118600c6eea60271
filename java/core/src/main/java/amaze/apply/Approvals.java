package amaze.apply;

import static java.util.stream.Collectors.joining;

import amaze.catalog.Column;
import amaze.catalog.Table;
import amaze.db.Row;
import amaze.db.Session;
import amaze.history.History;
import amaze.index.hazard.Approval;
import amaze.index.hazard.Hazard;
import amaze.spi.AmazeException;
import amaze.spi.EventListener;
import amaze.sql.Quoting;
import amaze.sql.Tokens;
import amaze.text.Phrases;
import amaze.workload.DatabaseContext;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The table amaze.approvals. In a dry run a new approval is known to this object alone. */
public final class Approvals {
  private final Session session;
  private final EventListener events;
  private final boolean dryRun;
  private final Set<Approval> approvals;

  public Approvals(DdlJob job) {
    this.session = job.session();
    this.events = job.events();
    this.dryRun = job.isDryRun();
    this.approvals = new LinkedHashSet<>(read(session));
  }

  /** None where there is no history to read them from. */
  public static List<Approval> stored(Session session) {
    return History.ifUsable(
            session, history -> history.isCurrent() ? read(session) : List.<Approval>of())
        .orElse(List.of());
  }

  /** The option "approve": kinds of hazard, and columns as in SQL with their tables. */
  public static List<Approval> parse(List<String> names, DatabaseContext server) {
    return names.stream().map(name -> parse(name.strip(), server)).toList();
  }

  /** The server with nothing remembered of it, and with the approvals as they are now. */
  public DatabaseContext addTo(DatabaseContext server) {
    return server.afresh().with(List.copyOf(approvals));
  }

  public void add(List<Approval> more) {
    for (Approval approval : more) {
      if (approvals.add(approval)) {
        store(approval);
      }
    }
  }

  private void store(Approval approval) {
    String hazard = approval.kind().map(kind -> "the hazard " + kind).orElse("every hazard");
    Optional<String> subject = approval.expression().or(() -> approval.column().map(Quoting::name));
    events.notice(
        (dryRun ? "[dry run] approved " : "approved ")
            + hazard
            + subject.map(its -> " of " + Phrases.line(its, 200)).orElse("")
            + (" on "
                + approval.table().orElse("all of your tables")
                + ", also for later tuning runs"),
        "To withdraw that, delete its row from amaze.approvals.");
    if (!dryRun) {
      session
          .database()
          .change(
              "INSERT INTO amaze.approvals VALUES (now(), ?, ?, ?, ?, ?)",
              approval.role(),
              approval.kind().orElse(null),
              approval.table().orElse(null),
              approval.column().orElse(null),
              approval.expression().orElse(null));
    }
  }

  private static Approval parse(String name, DatabaseContext server) {
    Session session = server.session();
    String role = session.caller().role();
    Optional<Hazard.Cause> kind = Hazard.Cause.named(name);
    if (kind.isPresent()) {
      return Approval.ofKind(role, kind.get());
    }
    Tokens tokens = Tokens.of(name);
    AmazeException invalid =
        AmazeException.invalid(
            "cannot approve " + Phrases.quoted(name) + ", which is neither a hazard nor a column",
            "Name a column as in 'public.visits.url', or one of the hazards "
                + Arrays.stream(Hazard.Cause.values()).map(Object::toString).collect(joining(", "))
                + ".");
    if (tokens.size() < 3 || tokens.afterName(0) != tokens.size()) {
      throw invalid;
    }
    Table table = server.catalog().named(tokens.slice(0, tokens.size() - 2).text());
    Column column = table.column(tokens.get(tokens.size() - 1).name()).orElseThrow(() -> invalid);
    session.requireOwner(table.sql(), table.owner(), "Approve it as %s.");
    return Approval.ofColumn(role, table, column.name());
  }

  /** A row with a hazard that this version does not know approves nothing. */
  private static List<Approval> read(Session session) {
    List<Approval> known = new ArrayList<>();
    for (Row row : session.database().query("SELECT * FROM amaze.approvals")) {
      Optional<Hazard.Cause> kind = row.optional("hazard").flatMap(Hazard.Cause::named);
      if (kind.isPresent() || row.optional("hazard").isEmpty()) {
        known.add(
            new Approval(
                row.text("role_name"),
                kind,
                row.optional("table_name"),
                row.optional("column_name"),
                row.optional("expression")));
      }
    }
    return known;
  }
}
