package amaze.snapshot;

import amaze.db.Row;
import amaze.db.ServerConnection;
import amaze.sql.ValueFilter;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A connection to a scratch database, on which amaze's own queries read production's counters. */
record ScratchConnection(ServerConnection link, JsonNode loaded) implements ServerConnection {
  private static final Pattern COUNTER =
      Pattern.compile("\\bpg_stat_get_(numscans|tuples_\\w+|\\w+_tuples|\\w+_since_\\w+)\\(");
  private static final Pattern MOMENT =
      Pattern.compile("\\bpg_stat_get_(last_\\w*analyze_time)\\(");

  @Override
  public List<Row> query(String sql, List<@Nullable String> parameters) {
    String counted = COUNTER.matcher(sql).replaceAll("amaze_snapshot.counter('$1', ");
    return link.query(
        MOMENT.matcher(counted).replaceAll("amaze_snapshot.moment('$1', "), parameters);
  }

  @Override
  public void change(String sql, List<@Nullable String> parameters) {
    link.change(sql, parameters);
  }

  @Override
  public Optional<ValueFilter> valueFilter() {
    return link.valueFilter();
  }

  @Override
  public boolean isBorrowed() {
    return false;
  }

  @Override
  public Optional<JsonNode> snapshot() {
    return Optional.of(loaded);
  }
}
