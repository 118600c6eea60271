package amaze.apply;

import amaze.catalog.Bytes;
import amaze.catalog.Table;
import amaze.index.CreateIndex;
import amaze.index.Index;
import amaze.spi.AmazeException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A row of amaze.builds: one index that amaze has begun to build, and what became of it. */
public final class Build implements Journal.Subject {
  /** All but LIVE and GONE mean that a step is under way, or that a call has died in it. */
  public enum State {
    BUILDING,
    LIVE,
    REBUILDING,
    DROPPING,
    GONE;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  static final String PENDING = "pending";

  private final ObjectNode row;

  Build(ObjectNode row) {
    this.row = row;
  }

  public long id() {
    return row.path("build_id").asLong();
  }

  @Override
  public long runId() {
    return row.path("run_id").asLong();
  }

  @Override
  public String table() {
    return row.path("table_name").asText();
  }

  public long tableOid() {
    return row.path("table_oid").asLong();
  }

  /** Those that the table had at the build. */
  public double tableRows() {
    return row.path("table_rows").asDouble();
  }

  @Override
  public String name() {
    return row.path("index_name").asText();
  }

  public String ddl() {
    return row.path("ddl").asText();
  }

  /** How the names of its parts start until it is complete. Nobody else could have chosen it. */
  String workName() {
    return row.path("work_name").asText();
  }

  /** Without this very comment an index is not amaze's. */
  String comment() {
    return row.path("comment").asText();
  }

  public boolean predictsSaving() {
    return !row.hasNonNull("predicted_pct") || row.path("predicted_pct").asDouble() != 0;
  }

  public State state() {
    return State.valueOf(row.path("state").asText().toUpperCase(Locale.ROOT));
  }

  public boolean isLive() {
    return state() == State.LIVE;
  }

  /** Whether somebody else has built it, and it is still there. It is never live. */
  public boolean isMigrated() {
    return row.path("by_migration").asBoolean() && ended().isEmpty();
  }

  public boolean has(DropReason... anyOf) {
    return Stream.of(anyOf).map(DropReason::toString).anyMatch(dropReason()::equals);
  }

  public String dropReason() {
    return row.path("fate").asText();
  }

  public boolean has(Verdict verdict) {
    return row.path("verdict").asText().equals(verdict.toString());
  }

  /** Whether it helps only together with an index that is still to be built. */
  boolean awaitsGroup() {
    return row.path("awaits_group").asBoolean();
  }

  /** Whether it is hidden from all statements until it has been timed. */
  public boolean awaitsTrial() {
    return row.path("trial").asText().equals(PENDING);
  }

  boolean hasUnapprovedHazard() {
    return row.hasNonNull("unapproved_hazard");
  }

  public String detail() {
    return row.path("detail").asText("");
  }

  public Bytes size() {
    return new Bytes(row.path("size_bytes").asLong());
  }

  /** What it takes when it is new, at the rows that the table had at the build. */
  public Bytes builtSize() {
    return new Bytes(row.path("built_bytes").asLong());
  }

  public long scans() {
    return row.path("scans").asLong();
  }

  /** None where the statements behind the later scans are not all known. */
  public Optional<Long> entriesRead() {
    return Optional.of(row.path("entries_read")).filter(JsonNode::isNumber).map(JsonNode::asLong);
  }

  /** When {@link #scans} and {@link #entriesRead} were read. */
  public Instant counted() {
    return moment("counted_at").orElseGet(this::lastUsed);
  }

  /** Why its counters may lack a scan that came after a moment, if they may. */
  public Optional<String> uncountedSince(Instant since) {
    return moment("uncounted_at")
        .filter(since::isBefore)
        .map(any -> row.path("uncounted_because").asText());
  }

  long indexOid() {
    return row.path("index_oid").asLong();
  }

  public Instant started() {
    return moment("started_at").orElseThrow();
  }

  public Optional<Instant> built() {
    return moment("built_at");
  }

  public Optional<Instant> ended() {
    return moment("ended_at");
  }

  public Instant lastUsed() {
    return moment("used_at").orElseGet(this::started);
  }

  public boolean isBlockedAt(Instant now) {
    return moment("barred_until").filter(now::isBefore).isPresent();
  }

  /**
   * The milliseconds that it saves one call of each statement, by {@link StatementHistory#key}.
   * They are measured where that was possible, and else predicted. A loss is below 0.
   */
  public Map<String, Double> gains() {
    Map<String, Double> gains = new TreeMap<>();
    row.path("gains").forEachEntry((key, gain) -> gains.put(key, gain.asDouble()));
    return gains;
  }

  /** What it was built as, unless this is another table or has since lost a column of it. */
  public Optional<Index> indexOn(Table table) {
    try {
      return table.sql().equals(table())
          ? Optional.of(CreateIndex.parse(ddl(), any -> table).index())
          : Optional.empty();
    } catch (AmazeException changed) {
      return Optional.empty();
    }
  }

  void change(ObjectNode changes) {
    row.setAll(changes);
  }

  private Optional<Instant> moment(String column) {
    return Optional.ofNullable(row.path(column).textValue())
        .map(text -> OffsetDateTime.parse(text).toInstant());
  }
}
