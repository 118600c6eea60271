package amaze.command;

import amaze.db.Session;
import amaze.spi.EventListener;
import amaze.sql.NormalisedText;
import amaze.text.Arguments;
import amaze.text.Json;
import amaze.workload.Sampler;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * amaze_samples: the statements whose calls have been sampled, here or on a replica. It shows no
 * value.
 */
final class ListSamples implements Command {
  private record Sampled(NormalisedText text, List<Sampler.Reservoir> reservoirs) {
    Sampled with(Sampled other) {
      return new Sampled(
          text, Stream.concat(reservoirs.stream(), other.reservoirs.stream()).toList());
    }
  }

  ListSamples(Arguments arguments) {
    arguments.options();
  }

  @Override
  public Result run(Session session, EventListener events) {
    if (!Sampler.isPreloaded(session)) {
      events.notice("no calls are sampled, because amaze is not preloaded", Level.HOW_TO_PRELOAD);
    }
    Map<List<Object>, Sampled> statements = new LinkedHashMap<>();
    session
        .replicas()
        .readWithPrimary(ListSamples::read)
        .forEach(its -> its.forEach((key, each) -> statements.merge(key, each, Sampled::with)));
    return Result.of(
        "queryid query samples search_paths role_name canceled",
        statements.values().stream().map(each -> row(each.text(), each.reservoirs())).toList());
  }

  /** By role and query identifier. */
  private static Map<List<Object>, Sampled> read(Session server) {
    Sampler sampler = new Sampler(server);
    Map<List<Object>, Sampled> statements = new LinkedHashMap<>();
    sampler.visibleTo(server.caller().role()).stream()
        .collect(
            Collectors.groupingBy(
                each -> List.<Object>of(each.role(), each.queryId()),
                LinkedHashMap::new,
                Collectors.toList()))
        .forEach(
            (key, reservoirs) ->
                sampler
                    .text(reservoirs.get(0))
                    .ifPresent(text -> statements.put(key, new Sampled(text, reservoirs))));
    return statements;
  }

  private static ObjectNode row(NormalisedText text, List<Sampler.Reservoir> reservoirs) {
    return Json.object()
        .put("queryid", reservoirs.get(0).queryId())
        .put("query", text.text())
        .put(
            "samples",
            reservoirs.stream().mapToLong(each -> each.json().path("samples").asLong()).sum())
        .put("role_name", reservoirs.get(0).role())
        .put(
            "canceled",
            reservoirs.stream().mapToLong(each -> each.json().at("/canceled/calls").asLong()).sum())
        .set(
            "search_paths",
            Json.array(
                reservoirs.stream()
                    .flatMap(each -> each.searchPaths().stream())
                    .distinct()
                    .sorted()
                    .toList()));
  }
}
