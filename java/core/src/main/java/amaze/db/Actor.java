package amaze.db;

/** The role whose rights a piece of SQL gets, and the search path that it is read with. */
public record Actor(String role, String searchPath) {
  public static final String SAFE_PATH = "pg_catalog, pg_temp";

  /** For amaze's own SQL. */
  public static Actor of(String role) {
    return new Actor(role, SAFE_PATH);
  }
}
