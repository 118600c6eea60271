package amaze.autotune;

import static java.nio.charset.StandardCharsets.UTF_8;

import amaze.apply.DdlJob;
import amaze.plan.KeptPlans;
import amaze.spi.AmazeException;
import amaze.text.Json;
import amaze.workload.DatabaseContext;
import amaze.workload.HiddenStatements;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;

/**
 * The table amaze.kept_plans. It holds the plans that a role's last tuning run with a search has
 * used, and no others. A plan that is used again is not written again.
 */
final class KeptPlanStore implements KeptPlans.Store {
  /** Of compressed plans. A search asks about the heaviest statements first. */
  private static final int MOST_BYTES = 8 << 20;

  /** A row's header, its digest and its entry in the primary key. */
  private static final int BYTES_PER_ROW = 200;

  private static final int ROWS_AT_ONCE = 500;

  private final DdlJob job;
  private final String role;
  private final Map<String, byte[]> stored = new HashMap<>();
  private final Map<String, byte[]> used = new LinkedHashMap<>();
  private long usedBytes;
  private boolean open;

  KeptPlanStore(DdlJob job) {
    this.job = job;
    this.role = job.session().caller().role();
  }

  /** Lets a context that has planned nothing yet use these plans, if it has the planner hook. */
  DatabaseContext addTo(DatabaseContext server) {
    if (!open
        && job.session().hasLibrary()
        && HiddenStatements.mayRead(job.session(), "kept_plans")) {
      String sql =
          "SELECT question, encode(plan, 'base64') AS plan FROM amaze.kept_plans WHERE role_name = ?::text";
      job.database()
          .query(sql, role)
          .forEach(
              row ->
                  stored.put(
                      row.text("question"), Base64.getMimeDecoder().decode(row.text("plan"))));
      open = true;
    }
    if (open) {
      server.planner().use(new KeptPlans(this));
    }
    return server;
  }

  @Override
  public synchronized Optional<String> find(String question) {
    Optional<byte[]> plan = Optional.ofNullable(used.getOrDefault(question, stored.get(question)));
    plan.ifPresent(found -> use(question, found));
    return plan.flatMap(KeptPlanStore::inflated);
  }

  @Override
  public synchronized void add(String question, String plan) {
    if (usedBytes < MOST_BYTES) {
      use(question, deflated(plan));
    }
  }

  /** After a search. The advice does not depend on it, so a failure is only a notice. */
  synchronized void save() {
    if (!open || job.isDryRun()) {
      return;
    }
    try {
      job.database()
          .change(
              "DELETE FROM amaze.kept_plans WHERE role_name = ?::text"
                  + " AND question IN (SELECT json_array_elements_text(?::json))",
              role,
              Json.array(
                  stored.keySet().stream().filter(each -> !used.containsKey(each)).toList()));
      ObjectNode rows = Json.object();
      for (Map.Entry<String, byte[]> plan : used.entrySet()) {
        if (!stored.containsKey(plan.getKey())) {
          rows.put(plan.getKey(), Base64.getEncoder().encodeToString(plan.getValue()));
        }
        if (rows.size() == ROWS_AT_ONCE) {
          insert(rows);
          rows.removeAll();
        }
      }
      insert(rows);
      stored.clear();
      stored.putAll(used);
    } catch (AmazeException failure) {
      String why = failure.throwIfFatal().withoutValues();
      job.events().notice("the plans of this search could not be kept for the next: " + why, null);
    }
  }

  private void insert(ObjectNode rows) {
    job.database()
        .change(
            "INSERT INTO amaze.kept_plans SELECT ?::text, key, decode(value, 'base64')"
                + " FROM json_each_text(?::json) ON CONFLICT DO NOTHING",
            role,
            rows);
  }

  private void use(String question, byte[] plan) {
    if (usedBytes < MOST_BYTES && used.putIfAbsent(question, plan) == null) {
      usedBytes += plan.length + BYTES_PER_ROW;
    }
  }

  private static byte[] deflated(String text) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream out = new DeflaterOutputStream(bytes)) {
      out.write(text.getBytes(UTF_8));
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    }
    return bytes.toByteArray();
  }

  /** None if somebody has changed the row. */
  private static Optional<String> inflated(byte[] bytes) {
    try (InputStream in = new InflaterInputStream(new ByteArrayInputStream(bytes))) {
      return Optional.of(new String(in.readAllBytes(), UTF_8));
    } catch (IOException damaged) {
      return Optional.empty();
    }
  }
}
