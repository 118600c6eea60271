package amaze.db;

import amaze.sql.Token;
import amaze.sql.Tokens;
import amaze.text.Json;
import java.util.Optional;
import java.util.Set;

/**
 * Says that a scratch database's statistics and calls hold stand-ins for production's values.
 *
 * @param constants the literals that mean there what they mean on production
 */
public record StandInValues(Set<String> constants) {
  public static Optional<StandInValues> of(Session session) {
    return session
        .snapshot()
        .filter(snapshot -> !snapshot.path("values").asBoolean())
        .map(snapshot -> new StandInValues(Set.copyOf(Json.texts(snapshot.path("constants")))));
  }

  /** Whether it has no other literal. One of nothing but wildcards and spaces is no value. */
  public boolean areAbsentFrom(String sql) {
    return Tokens.of(sql).list().stream()
        .filter(token -> token.isLiteral() || token.kind() == Token.Kind.UNCLOSED)
        .allMatch(token -> constants.contains(token.value()) || token.value().matches("[%_ ]*"));
  }
}
