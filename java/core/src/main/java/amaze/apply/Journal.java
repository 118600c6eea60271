package amaze.apply;

import static java.util.stream.Collectors.joining;

import amaze.db.Session;
import amaze.index.IndexNames;
import amaze.spi.EventListener;
import amaze.sql.Quoting;
import amaze.text.Json;
import amaze.text.Phrases;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The table amaze.journal: each step before it is taken, and each outcome, which the caller hears
 * too.
 */
public final class Journal {
  public static final String BUILT = "built";
  public static final String HELD = "held";
  public static final String SKIPPED = "skipped";
  public static final String KEPT = "kept";

  /** Of the tables of a family, this many get a notice of their own. */
  private static final int MOST_TOLD = 3;

  private static final String INSERT =
      "INSERT INTO amaze.journal SELECT nextval('amaze.journal_entry_id_seq'), clock_timestamp(), role_name, run_id,"
          + " table_name, index_name, is_step, action, detail FROM json_populate_record(NULL::amaze.journal, ?::json)";

  private final Session session;
  private final EventListener events;
  private final boolean dryRun;
  private final List<ObjectNode> outcomes = new ArrayList<>();

  /** By an action and the stem of an index's name, the tables on which it was taken. */
  private final Map<List<String>, Set<String>> families = new LinkedHashMap<>();

  private boolean tookSteps;

  /** The index that an entry is about. */
  public interface Subject {
    long runId();

    /** With its schema, as SQL. */
    String table();

    String name();
  }

  Journal(Session session, EventListener events, boolean dryRun) {
    this.session = session;
    this.events = events;
    this.dryRun = dryRun;
  }

  void step(Subject subject, String action, String sql) {
    tookSteps = true;
    write(entry(subject, action, sql).put("is_step", true));
  }

  public void tell(Subject subject, Object action, String detail) {
    tell(subject, action, detail, null);
  }

  void tell(Subject subject, Object action, String detail, @Nullable String hint) {
    String message = outcome(subject, action, detail);
    Set<String> tables =
        IndexNames.stem(subject.name())
            .map(
                stem ->
                    families.computeIfAbsent(
                        List.of(action.toString(), stem), any -> new LinkedHashSet<>()))
            .orElseGet(HashSet::new);
    tables.add(subject.table());
    if (tables.size() <= MOST_TOLD) {
      events.notice(message, hint);
    }
  }

  /** Gives one notice for each family of tables of which not all have had their own. */
  void tellOfFamilies() {
    families.forEach(
        (family, tables) -> {
          List<String> others = tables.stream().skip(MOST_TOLD).toList();
          if (!others.isEmpty()) {
            String on = others.size() == 1 ? " on " : " on each of ";
            String index = "an index like " + family.get(1) + on + Phrases.some(others, MOST_TOLD);
            events.notice(
                (dryRun ? "[dry run] " : "") + headline(family.get(0), index),
                dryRun ? null : "amaze.journal has a row for each.");
          }
        });
    families.clear();
  }

  public void warn(Subject subject, Object action, String detail, @Nullable String hint) {
    events.warning(outcome(subject, action, detail), hint);
  }

  /** The CALL that names this one index. */
  static String call(String procedure, Subject index) {
    ObjectNode options = Json.object().set("indexes", Json.array(List.of(index.name())));
    return "CALL %s(%s, %s)"
        .formatted(procedure, index.runId(), Quoting.literal(options.toString()));
  }

  public static String revertHint(Subject index) {
    return "Drop it with " + call("amaze_revert", index) + ".";
  }

  /** Those of this call. */
  public List<ObjectNode> outcomes() {
    return List.copyOf(outcomes);
  }

  public long count(Object action) {
    return outcomes.stream().filter(entry -> is(entry, action)).count();
  }

  /** As in "2 built, 1 reverted". */
  public String tally() {
    String counts =
        outcomes.stream()
            .map(entry -> entry.path("action").asText())
            .distinct()
            .map(action -> count(action) + " " + inTally(action))
            .collect(joining(", "));
    return (dryRun ? "[dry run] " : "") + (counts.isEmpty() ? "nothing to do" : counts);
  }

  /** The first thing that was meant to happen and has not. */
  public Optional<String> firstFailure() {
    return outcomes.stream()
        .filter(entry -> is(entry, DropReason.PUT_OFF) || is(entry, DropReason.FAILED))
        .map(
            entry ->
                Phrases.line(entry.path("index_name").asText(), 100)
                    + ": "
                    + entry.path("detail").asText())
        .findFirst();
  }

  private static boolean is(ObjectNode entry, Object action) {
    return entry.path("action").asText().equals(action.toString());
  }

  boolean tookSteps() {
    return tookSteps;
  }

  private String outcome(Subject subject, Object action, String detail) {
    ObjectNode entry = entry(subject, action.toString(), detail).put("is_step", false);
    outcomes.add(entry);
    write(entry);
    String index = Phrases.line(subject.name(), 100) + " on " + subject.table();
    return (dryRun ? "[dry run] " : "") + headline(action.toString(), index) + ": " + detail;
  }

  private static String headline(String action, String index) {
    return switch (action) {
      case "helped" -> index + " helped and stays";
      case "no effect" -> index + " has had no effect";
      case "harmed" -> index + " has made the workload slower";
      case "waiting" -> index + " is not verified yet";
      case "unknown" -> index + " cannot be verified";
      case "reverted" -> "dropped " + index + ", because it made the workload slower";
      case "proved" -> index + " has passed its trial";
      case "untried" -> index + " is untried";
      case "rejected" -> "dropped " + index + " after its trial";
      case "hidden" -> index + " is hidden from a statement";
      case "shown" -> index + " is no longer hidden from a statement";
      case "on probation" -> index + " is on probation";
      case "exposed" -> index + " is exposed";
      case "undone", "unsafe", "taken back", "too large" -> "dropped " + index;
      case "failed" -> "could not build " + index;
      case "interrupted" -> "gave up " + index;
      case "vanished" -> index + " is gone";
      case "handed over" -> "amaze no longer manages " + index;
      case "allowed" -> index + " may be built again";
      default -> action + " " + index;
    };
  }

  private static String inTally(String action) {
    return switch (action) {
      case "no effect" -> "without effect";
      case "harmed" -> "harmful";
      case "waiting" -> "not verified yet";
      case "unknown" -> "not verifiable";
      case "undone" -> "dropped";
      default -> action;
    };
  }

  private ObjectNode entry(Subject subject, String action, String detail) {
    return Json.object()
        .put("role_name", session.caller().role())
        .put("run_id", subject.runId())
        .put("table_name", subject.table())
        .put("index_name", subject.name())
        .put("action", action)
        .put("detail", detail);
  }

  private void write(ObjectNode entry) {
    if (!dryRun) {
      session.database().change(INSERT, entry);
    }
  }
}
