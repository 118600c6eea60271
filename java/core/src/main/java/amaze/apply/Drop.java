package amaze.apply;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.Locale;
import java.util.stream.Stream;

/** A row of amaze.drops: an index that a redesign has begun to take away, and what became of it. */
public record Drop(ObjectNode row) {
  /** An index that stays is NEEDED if a statement was slower without it, and else KEPT. */
  public enum State {
    HIDDEN,
    DROPPING,
    DROPPED,
    RESTORING,
    RESTORED,
    NEEDED,
    KEPT;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  public long id() {
    return row.path("drop_id").asLong();
  }

  public PlannedDrop planned() {
    return PlannedDrop.of(row);
  }

  public boolean is(State... anyOf) {
    return Stream.of(anyOf).anyMatch(state -> row.path("state").asText().equals(state.toString()));
  }

  /** Whether no plan can have the index. */
  boolean isAway() {
    return is(State.HIDDEN, State.DROPPING, State.DROPPED, State.RESTORING);
  }

  /** The drop_id of the first index that was hidden together with it. */
  public long countersId() {
    return row.path("counters_id").asLong(id());
  }

  Instant started() {
    return OffsetDateTime.parse(row.path("started_at").asText()).toInstant();
  }

  /** When its probation ends. */
  Instant due() {
    return row.hasNonNull("due_at")
        ? OffsetDateTime.parse(row.path("due_at").asText()).toInstant()
        : started();
  }

  IndexDefinition definition() {
    return new IndexDefinition(row.path("definition"));
  }

  String detail() {
    return row.path("detail").asText("");
  }
}
