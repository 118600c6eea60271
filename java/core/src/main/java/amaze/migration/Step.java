package amaze.migration;

import amaze.sql.Quoting;
import java.util.List;
import java.util.stream.Stream;

/** One statement of a migration. Each can run again after any step has failed. */
sealed interface Step {
  String sql();

  /** Whether its SQL is a query, whose rows are the statements to run. */
  default boolean isQuery() {
    return false;
  }

  /** Its statements for the database that was advised, for a tool that can run no query. */
  default Stream<Step> listed() {
    return Stream.of(this);
  }

  /** A PL/pgSQL block that runs a statement if a build of this index has failed. */
  static Step ifInvalid(IndexStatement index, String statement) {
    return block(
        "BEGIN IF EXISTS (SELECT FROM pg_index WHERE NOT indisvalid AND indexrelid = %s) THEN %s; END IF; END"
            .formatted(index.lookUp(), statement));
  }

  static Step block(String body) {
    return new Sql("DO " + (body.contains("$") ? Quoting.literal(body) : "$$" + body + "$$"));
  }

  /** A statement that the tool has no words for. */
  record Sql(String sql) implements Step {}

  /** A concurrent build. */
  record Build(IndexStatement index) implements Step {
    @Override
    public String sql() {
      return index.create("CONCURRENTLY ", "");
    }
  }

  /** A concurrent drop. */
  record Drop(IndexStatement index) implements Step {
    @Override
    public String sql() {
      return "DROP INDEX CONCURRENTLY IF EXISTS " + index.qualifiedName();
    }
  }

  /** Statements that depend on what the database holds when the migration runs. */
  record Query(String sql, List<Step> today) implements Step {
    @Override
    public boolean isQuery() {
      return true;
    }

    @Override
    public Stream<Step> listed() {
      return today.stream();
    }
  }
}
