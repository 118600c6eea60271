package amaze.workload;

import amaze.db.ExecutionRole;
import java.util.List;

/**
 * Where a statement's calls ran.
 *
 * @param parts one for each schema, the busiest first. There is none where amaze cannot tell
 * @param reason why there is none
 */
record Placement(List<Part> parts, String reason) {
  /**
   * The calls in one schema.
   *
   * @param text the statement's, with this schema in the place of one that is written in it
   * @param roles the roles to try in turn. There is none where no role may safely plan it
   * @param share of the statement's calls
   */
  record Part(String schema, String text, List<ExecutionRole> roles, double share) {}

  static Placement of(Statement statement, List<ExecutionRole> roles) {
    return of(new Part("", statement.text(), roles, 1));
  }

  static Placement of(Part part) {
    return new Placement(List.of(part), "");
  }

  /** The reason for a schema in which no role may safely plan a statement. */
  static String unsafe(String schema, String role) {
    return ("it seems to run in schema " + schema + ", which could run code of a role that must")
        + (" not get the rights of " + role);
  }

  static Placement unknown(String why) {
    return new Placement(List.of(), why);
  }
}
