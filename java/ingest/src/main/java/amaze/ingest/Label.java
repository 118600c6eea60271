package amaze.ingest;

import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The "LOG:" or "DETAIL:" in a line of a stderr log.
 *
 * @param start the length of the prefixes before it
 * @param certain whether the server's two spaces follow it, and no quote precedes it. Other
 *     programs write "ERROR: " too, and a statement may hold anything
 */
record Label(String name, int start, boolean certain) {
  private static final Set<String> PARTS =
      Set.of("DETAIL", "HINT", "QUERY", "CONTEXT", "LOCATION", "STATEMENT", "BACKTRACE");
  private static final List<String> NAMES =
      List.of(
          ("LOG DETAIL ERROR STATEMENT CONTEXT HINT QUERY LOCATION BACKTRACE FATAL PANIC WARNING"
                  + " NOTICE INFO DEBUG")
              .split(" "));

  /** The first one, unless that is part of a shipper's prefix, as in "INFO: [71] LOG: ". */
  static Optional<Label> in(String line) {
    Optional<Label> first = Optional.empty();
    for (int colon = line.indexOf(": "); colon >= 0; colon = line.indexOf(": ", colon + 1)) {
      for (String name : NAMES) {
        int start = colon - name.length();
        if (line.startsWith(name, start)) {
          if (line.lastIndexOf('\'', start) < 0
              && (line.startsWith(":  ", colon)
                  || line.startsWith("LOG: duration:", start)
                  || line.startsWith("LOG: statement:", start))) {
            return Optional.of(new Label(name, start, true));
          }
          first = first.isPresent() ? first : Optional.of(new Label(name, start, false));
        }
      }
    }
    return first;
  }

  static boolean isCertainIn(String line) {
    return in(line).filter(Label::certain).isPresent();
  }

  /** Whether it adds to an entry. A severity starts one. */
  boolean isPart() {
    return PARTS.contains(name);
  }

  String textIn(String line) {
    return line.substring(start + name.length() + 1).stripLeading();
  }
}
