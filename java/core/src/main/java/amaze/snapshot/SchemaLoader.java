package amaze.snapshot;

import amaze.db.Database;
import amaze.db.ExecutionRole;
import amaze.db.Row;
import amaze.spi.AmazeException;
import amaze.spi.EventListener;
import amaze.spi.SqlState;
import amaze.sql.Quoting;
import amaze.text.Json;
import amaze.text.Phrases;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Creates a snapshot's objects. Only schemas and extensions are created with a superuser's rights.
 */
record SchemaLoader(OwnerRole owner) {
  /**
   * Beside those that PostgreSQL marks as trusted: they bring types and indexes, or only watch.
   * Others, such as dblink, could take a snapshot's function out of the database.
   */
  static final List<String> HARMLESS_EXTENSIONS =
      List.of(
          "amaze",
          "hypopg",
          "pg_stat_statements",
          "bloom",
          "earthdistance",
          "h3",
          "hll",
          "ip4r",
          "moddatetime",
          "pg_bigm",
          "postgis",
          "postgis_topology",
          "rum",
          "semver",
          "vector");

  private static final String OWN_SCHEMA = "amaze_snapshot";

  /** Each batch is a transaction, and holds a lock on all that it creates. */
  private static final int BATCH = 100;

  private static final int MOST_WARNINGS = 5;

  static <T> List<List<T>> batches(List<T> all) {
    return IntStream.iterate(0, from -> from < all.size(), from -> from + BATCH)
        .mapToObj(from -> all.subList(from, Math.min(all.size(), from + BATCH)))
        .toList();
  }

  void load(JsonNode snapshot, EventListener events) {
    Database database = owner.database();
    // If it is missing, the check of prerequisites says so.
    AmazeException.attempt(() -> createExtension("hypopg", OWN_SCHEMA));
    for (String schema : Json.texts(snapshot.path("schemas"))) {
      if (schema.matches("(?s)pg_.*|information_schema|amaze_snapshot|.{64,}|")) {
        throw SnapshotFile.damaged("the snapshot", "it has a schema " + Phrases.quoted(schema));
      }
      database.command(
          "CREATE SCHEMA IF NOT EXISTS %1$s AUTHORIZATION %2$s; GRANT ALL ON SCHEMA %1$s TO %2$s"
              .formatted(Quoting.name(schema), owner.name()));
    }
    List<String> problems = new ArrayList<>();
    for (JsonNode extension : snapshot.path("extensions")) {
      try {
        createExtension(extension.path("name").asText(), extension.path("schema").asText());
      } catch (AmazeException failure) {
        problems.add(failure.throwIfFatal().message());
      }
    }
    List<String> missing = createObjects(Json.elements(snapshot.path("objects")), events);
    // An extension that no object needs, such as one for monitoring, is no loss.
    if (!missing.isEmpty()) {
      problems.addAll(missing.subList(0, Math.min(MOST_WARNINGS, missing.size())));
      problems.forEach(problem -> events.warning(problem, null));
      events.warning(
          "left out " + Phrases.count(missing.size(), "object", "objects") + " of the snapshot",
          "A statement that needs one is skipped. Give the scratch server production's version, extensions and locales.");
    }
  }

  /** Says whether it was not there before. */
  boolean createExtension(String name, String schema) {
    Database database = owner.database();
    Row found =
        database
            .first(ScratchDatabase.sql("extension.sql"), owner.name(), name)
            .orElseThrow(
                () -> lacking("the scratch server lacks the extension " + Phrases.quoted(name)));
    if (found.isTrue("present")) {
      return false;
    }
    // Only a trusted extension's script is safe among another role's objects.
    boolean apart = !found.isTrue("trusted") && found.isTrue("has_objects");
    if (!found.isTrue("trusted")
        && (!HARMLESS_EXTENSIONS.contains(name)
            || name.equals("amaze")
            || (apart && !found.isTrue("moves")))) {
      throw lacking(
          "amaze does not install the extension "
              + Phrases.quoted(name)
              + ", which is not trusted");
    }
    database.change("INSERT INTO amaze_snapshot.extensions VALUES (?::name)", name);
    String create = "CREATE EXTENSION " + Quoting.name(name);
    String where = " SCHEMA " + Quoting.name(schema);
    database.command(
        apart
            ? create
                + " SCHEMA "
                + OWN_SCHEMA
                + "; ALTER EXTENSION "
                + Quoting.name(name)
                + " SET"
                + where
            : create + (found.isTrue("takes_schema") ? where : ""));
    return true;
  }

  /** The file's order holds for most. An object that needs a later one succeeds in another pass. */
  private List<String> createObjects(List<JsonNode> objects, EventListener events) {
    List<JsonNode> open = objects;
    while (true) {
      List<JsonNode> failed = new ArrayList<>();
      List<String> reasons = new ArrayList<>();
      int done = objects.size() - open.size();
      for (List<JsonNode> batch : batches(open)) {
        events.progress("loading the snapshot", done, objects.size());
        List<OwnerRole.Outcome> outcomes =
            owner.run(
                batch.stream().map(object -> object.path("sql").asText()).toList(),
                ExecutionRole.SAFE_PATH);
        for (int i = 0; i < batch.size(); i++) {
          JsonNode object = batch.get(i);
          // A partition may have got a constraint from its parent.
          outcomes
              .get(i)
              .failure()
              .filter(failure -> !failure.is(SqlState.DUPLICATE_OBJECT))
              .ifPresent(
                  failure -> {
                    failed.add(object);
                    reasons.add(
                        "cannot create %s %s: %s"
                            .formatted(
                                object.path("kind").asText(),
                                object.path("name").asText(),
                                failure.message()));
                  });
        }
        done += batch.size();
      }
      if (failed.isEmpty() || failed.size() == open.size()) {
        return reasons;
      }
      open = failed;
    }
  }

  private static AmazeException lacking(String message) {
    return new AmazeException(SqlState.MISSING_PREREQUISITE, message, null);
  }
}
