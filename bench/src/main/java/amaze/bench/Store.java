package amaze.bench;

import static java.util.Objects.requireNonNullElse;

import amaze.text.Json;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** What is known about one database in one state. Every key holds all that its value rests on. */
final class Store {
  /** One plan, timed twice with other work in between. */
  record Repeat(String scope, double first, double second) {}

  private final Snapshot snapshot;
  private final TimingPolicy timingPolicy;
  private final String adviceScope;
  private final String timingScope;
  private final JsonLinesStore<Advice> advice;
  private final JsonLinesStore<Timed> plans;
  private final JsonLinesStore<Repeat> repeats;
  private final JsonLinesStore<Measurement> measurements;

  Store(Path folder, Snapshot snapshot, Queries seen, TimingPolicy timingPolicy)
      throws IOException {
    this.snapshot = snapshot;
    this.timingPolicy = timingPolicy;
    adviceScope = Digest.of(snapshot.key(), seen.key());
    timingScope =
        Digest.of(snapshot.key(), timingPolicy.cap(), timingPolicy.runs(), timingPolicy.cpu());
    advice = new JsonLinesStore<>(folder.resolve("advice.jsonl"), Advice.class);
    plans = new JsonLinesStore<>(folder.resolve("plans.jsonl"), Timed.class);
    repeats = new JsonLinesStore<>(folder.resolve("repeats.jsonl"), Repeat.class);
    measurements = new JsonLinesStore<>(folder.resolve("sets.jsonl"), Measurement.class);
  }

  Snapshot snapshot() {
    return snapshot;
  }

  TimingPolicy timingPolicy() {
    return timingPolicy;
  }

  String adviceScope() {
    return adviceScope;
  }

  Optional<Advice> advice(String advisor, String budget) {
    return advice.get(Digest.of(adviceScope, advisor, budget));
  }

  List<Advice> advice() {
    return advice.values().stream()
        .filter(each -> advice(each.advisor(), each.budget()).equals(Optional.of(each)))
        .distinct()
        .toList();
  }

  void put(Advice given) throws IOException {
    advice.put(Digest.of(adviceScope, given.advisor(), given.budget()), given);
  }

  String planKey(String query, String shape) {
    return Digest.of(timingScope, query, shape);
  }

  JsonLinesStore<Timed> plans() {
    return plans;
  }

  void putRepeat(String planKey, double first, double second) throws IOException {
    repeats.put(planKey, new Repeat(timingScope, first, second));
  }

  List<Repeat> repeats() {
    return repeats.values().stream().filter(each -> each.scope().equals(timingScope)).toList();
  }

  Optional<Measurement> measurement(Advice given, Queries queries) {
    return measurements.get(key(given, queries));
  }

  void put(Advice given, Queries queries, Measurement measurement) throws IOException {
    measurements.put(key(given, queries), measurement);
  }

  private String key(Advice given, Queries queries) {
    return Digest.of(
        timingScope,
        queries.key(),
        requireNonNullElse(given.trial(), ""),
        Json.array(given.set().stream().map(IndexDefinition::sql).sorted().toList()));
  }
}
