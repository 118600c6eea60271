package amaze.migration;

import java.time.Instant;
import java.util.List;
import java.util.Set;

/**
 * What is known of the project that a migration is for.
 *
 * @param after the migrations that the user or the project's folder says it follows. Django's are
 *     written app.name
 * @param applied the migrations that the database records, in the same form
 * @param models Django's, as app.model. If there is none, a table's name tells its model
 * @param rawSql whether to do without the tool's own operations
 * @param severalFiles whether each file will be written, and not only the first one printed
 */
public record Project(
    List<String> after,
    List<String> applied,
    Set<String> models,
    boolean rawSql,
    boolean severalFiles,
    Instant now) {

  /** The project's own word counts, because production may lag behind it. */
  List<String> earlier() {
    return after.isEmpty() ? applied : after;
  }
}
