package amaze.review;

import amaze.snapshot.ScratchDatabase;
import amaze.spi.AmazeException;
import amaze.spi.EventListener;
import amaze.spi.SqlState;
import amaze.sql.NormalisedText;
import amaze.sql.Tokens;
import amaze.text.Phrases;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/**
 * Has PostgreSQL run a migration in the scratch database, where each statement is a transaction.
 *
 * @param steps those that are committed, without the statements that control transactions
 */
record Migration(List<MigrationStep> steps) {
  private static final String FAILED = "22000";
  private static final String NOT_RUN =
      "each migration that production had not run when the snapshot was made.";

  /** For want of rows, or for a COMMIT inside a block. */
  private static final String[] ONLY_HERE = {"23", "22004", "P0002", "2D000"};

  private static final Pattern LACKING_HERE =
      Pattern.compile(
          "(role|tablespace|server|foreign table) \".*\" does not exist|procedure .* does not exist"
              + "|could not find a procedure .*|a snapshot lacks .*|.* within security-restricted operation");

  /** Each statement has a file, a line and its sql. */
  static Migration of(JsonNode statements) {
    List<MigrationStep> steps = new ArrayList<>();
    Optional<MigrationStep> begun = Optional.empty();
    // The number of steps at each savepoint, and under no name at the last BEGIN.
    Map<String, Integer> marks = new HashMap<>();
    for (JsonNode each : statements) {
      Tokens tokens = Tokens.of(each.path("sql").asText());
      MigrationStep step =
          new MigrationStep(
              each.path("sql").asText(),
              tokens,
              each.path("file").asText() + ":" + each.path("line").asInt(),
              each.path("generates").asBoolean());
      boolean partly = tokens.find("to") < tokens.size();
      String savepoint = tokens.get(tokens.size() - 1).name();
      if (step.starts("begin", "start") || step.starts("savepoint")) {
        marks.put(step.starts("savepoint") ? savepoint : "", steps.size());
        begun = begun.or(() -> Optional.of(step));
      } else if (step.starts("rollback", "abort")) {
        steps
            .subList(
                Math.min(steps.size(), marks.getOrDefault(partly ? savepoint : "", steps.size())),
                steps.size())
            .clear();
      } else if (begun.isPresent()
          && ((step.isConcurrent() && !step.generates()) || step.starts("vacuum"))) {
        throw failed(
            step,
            "it cannot run inside the transaction that begins at " + begun.get().location(),
            "Use atomic = False in Django, disable_ddl_transaction! in Rails, or autocommit_block() in Alembic.");
      } else if (!step.starts("commit", "end", "release")) {
        steps.add(step);
      }
      if (step.starts("commit", "end", "rollback", "abort") && !partly) {
        begun = begun.filter(any -> tokens.reads(tokens.size() - 2, "and", "chain"));
        marks.clear();
        begun.ifPresent(any -> marks.put("", steps.size()));
      }
    }
    if (begun.isPresent()) {
      throw failed(begun.get(), "this transaction is never committed", "End it with COMMIT.");
    }
    return new Migration(steps);
  }

  /** The watcher hears of each statement that may have changed the schema, once it has run. */
  void run(ScratchDatabase scratch, Consumer<MigrationStep> watcher, EventListener events) {
    // Seed data can be thousands of one INSERT.
    Set<String> checked = new HashSet<>();
    for (int i = 0; i < steps.size(); i++) {
      events.progress("running the migration", i, steps.size());
      MigrationStep step = steps.get(i);
      try {
        if (step.tokens().reads(0, "create", "extension")) {
          createExtension(step.tokens().from(step.tokens().get(2).is("if") ? 5 : 2), scratch);
        } else if (!step.changesRows() || checked.add(NormalisedText.of(step.sql()).shape())) {
          step.standIns().forEach(scratch::run);
        }
        if (step.choosesDdlByRows()) {
          events.warning(
              step.location() + " has run on empty tables, so DDL that needs rows is not reviewed",
              "Pass the statements that it will run on production.");
        }
        if (!step.changesRows()) {
          checked.clear();
          watcher.accept(step);
        }
      } catch (AmazeException failure) {
        if (!(step.starts("do", "select", "call") && failure.is(ONLY_HERE))
            && !LACKING_HERE.matcher(failure.message()).matches()) {
          throw failed(step, failure.message(), hint(failure));
        }
        events.warning(
            "%s is not reviewed, because it cannot run on a snapshot: %s"
                .formatted(step.location(), failure.message()),
            "Keep changes of the schema apart from those of rows and rights.");
      }
    }
  }

  private static void createExtension(Tokens named, ScratchDatabase scratch) {
    int schema = named.find("schema");
    scratch.createExtension(
        named.get(0).name(), schema < named.size() ? named.get(schema + 1).name() : "public");
  }

  private static String hint(AmazeException failure) {
    if (failure.hint().isPresent()) {
      return failure.hint().get();
    }
    if (failure.is(SqlState.NO_PRIVILEGE)) {
      return "A migration is reviewed without a superuser's rights. Leave this statement out.";
    }
    if (failure.is("42P07", "42701", SqlState.DUPLICATE_OBJECT, SqlState.DUPLICATE_SCHEMA)) {
      return "Pass nothing but " + NOT_RUN;
    }
    if (failure.is(SqlState.SYNTAX)) {
      return "Pass SQL as the server gets it.";
    }
    return failure.is("42", SqlState.UNDEFINED_SCHEMA)
        ? "Pass, in order, " + NOT_RUN
        : "Correct the migration. It is likely to fail on production too.";
  }

  private static AmazeException failed(MigrationStep step, String why, String hint) {
    return new AmazeException(
        FAILED,
        "the migration fails at %s: %s (in %s)"
            .formatted(step.location(), why, Phrases.quoted(step.sql())),
        hint);
  }
}
