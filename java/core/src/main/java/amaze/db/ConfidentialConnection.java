package amaze.db;

import amaze.spi.AmazeException;
import amaze.spi.SqlState;
import amaze.sql.ValueFilter;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** For a caller who may change nothing, not even the history, and may learn no value of a table. */
public record ConfidentialConnection(ServerConnection link, ValueFilter filter)
    implements ServerConnection {
  private static final Pattern WRITES_HISTORY =
      Pattern.compile("\\b(INTO|UPDATE|DELETE)\\s+(/\\* amaze \\*/ )?(FROM )?amaze\\.");

  @Override
  public List<Row> query(String sql, List<@Nullable String> parameters) {
    return link.query(sql, parameters);
  }

  @Override
  public void change(String sql, List<@Nullable String> parameters) {
    if (WRITES_HISTORY.matcher(sql).find()) {
      throw new AmazeException(SqlState.NO_PRIVILEGE, "this call may not write the history", null);
    }
    link.change(sql, parameters);
  }

  /** Only a scratch database gets DDL. */
  @Override
  public void command(String sql) {
    link.command(sql);
  }

  @Override
  public boolean isBorrowed() {
    return link.isBorrowed();
  }

  @Override
  public Optional<ValueFilter> valueFilter() {
    return Optional.of(filter);
  }
}
