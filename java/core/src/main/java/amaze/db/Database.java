package amaze.db;

import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The engine's only way to the server. A user's statement is only ever a bound parameter here. */
public final class Database {
  /** In each of amaze's statements, so that it knows them in pg_stat_statements. */
  public static final String MARK = "/* amaze */";

  private final ServerConnection link;
  private Set<String> extensions = Set.of();

  Database(ServerConnection link) {
    this.link = link;
  }

  public List<Row> query(String sql, @Nullable Object... parameters) {
    return link.query(marked(sql), texts(parameters));
  }

  public Row row(String sql, @Nullable Object... parameters) {
    return query(sql, parameters).get(0);
  }

  public Optional<Row> first(String sql, @Nullable Object... parameters) {
    return query(sql, parameters).stream().findFirst();
  }

  public boolean exists(String sql, @Nullable Object... parameters) {
    return !query(sql, parameters).isEmpty();
  }

  /** Whether it had this extension when its {@link Session} began. */
  public boolean hasExtension(String name) {
    return extensions.contains(name);
  }

  void knowExtensions(Stream<String> names) {
    extensions = names.collect(toSet());
  }

  /** The only way to write or to set something: a query may be rolled back. */
  public void change(String sql, @Nullable Object... parameters) {
    link.change(marked(sql), texts(parameters));
  }

  /** For DDL, which takes no parameters. */
  public void command(String sql) {
    link.command(marked(sql));
  }

  /** After the first word, because newer servers drop a leading comment from the recorded text. */
  public static String marked(String sql) {
    int space = sql.indexOf(' ');
    return space < 0 ? sql + " " + MARK : sql.substring(0, space + 1) + MARK + sql.substring(space);
  }

  private static List<@Nullable String> texts(@Nullable Object... parameters) {
    List<@Nullable String> texts = new ArrayList<>();
    for (Object parameter : parameters) {
      texts.add(parameter == null ? null : parameter.toString());
    }
    return texts;
  }
}
