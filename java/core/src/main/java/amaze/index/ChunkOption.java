package amaze.index;

import static java.util.stream.Collectors.joining;

import amaze.sql.Tokens;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The option with which TimescaleDB locks one chunk at a time. It says how a hypertable's index is
 * built and is no part of that index, so a chunk's own CREATE INDEX must not have it.
 */
public final class ChunkOption {
  private static final String OPTION = "timescaledb.transaction_per_chunk";

  private ChunkOption() {}

  /** To the storage clauses of a CREATE INDEX. */
  public static String addTo(String storage) {
    Tokens clauses = Tokens.of(storage);
    return rewrite(
        clauses, Stream.concat(options(clauses).stream().map(Tokens::text), Stream.of(OPTION)));
  }

  static String removeFrom(Tokens clauses) {
    Predicate<Tokens> isIt = option -> option.reads(0, "timescaledb", ".", "transaction_per_chunk");
    return options(clauses).stream().anyMatch(isIt)
        ? rewrite(clauses, options(clauses).stream().filter(isIt.negate()).map(Tokens::text))
        : clauses.text();
  }

  private static List<Tokens> options(Tokens clauses) {
    int with = clauses.find("with");
    return clauses.reads(with, "with", "(") ? clauses.inside(with + 1).split(",") : List.of();
  }

  private static String rewrite(Tokens clauses, Stream<String> options) {
    int start = clauses.find("with", "tablespace");
    int end = clauses.reads(start, "with", "(") ? clauses.after(start + 1) : start;
    String list = options.collect(joining(", "));
    return Stream.of(
            clauses.slice(0, start).text(),
            list.isEmpty() ? "" : "WITH (" + list + ")",
            clauses.from(end).text())
        .filter(clause -> !clause.isEmpty())
        .collect(joining(" "));
  }
}
