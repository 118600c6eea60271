package amaze.migration;

import static java.util.stream.Collectors.joining;

import amaze.advisor.Explanation;
import amaze.index.CreateIndex;
import amaze.sql.Quoting;
import amaze.sql.Tokens;
import amaze.text.Json;
import amaze.text.Phrases;
import amaze.text.Resources;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Turns rows of advice into reversible changes, which are the same for every tool. */
final class Changes {
  /** A name of this length leaves room for a partition's suffix. */
  static final int LONGEST_NAME = 54;

  private static final Pattern OWN_NAME = Pattern.compile("\\bamaze_[a-z0-9_]+");
  private static final String SET_TIMEOUT = "SET lock_timeout = '5s'";

  private final int longestName;
  private final Map<String, String> names = new HashMap<>();
  private final List<Change> changes = new ArrayList<>();

  private Changes(int longestName) {
    this.longestName = longestName;
  }

  static List<Change> of(List<? extends JsonNode> rows, int longestName) {
    Changes read = new Changes(longestName);
    rows.forEach(read::add);
    List<Change> all = new ArrayList<>();
    read.cleanUp(Change::up).ifPresent(all::add);
    for (Change change : read.changes) {
      String comment =
          OWN_NAME
              .matcher(change.comment().replace(Explanation.NOT_CONCURRENT, ""))
              .replaceAll(name -> read.names.getOrDefault(name.group(), name.group()));
      all.add(new Change(Phrases.line(comment, Integer.MAX_VALUE), change.up(), change.down()));
    }
    read.cleanUp(Change::down).map(Change::reversed).ifPresent(all::add);
    return all;
  }

  private void add(JsonNode row) {
    List<String> script =
        row.has("script") ? Json.texts(row.get("script")) : List.of(row.path("ddl").asText(""));
    List<Tokens> statements = statements(String.join("\n", script));
    String comment =
        row.has("cause")
            ? row.path("cause").asText() + ": " + row.path("evidence").asText()
            : row.path("reason").asText("");
    for (int next = 0; next < statements.size(); comment = "") {
      Tokens statement = statements.get(next);
      int end = endOfPartitions(statements, next);
      if (statement.reads(0, "drop", "index")) {
        changes.add(drop(comment, statement, row));
      } else if (IndexStatement.of(statement).isPresent()) {
        changes.add(create(comment, statements.subList(next, end), row));
      } else {
        changes.add(other(comment, statement));
      }
      next = end;
    }
  }

  private static List<Tokens> statements(String sql) {
    return Tokens.of(sql).split(";").stream().filter(each -> each.size() > 0).toList();
  }

  /** After an index ON ONLY a table come the same index on each partition, and its attachment. */
  private static int endOfPartitions(List<Tokens> statements, int start) {
    int end = start + 1;
    if (isOnParent(statements.get(start))) {
      IndexStatement parent = IndexStatement.of(statements.get(start)).orElseThrow();
      String stem = parent.name().substring(0, Math.min(parent.name().length(), 10));
      while (end < statements.size()
          && (statements.get(end).reads(0, "alter", "index")
              || IndexStatement.of(statements.get(end))
                  .filter(it -> it.rest().text().equals(parent.rest().text()))
                  .filter(it -> it.name().matches(Pattern.quote(stem) + "(?s).*_\\d{4,}"))
                  .isPresent())) {
        end++;
      }
    }
    return end;
  }

  private static boolean isOnParent(Tokens statement) {
    return statement.get(statement.find("on") + 1).is("only");
  }

  private Change create(String comment, List<Tokens> script, JsonNode row) {
    Tokens first = script.get(0);
    IndexStatement given = IndexStatement.of(first).orElseThrow();
    IndexStatement index = given;
    if (OWN_NAME.matcher(given.name()).matches()) {
      index = given.named(given.stableName(longestName));
      names.put(given.name(), index.name());
    }
    boolean concurrent = first.get(first.find("index") + 1).is("concurrently");
    boolean attaches = script.stream().anyMatch(each -> each.get(0).is("alter"));
    List<Step> up = new ArrayList<>();
    if (concurrent) {
      up.add(new Step.Build(index));
    } else if (attaches || (isOnParent(first) && script.size() == 1)) {
      up.addAll(briefly(index.create("", "ONLY ")));
      up.add(partitions(index, listed(script.subList(1, script.size()), given, index)));
    } else {
      up.addAll(blocking(isOnParent(first) ? index.byChunk() : index));
      comment += " This build blocks writes to each chunk or partition while it indexes that one.";
    }
    if (index.hasExpression()) {
      // The planner has no statistics of the expression before.
      up.add(new Step.Sql("ANALYZE " + index.table().text()));
    }
    return new Change(
        comment,
        row.path("is_copy").asBoolean() ? ifTableExists(index, up) : up,
        remove(index, concurrent));
  }

