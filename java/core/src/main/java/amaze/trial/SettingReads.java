package amaze.trial;

import amaze.db.Row;
import amaze.db.Session;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the application's own settings, such as app.tenant, that the conditions of a plan read. */
final class SettingReads {
  private static final Pattern READ =
      Pattern.compile("current_setting\\s*\\(\\s*'(\\w+\\.[\\w.]+)'", Pattern.CASE_INSENSITIVE);
  private static final String FUNCTIONS =
      "SELECT proname AS name, prosrc AS body FROM pg_catalog.pg_proc"
          + " WHERE provolatile = 's' AND prosrc ILIKE '%current_setting%'";

  private final Session session;
  private @Nullable List<Row> functions;

  SettingReads(Session session) {
    this.session = session;
  }

  /** One that is not among the known, and that the plan or a function in it reads. */
  Optional<String> missing(String plan, Set<String> known) {
    if (functions == null) {
      functions = session.database().query(FUNCTIONS);
    }
    Stream<String> bodies =
        functions.stream()
            .filter(function -> calls(plan, function.text("name")))
            .map(function -> function.text("body"));
    return Stream.concat(Stream.of(plan), bodies)
        .flatMap(text -> READ.matcher(text).results())
        .map(read -> read.group(1))
        .filter(name -> known.stream().noneMatch(name::equalsIgnoreCase))
        .findFirst();
  }

  private static boolean calls(String plan, String function) {
    return Pattern.compile("\\b" + Pattern.quote(function) + "[\\\\\"]*\\(").matcher(plan).find();
  }
}
