package amaze.bench;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import amaze.spi.AmazeException;
import amaze.sql.Quoting;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The second stage: builds and times each set that has no measurement. */
record TimingStage(Flags flags, Store store, Workload workload, Databases databases) {
  /** Whether every set could be built. */
  boolean run(List<Advice> advice) throws IOException {
    Map<Set<IndexDefinition>, List<Advice>> due = new LinkedHashMap<>();
    for (Advice each : Stream.concat(Stream.of(Advice.NONE), advice.stream()).toList()) {
      if (new BenchmarkedAdvisor(each.advisor()).isTimedAsSet() && !missing(each).isEmpty()) {
        due.computeIfAbsent(each.set(), any -> new ArrayList<>()).add(each);
      }
    }
    if (due.isEmpty()) {
      return true;
    }
    boolean complete = true;
    try (Client client = databases.kept("timing").connect()) {
      client.execute("SET maintenance_work_mem = " + Quoting.literal(flags.buildMemory));
      Builder builder =
          databases.areOwn()
              ? new KeepingBuilder(
                  client, workload.hasWrites(), store.snapshot().tableBytes(), due.keySet())
              : new RollbackBuilder(client);
      int number = 0;
      for (List<IndexDefinition> set : Builder.order(due.keySet())) {
        List<Advice> alike = requireNonNull(due.get(Set.copyOf(set)));
        Log.say(
            "Timing set %d of %d: %s",
            ++number, due.size(), alike.stream().map(Advice::label).collect(joining(", ")));
        complete &= measure(client, builder, set, alike.get(0));
      }
      client.execute("ROLLBACK");
    }
    return complete;
  }

  private List<Queries> missing(Advice advice) {
    return workload.timed().stream()
        .filter(
            queries ->
                store.measurement(advice, queries).filter(it -> it.failure() == null).isEmpty())
        .toList();
  }

  private boolean measure(Client client, Builder builder, List<IndexDefinition> set, Advice advice)
      throws IOException {
    Map<String, Measurement.Built> built;
    try {
      built = builder.build(set);
    } catch (AmazeException failure) {
      String reason = Client.reason(failure);
      Log.say("It cannot be built: %s", reason);
      store.put(advice, workload.headline(), new Measurement(Map.of(), Map.of(), reason));
      return false;
    }
    new SetTimer(store, client, databases.areOwn()).measure(advice, built, missing(advice));
    return true;
  }
}
