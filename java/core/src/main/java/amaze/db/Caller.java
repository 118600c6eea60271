package amaze.db;

import java.util.Map;
import java.util.OptionalInt;

/**
 * For whom the engine works. What it reads and stores is limited to this role's rights.
 *
 * @param pid the caller's backend, where that is another session than the engine's
 * @param settings the caller's planner settings
 */
public record Caller(
    String role, OptionalInt pid, String searchPath, Map<String, String> settings) {}
