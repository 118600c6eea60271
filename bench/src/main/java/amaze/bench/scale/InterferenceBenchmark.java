package amaze.bench.scale;

import amaze.bench.Client;
import amaze.bench.MarkdownTable;
import amaze.bench.OwnCluster;
import amaze.bench.Target;
import amaze.spi.AmazeException;
import amaze.spi.SqlState;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * pgbench alone, beside amaze, and beside as many busy sessions as amaze holds. They take turns.
 */
record InterferenceBenchmark(OwnCluster cluster, Target target, Path folder, int seconds) {
  private static final int TURNS = 3;
  private static final int SESSIONS = 2;
  private static final Pattern RATE = Pattern.compile("tps = ([\\d.]+)");

  String table() throws IOException {
    cluster.enter("pgbench", "-i", "-q", "-s", "5", "postgres");
    double alone = 0;
    double advised = 0;
    double busy = 0;
    for (int turn = 0; turn < TURNS; turn++) {
      alone += rate().join() / TURNS;
      advised += besideAmaze() / TURNS;
      busy += besideBusySessions() / TURNS;
    }
    return MarkdownTable.of(
        List.of(
            List.of("pgbench with four clients", "Transactions a second", "Lost %"),
            row("alone", alone, alone),
            row("beside one run of amaze after another", advised, alone),
            row("beside " + SESSIONS + " busy sessions", busy, alone)));
  }

  private double besideAmaze() throws IOException {
    CompletableFuture<Double> rate = rate();
    while (!rate.isDone()) {
      Process advice = ResourceUsage.command(target, folder, ResourceUsage.RECOMMEND).start();
      CompletableFuture.anyOf(rate, advice.onExit()).join();
      if (!advice.isAlive() && advice.exitValue() != 0) {
        throw new AmazeException(
            SqlState.INTERNAL, "amaze failed beside pgbench", "See advisor.err in " + folder + ".");
      }
      advice.destroy();
      advice.onExit().join();
    }
    return rate.join();
  }

  private double besideBusySessions() {
    String loop =
        "DO $$ BEGIN WHILE clock_timestamp() < now() + interval '"
            + seconds
            + " s' LOOP PERFORM sum(amount) FROM t0; END LOOP; END $$";
    List<CompletableFuture<Boolean>> sessions =
        Stream.generate(
                () ->
                    inBackground(
                        () -> {
                          try (Client client = target.connect()) {
                            client.execute(loop);
                            return true;
                          }
                        }))
            .limit(SESSIONS)
            .toList();
    double rate = rate().join();
    sessions.forEach(CompletableFuture::join);
    return rate;
  }

  private CompletableFuture<Double> rate() {
    return inBackground(
        () ->
            RATE.matcher(
                    cluster.enter(
                        "pgbench", "-n", "-c", "4", "-T", Integer.toString(seconds), "postgres"))
                .results()
                .map(found -> Double.parseDouble(found.group(1)))
                .findFirst()
                .orElseThrow());
  }

  private static <T> CompletableFuture<T> inBackground(Supplier<T> work) {
    return CompletableFuture.supplyAsync(work, task -> new Thread(task).start());
  }

  private static List<String> row(String name, double rate, double alone) {
    return List.of(
        name, Long.toString(Math.round(rate)), Long.toString(Math.round(100 * (1 - rate / alone))));
  }
}
