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

  private static final int BATCH = 200;
  private static final int MOST_WARNINGS = 5;

  static <T> List<List<T>> batches(List<T> all) {
    return IntStream.iterate(0, from -> from < all.size(), from -> from + BATCH)
        .mapToObj(from -> all.subList(from, Math.min(all.size(), from + BATCH)))
        .toList();
  }

  void load(JsonNode snapshot, EventListener events) {
    Database database = owner.database();
    try {
      createExtension("hypopg", "amaze_snapshot");
    } catch (AmazeException failure) {
      throw failure
          .throwIfFatal()
          .withHint("Install HypoPG there, as with the package postgresql-VERSION-hypopg.");
    }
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

  void createExtension(String name, String schema) {
    Database database = owner.database();
    Row found =
        database
            .first(
                "SELECT trusted, v.schema IS NULL AS movable, installed_version IS NOT NULL AS present"
                    + " FROM pg_available_extensions e JOIN pg_available_extension_versions v USING (name)"
                    + " WHERE name = ?::name AND version = default_version",
                name)
            .orElseThrow(
                () -> lacking("the scratch server lacks the extension " + Phrases.quoted(name)));
    if (!found.isTrue("trusted") && (!HARMLESS_EXTENSIONS.contains(name) || name.equals("amaze"))) {
      throw lacking(
          "the extension " + Phrases.quoted(name) + " is not installed, since it is not trusted");
    }
    if (!found.isTrue("present")) {
      database.change("INSERT INTO amaze_snapshot.extensions VALUES (?::name)", name);
      database.command(
          "CREATE EXTENSION "
              + Quoting.name(name)
              + (found.isTrue("movable") ? " SCHEMA " + Quoting.name(schema) : ""));
    }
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
