package amaze.workload;

import amaze.db.Row;
import amaze.spi.AmazeException;
import amaze.spi.SqlState;
import amaze.text.Resources;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Placeholder values for settings that an application defines in its own sessions, such as
 * app.tenant in a row security policy. Without one, no statement on such a table could be planned.
 */
final class ApplicationSettings {
  private static final Pattern NAME = Pattern.compile("[A-Za-z_]\\w*(?:\\.[A-Za-z_]\\w*)+");

  /** Something that casts to a number or to text, and something that casts to a uuid. */
  private static final List<String> PLACEHOLDERS =
      List.of("1", "00000000-0000-0000-0000-000000000001");

  private final DatabaseContext server;

  ApplicationSettings(DatabaseContext server) {
    this.server = server;
  }

  /** Plans, and plans again with a placeholder for each setting that turns out to be missing. */
  <T> T supplying(String role, Supplier<T> planning) {
    try {
      return planning.get();
    } catch (AmazeException failure) {
      Matcher name = NAME.matcher(failure.message());
      if (!failure.is(SqlState.UNDEFINED_OBJECT) || !name.find()) {
        throw failure;
      }
      for (String value : values(name.group(), role)) {
        server.sandbox().assume(name.group(), value);
        try {
          return supplying(role, planning);
        } catch (AmazeException next) {
          if (!next.is(SqlState.DATA_CLASS)) {
            throw next;
          }
        }
      }
      throw failure;
    }
  }

  /**
   * None for a name that the server knows, or that has been tried. The role's own value is best.
   */
  private List<String> values(String name, String role) {
    Row row =
        server
            .session()
            .database()
            .row(Resources.sql(ApplicationSettings.class, "application-setting.sql"), name, role);
    return row.isTrue("known") || server.sandbox().assumes(name)
        ? List.of()
        : Stream.concat(row.optional("configured").stream(), PLACEHOLDERS.stream()).toList();
  }
}
