package amaze.workload;

import static java.util.Objects.requireNonNull;

import amaze.db.Session;
import amaze.db.replica.Replica;
import amaze.sql.NormalisedText;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Finds the sampled calls of each statement, here and on the replicas, as far as the caller may see
 * that statement.
 */
final class SampledCalls {
  /** A statement has a reservoir for each length of its lists. This many of them are read. */
  private static final int MOST_LENGTHS = 20;

  private final Sampler sampler;
  private final Map<List<Object>, Sampler.Reservoir> own = new HashMap<>();
  private final Map<List<String>, List<Sampler.Reservoir>> otherLengths = new HashMap<>();

  private final Map<Replica, SampledCalls> ofReplicas = new LinkedHashMap<>();

  SampledCalls(Session session, List<Statement> statements) {
    sampler = new Sampler(session);
    if (statements.stream().anyMatch(statement -> statement.queryId().isPresent())) {
      for (Replica replica : session.replicas().all()) {
        replica
            .read(its -> new SampledCalls(its, statements))
            .ifPresent(calls -> ofReplicas.put(replica, calls));
      }
    }
    Set<List<Object>> keys = statements.stream().map(SampledCalls::key).collect(Collectors.toSet());
    Map<List<Object>, Sampler.Reservoir> others = new LinkedHashMap<>();
    for (Sampler.Reservoir reservoir : sampler.visibleTo(session.caller().role())) {
      List<Object> key = List.of(reservoir.role(), Optional.of(reservoir.queryId()));
      (keys.contains(key) ? own : others).putIfAbsent(key, reservoir);
    }
    if (statements.stream().anyMatch(statement -> statement.queryId().isPresent())) {
      for (Sampler.Reservoir other : others.values()) {
        sampler
            .text(other)
            .ifPresent(
                text ->
                    otherLengths
                        .computeIfAbsent(
                            List.of(other.role(), text.shape()), any -> new ArrayList<>())
                        .add(other));
      }
    }
  }

  boolean knows(Statement statement) {
    return own.containsKey(key(statement))
        || ofReplicas.values().stream().anyMatch(calls -> calls.knows(statement));
  }

  /** Those under which its own entry was called. */
  List<String> searchPaths(Statement statement) {
    return knows(statement) ? requireNonNull(own.get(key(statement))).searchPaths() : List.of();
  }

  /** With those of the entries that {@link ListLengths} has merged into it. */
  List<Call> of(Statement statement) {
    Optional<Sampler.Reservoir> reservoir = Optional.ofNullable(own.get(key(statement)));
    List<Call> calls = new ArrayList<>(reservoir.map(sampler::calls).orElse(List.of()));
    if (!otherLengths.isEmpty() && statement.queryId().isPresent()) {
      String shape =
          reservoir
              .flatMap(sampler::text)
              .orElseGet(() -> NormalisedText.of(statement.text()))
              .shape();
      otherLengths.getOrDefault(List.of(statement.role(), shape), List.of()).stream()
          .filter(
              other ->
                  reservoir
                      .map(its -> !Collections.disjoint(its.searchPaths(), other.searchPaths()))
                      .orElse(true))
          .limit(MOST_LENGTHS)
          .forEach(other -> calls.addAll(sampler.calls(other)));
    }
    ofReplicas.forEach(
        (replica, its) -> replica.read(any -> its.of(statement)).ifPresent(calls::addAll));
    return calls;
  }

  private static List<Object> key(Statement statement) {
    return List.of(statement.role(), statement.queryId());
  }
}