  private static Change drop(String comment, Tokens statement, JsonNode row) {
    List<Tokens> undo = statements(row.path(row.has("undo") ? "undo" : "definition").asText(""));
    if (undo.isEmpty()) {
      return other(comment, statement);
    }
    IndexStatement index = IndexStatement.of(undo.get(0)).orElseThrow();
    boolean concurrent = statement.get(2).is("concurrently");
    List<Step> down = new ArrayList<>();
    if (concurrent) {
      down.add(new Step.Build(index));
    } else {
      // ON ONLY would leave a hypertable's chunks without the index.
      String partitioned =
          "(SELECT relkind = 'p' FROM pg_class WHERE oid = %s)"
              .formatted(IndexStatement.lookUp(index.table().text()));
      down.add(new Step.Sql(SET_TIMEOUT));
      down.add(
          new Step.Query(
              "SELECT CASE WHEN %s THEN %s ELSE %s END"
                  .formatted(
                      partitioned,
                      Quoting.literal(index.create("", "ONLY ")),
                      Quoting.literal(index.create("", ""))),
              List.of(new Step.Sql(index.create("", "")))));
      down.add(new Step.Sql("RESET lock_timeout"));
      down.add(partitions(index, List.of()));
    }
    undo.stream().skip(1).forEach(setting -> down.add(new Step.Sql(setting.text())));
    if (index.hasExpression()) {
      down.add(new Step.Sql("ANALYZE " + index.table().text()));
    }
    return new Change(comment, remove(index, concurrent), down);
  }

  /** Maintenance and settings concern one server, and nothing takes them back. */
  private static Change other(String comment, Tokens statement) {
    List<Step> up = List.of(new Step.Sql(statement.text()));
    if (statement.reads(0, "create", "statistics", "if", "not", "exists")) {
      String name = statement.slice(5, statement.afterName(5)).text();
      return new Change(comment, up, List.of(new Step.Sql("DROP STATISTICS IF EXISTS " + name)));
    }
    return statement.get(0).is("analyze")
        ? new Change(comment, up, List.of())
        : new Change(comment + " Run by hand: " + statement.text() + ";", List.of(), List.of());
  }

  private static List<Step> remove(IndexStatement index, boolean concurrent) {
    return concurrent
        ? List.of(new Step.Drop(index))
        : briefly("DROP INDEX IF EXISTS " + index.qualifiedName());
  }

  private static List<Step> blocking(IndexStatement index) {
    List<Step> steps = new ArrayList<>(briefly(index.create("", "")));
    steps.add(1, Step.ifInvalid(index, "DROP INDEX " + index.qualifiedName()));
    return steps;
  }

  /** While a statement waits for a strong lock, the application waits behind it. */
  private static List<Step> briefly(String sql) {
    return Stream.of(SET_TIMEOUT, sql, "RESET lock_timeout").<Step>map(Step.Sql::new).toList();
  }

  /** Each database has its own partitions, so they are found when the migration runs. */
  private static Step partitions(IndexStatement index, List<Step> today) {
    boolean fits = IndexStatement.isSimple(index.name()) && index.name().length() <= LONGEST_NAME;
    String query =
        Resources.sql(Changes.class, "partitions.sql")
            .formatted(
                IndexStatement.lookUp(index.table().text()),
                index.lookUp(),
                Quoting.literal(index.name()),
                Quoting.literal((fits ? index.name() : index.stableName(LONGEST_NAME)) + "_"),
                index.verb(),
                Quoting.literal(index.rest().text()),
                Quoting.literal(SET_TIMEOUT));
    // A partition that has come since the list was made is new, and so quick to index.
    Step others =
        Step.block(
            "DECLARE statement text; BEGIN FOREACH statement IN ARRAY ARRAY(%s) LOOP EXECUTE regexp_replace(statement, '(?<=^DROP INDEX|^CREATE INDEX|^CREATE UNIQUE INDEX) CONCURRENTLY', ''); END LOOP; END"
                .formatted(Tokens.of(query).text()));
    return new Step.Query(query, Stream.concat(today.stream(), Stream.of(others)).toList());
  }

  private static List<Step> listed(
      List<Tokens> script, IndexStatement given, IndexStatement index) {
    String oldName = CreateIndex.quotedName(given.name());
    List<Step> steps = new ArrayList<>();
    for (Tokens statement : script) {
      Optional<IndexStatement> member = IndexStatement.of(statement);
      if (member.isEmpty()) {
        steps.addAll(
            briefly(
                statement.text(it -> it.text().equals(oldName) ? index.quotedName() : it.text())));
      } else if (isOnParent(statement)) {
        steps.addAll(briefly(member.get().create("", "ONLY ")));
      } else {
        steps.add(new Step.Build(member.get()));
      }
    }
    return steps;
  }

  /** A developer's database lacks production's tenants and partitions. */
  private static List<Step> ifTableExists(IndexStatement index, List<Step> steps) {
    String exists = " WHERE " + IndexStatement.lookUp(index.table().text()) + " IS NOT NULL";
    return steps.stream()
        .map(
            step ->
                step.isQuery()
                    ? step
                    : new Step.Query(
                        "SELECT " + Quoting.literal(step.sql()) + exists, List.of(step)))
        .toList();
  }

  private Optional<Change> cleanUp(Function<Change, List<Step>> direction) {
    String built =
        changes.stream()
            .flatMap(change -> direction.apply(change).stream())
            // The query for partitions, which lists several steps, cleans up by itself.
            .filter(step -> step.listed().count() == 1)
            .flatMap(Step::listed)
            .flatMap(step -> step instanceof Step.Build it ? Stream.of(it) : Stream.empty())
            .map(build -> build.index().lookUp())
            .collect(joining(",\n    "));
    String query =
        "SELECT 'DROP INDEX CONCURRENTLY ' || indexrelid::regclass FROM pg_index\n"
            + "WHERE NOT indisvalid AND indexrelid IN (\n    %s)".formatted(built);
    return built.isEmpty()
        ? Optional.empty()
        : Optional.of(
            new Change(
                "A build that has failed leaves an invalid index, which must go before the next try.",
                List.of(new Step.Query(query, List.of())),
                List.of()));
  }
}
