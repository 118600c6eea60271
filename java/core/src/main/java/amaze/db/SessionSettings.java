package amaze.db;

import amaze.text.Json;
import java.util.HashMap;
import java.util.Map;

/** The settings that each {@link Session} begins with. */
final class SessionSettings {
  private SessionSettings() {}

  /** A role's or a caller's own values of these would change what amaze sends or reads back. */
  static Map<String, String> safe() {
    return Map.ofEntries(
        Map.entry("search_path", ExecutionRole.SAFE_PATH),
        Map.entry("standard_conforming_strings", "on"),
        Map.entry("array_nulls", "on"),
        Map.entry("quote_all_identifiers", "off"),
        Map.entry("DateStyle", "ISO"),
        Map.entry("IntervalStyle", "postgres"),
        Map.entry("extra_float_digits", "1"),
        Map.entry("row_security", "on"),
        Map.entry("default_transaction_read_only", "off"),
        Map.entry("default_transaction_isolation", "read committed"),
        Map.entry("statement_timeout", Session.STATEMENT_TIMEOUT.toSeconds() + "s"),
        Map.entry("lock_timeout", "1s"),
        Map.entry("client_min_messages", "error"),
        Map.entry("hypopg.enabled", "on"),
        Map.entry("jit", "off"));
  }

  /** They keep values out of the log, and the session from outliving or burdening anything. */
  static Map<String, String> quiet(Session session, Row facts) {
    Map<String, String> settings = new HashMap<>();

    if (session.isSuperuser() && !session.isInsideBackend()) {
      // The statements that it plans hold real values, and are parameters of its own.
      settings.put("log_parameter_max_length", "0");
      settings.put("log_parameter_max_length_on_error", "0");
      settings.put("log_error_verbosity", "terse");
      settings.put("log_lock_waits", "off");
      settings.put("auto_explain.log_min_duration", "-1");
    }
    if (session.database().hasExtension("citus")) {
      settings.put("citus.explain_distributed_queries", "on");
      settings.put("citus.explain_all_tasks", "off");
      // An index on one shard is never advice, so the catalog must not show any.
      settings.put("citus.show_shards_for_app_name_prefixes", "");
      if (session.isSuperuser()) {
        // It would log for each of the sandbox's temporary functions that no worker gets it.
        settings.put("citus.enable_unsupported_feature_messages", "off");
      }
      // A sample or a build then keeps one process of each node busy, and not one for each shard.
      settings.put("citus.max_adaptive_executor_pool_size", "1");
    }
    if (facts.isTrue("checks_client") && !session.isInsideBackend()) {
      // Otherwise a statement outlives a JVM that was killed.
      settings.put("client_connection_check_interval", "200ms");
    }
    // The session is idle while a model thinks, and behind a pooler it is in one long transaction.
    // The caller's own backend is never idle, and keeps the limits that the caller has.
    if (!session.isInsideBackend()) {
      Json.texts(facts.json("timeouts")).forEach(name -> settings.put(name, "0"));
    }
    return settings;
  }
}
