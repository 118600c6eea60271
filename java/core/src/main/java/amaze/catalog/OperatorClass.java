package amaze.catalog;

import amaze.db.Database;
import amaze.sql.Tokens;
import amaze.text.Json;
import amaze.text.Resources;
import java.util.List;
import java.util.Set;

/**
 * A GIN or GiST operator class.
 *
 * @param sql its name, with its schema unless that is pg_catalog
 * @param operators those that it serves, with the indexed value on their left
 */
public record OperatorClass(String method, String sql, boolean isDefault, Set<String> operators) {
  /**
   * Those that can hold a type. GIN comes first, and of those the one that serves least, which is
   * smallest.
   */
  public static List<OperatorClass> of(Database database, String type) {
    return database.query(Resources.sql(OperatorClass.class, "operator-classes.sql"), type).stream()
        .map(
            row ->
                new OperatorClass(
                    row.text("method"),
                    row.text("name"),
                    row.isTrue("is_default"),
                    Set.copyOf(Json.texts(row.json("operators")))))
        .toList();
  }

  /** What follows a key in CREATE INDEX. */
  public String option() {
    return isDefault ? "" : sql;
  }

  /** Whether this is the class that such an option names. */
  public boolean isNamed(String option) {
    Tokens words = Tokens.of(option);
    Tokens own = Tokens.of(sql);
    return option.isEmpty()
        ? isDefault
        : words.get(words.afterName(0) - 1).name().equals(own.get(own.size() - 1).name());
  }
}
