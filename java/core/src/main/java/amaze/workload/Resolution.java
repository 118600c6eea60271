package amaze.workload;

import java.util.Map;
import java.util.Optional;

/**
 * One way to resolve the names in a statement.
 *
 * @param schema the one that is added to the search path or written into the text. It is empty for
 *     {@link Way#KNOWN}
 * @param replaced the schema in the text, for {@link Way#WRITTEN}
 * @param schemas that of each name which resolves
 */
record Resolution(
    Way way, String schema, Optional<String> replaced, Map<RelationName, String> schemas) {
  enum Way {
    /** The text as it is, under a path that its role is known to have. */
    KNOWN,
    FIRST_ON_PATH,
    LAST_ON_PATH,
    /** The text with another schema before its names. */
    WRITTEN
  }

  boolean isKnown() {
    return way == Way.KNOWN;
  }
}
