package amaze.diagnose;

import java.util.List;

/**
 * Why a statement is expensive. It holds no value of a call or a table, but for those in the
 * definition of an index.
 *
 * @param fix one SQL statement or comment a line, or nothing if no SQL is known to be safe and to
 *     help
 */
record Finding(String cause, String evidence, List<String> fix) {
  static Finding withoutFix(String cause, String evidence) {
    return new Finding(cause, evidence, List.of());
  }
}
