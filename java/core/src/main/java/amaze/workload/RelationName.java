package amaze.workload;

import static java.nio.charset.StandardCharsets.UTF_8;

import amaze.sql.RelationPlaces;
import amaze.sql.Tokens;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CodingErrorAction;
import java.util.List;
import java.util.Optional;

/**
 * A table or view as a statement names it. The lexer alone finds these, because the server cannot
 * parse the statement until its schema is known.
 *
 * @param schema the one that is written before it
 * @param inserted whether the statement inserts into it, which scans nothing
 */
record RelationName(Optional<String> schema, String name, boolean inserted) {
  /** In bytes. */
  private static final int LONGEST_NAME = 63;

  /** Each once, in the order of the text. */
  static List<RelationName> allIn(Tokens query) {
    return RelationPlaces.in(query).stream().map(start -> at(query, start)).distinct().toList();
  }

  /** The same name in another schema, or in none. */
  RelationName in(Optional<String> other) {
    return new RelationName(other, name, inserted);
  }

  private static RelationName at(Tokens query, int start) {
    int last = query.afterName(start) - 1;
    return new RelationName(
        last > start ? Optional.of(query.get(last - 2).name()) : Optional.empty(),
        truncated(query.get(last).name()),
        query.reads(start - 2, "insert", "into"));
  }

  /** As the server cuts a name that is too long. */
  private static String truncated(String name) {
    CharBuffer characters = CharBuffer.wrap(name);
    UTF_8
        .newEncoder()
        .onMalformedInput(CodingErrorAction.REPLACE)
        .encode(characters, ByteBuffer.allocate(LONGEST_NAME), true);
    return name.substring(0, characters.position());
  }
}
