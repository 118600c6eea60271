package amaze.db;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Supplier;

/**
 * What a session has learnt from rows and from the server's own state: sizes, counts and shares. A
 * snapshot keeps these answers, and gives them in a scratch database, which has no rows.
 */
public final class Samples {
  private final Optional<JsonNode> kept;
  private final Map<String, JsonNode> answers = new ConcurrentSkipListMap<>();

  Samples(Optional<JsonNode> snapshot) {
    kept = snapshot.map(loaded -> loaded.path("samples"));
  }

  /**
   * From the snapshot if there is one, and else from the sample.
   *
   * @param question words and SQL that are the same in a scratch database. Any value in it is a
   *     literal
   * @param sample its answer must hold no value of a table
   */
  public Optional<JsonNode> answer(String question, Supplier<Optional<JsonNode>> sample) {
    if (kept.isPresent()) {
      return Optional.ofNullable(kept.get().get(question));
    }
    Optional<JsonNode> answer = sample.get();
    answer.ifPresent(found -> answers.put(question, found));
    return answer;
  }

  /** By question. */
  public Map<String, JsonNode> answers() {
    return Collections.unmodifiableMap(answers);
  }
}
