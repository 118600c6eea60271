package amaze.db;

import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;

/** The role whose rights a piece of SQL gets, and the settings that it is read and planned with. */
public record ExecutionRole(String role, String searchPath, Map<String, String> settings) {
  public static final String SAFE_PATH = "pg_catalog, pg_temp";

  public ExecutionRole(String role, String searchPath) {
    this(role, searchPath, Map.of());
  }

  /** For amaze's own SQL. */
  public static ExecutionRole of(String role) {
    return new ExecutionRole(role, SAFE_PATH);
  }

  public ExecutionRole with(String setting, String value) {
    Map<String, String> more = new TreeMap<>(settings);
    more.put(setting, value);
    return new ExecutionRole(role, searchPath, Collections.unmodifiableMap(more));
  }
}
