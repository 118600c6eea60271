package amaze.lab.trap;

import amaze.bench.Digest;
import amaze.bench.JsonLinesStore;
import amaze.lab.AdvisorSession;
import amaze.text.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** What the advisors have advised, kept in a file so that none is asked the same twice. */
final class AdviceCache {
  /** The definitions of one piece of advice. */
  record Answer(List<String> indexes) {}

  private final JsonLinesStore<Answer> store;
  private final AdvisorRegistry registry;

  AdviceCache(Path file, AdvisorRegistry registry) throws IOException {
    this.registry = registry;
    store = new JsonLinesStore<>(file, Answer.class);
  }

  AdvisorRegistry registry() {
    return registry;
  }

  List<String> of(AdvisorSession session, TestConditions conditions, List<String> statements) {
    String key =
        registry.key(conditions.advisor())
            + " "
            + Digest.of(conditions.budgetPercent(), Json.array(statements));
    Optional<Answer> known;
    synchronized (store) {
      known = store.get(key);
    }
    if (known.isPresent()) {
      return known.get().indexes();
    }
    List<String> indexes =
        registry.advise(session, conditions.advisor(), statements, conditions.budgetPercent());
    synchronized (store) {
      try {
        store.put(key, new Answer(indexes));
      } catch (IOException failure) {
        throw new UncheckedIOException(failure);
      }
    }
    return indexes;
  }
}
