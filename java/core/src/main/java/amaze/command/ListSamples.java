package amaze.command;

import amaze.db.Session;
import amaze.spi.EventListener;
import amaze.sql.NormalisedText;
import amaze.text.Arguments;
import amaze.text.Json;
import amaze.workload.Sampler;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;

/** amaze_samples: the statements whose calls have been sampled. It shows no value. */
final class ListSamples implements Command {
  ListSamples(Arguments arguments) {
    arguments.options();
  }

  @Override
  public Result run(Session session, EventListener events) {
    if (!Sampler.isPreloaded(session)) {
      events.notice("no calls are sampled, because amaze is not preloaded", Level.HOW_TO_PRELOAD);
    }
    Sampler sampler = new Sampler(session);
    List<ObjectNode> rows = new ArrayList<>();
    for (List<Sampler.Reservoir> reservoirs :
        sampler.visibleTo(session.caller().role()).stream()
            .collect(
                Collectors.groupingBy(
                    each -> List.of(each.role(), each.queryId()),
                    LinkedHashMap::new,
                    Collectors.toList()))
            .values()) {
      sampler.text(reservoirs.get(0)).ifPresent(text -> rows.add(row(text, reservoirs)));
    }
    return Result.of("queryid query samples search_paths role_name canceled", rows);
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
