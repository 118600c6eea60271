package amaze.bench.writes;

import static amaze.bench.writes.WriteCase.INDEXED;
import static amaze.bench.writes.WriteCase.PLAIN;

import amaze.bench.Client;
import amaze.bench.CpuClock;
import amaze.bench.Loader;
import amaze.bench.Log;
import amaze.bench.OwnCluster;
import amaze.bench.Target;
import amaze.cli.connect.JdbcHost;
import amaze.db.Session;
import amaze.index.CreateIndex;
import amaze.index.Index;
import amaze.pipeline.Pipeline;
import amaze.pipeline.WorkloadSource;
import amaze.spi.AmazeException;
import amaze.spi.Deadline;
import amaze.sql.Quoting;
import amaze.text.Arguments;
import amaze.whatif.WhatIf;
import amaze.whatif.writes.WriteOperation;
import amaze.whatif.writes.WriteWork;
import amaze.workload.DatabaseContext;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;

/**
 * Runs cases on a cluster of its own. The two tables take turns within one session, so that a
 * change in the machine's speed hits both. Each case starts with a checkpoint. amaze then reads
 * pg_stat_statements, and is asked about the same indexes on the table that lacks them.
 */
final class CaseRunner {
  /** pgbench's latencies need an idle machine. A backend's CPU time is less sensitive to load. */
  enum Clock {
    PGBENCH,
    CPU
  }

  private static final String DATABASE = "writes";
  private static final List<String> TABLES = List.of(PLAIN, INDEXED);
  private static final int TURNS = 50;
  private static final Pattern LATENCY = Pattern.compile(" - latency average = ([0-9.]+) ms");

  /** By then a backend that has answered is waiting, and Linux has counted its time. */
  private static final Duration UNTIL_COUNTED = Duration.ofNanos(300_000);

  private final OwnCluster cluster;
  private final Target target;
  private final Clock clock;

  private CaseRunner(OwnCluster cluster, Clock clock) throws IOException {
    this.cluster = cluster;
    this.clock = clock;
    this.target =
        Loader.load(
            cluster,
            DATABASE,
            client -> client.execute("CREATE EXTENSION pg_prewarm; CREATE EXTENSION pg_trgm"));
  }

  static List<Observation> run(List<WriteCase> cases, Clock clock, Path work) throws IOException {
    List<Observation> observations = new ArrayList<>();
    try {
      for (String buffers : cases.stream().map(WriteCase::sharedBuffers).distinct().toList()) {
        try (OwnCluster cluster = start(work, buffers)) {
          CaseRunner runner = new CaseRunner(cluster, clock);
          for (WriteCase each : cases) {
            if (each.sharedBuffers().equals(buffers)) {
              Log.say("%s", each.name());
              observations.add(runner.observe(each));
            }
          }
        }
      }
    } finally {
      OwnCluster.delete(work);
    }
    return observations;
  }

  /**
   * No checkpoint comes by itself, and WAL segments are reused as on a server that has long run.
   */
  private static OwnCluster start(Path work, String buffers) throws IOException {
    return OwnCluster.start(
        Files.createDirectories(work),
        Path.of("/var/tmp"),
        Map.of(
            "shared_buffers", buffers,
            "wal_level", "replica",
            "checkpoint_timeout", "1h",
            "min_wal_size", "1GB",
            "max_wal_size", "16GB",
            "pg_stat_statements.track", "top"));
  }

  private Observation observe(WriteCase given) {
    double[] nanoseconds;
    double addedWal;
    try (Client client = target.connect()) {
      client.execute("ALTER SYSTEM SET wal_compression = " + given.walCompression());
      client.execute("SELECT pg_reload_conf()");
      given.load(client);
      client.execute("CHECKPOINT");
      client.execute("SELECT pg_stat_statements_reset()");
      nanoseconds = clock == Clock.CPU ? cpuTimes(given, client) : latencies(given);
      addedWal = walPerCall(client, INDEXED) - walPerCall(client, PLAIN);
    }
    WriteWork work = JdbcHost.inSession(target::open, session -> expected(given, session));
    return new Observation(
        given.name(),
        nanoseconds[0] / given.batch(),
        (nanoseconds[1] - nanoseconds[0]) / given.batch(),
        addedWal / given.batch(),
        work);
  }

  /** Of one call on each table. */
  private static double[] cpuTimes(WriteCase given, Client client) {
    if (!CpuClock.isUsable(client)) {
      throw AmazeException.invalid(
          "the CPU time of a backend cannot be read", "Run this on Linux, with /proc mounted.");
    }
    CpuClock cpu = CpuClock.of(client);
    client.execute("SET plan_cache_mode = force_generic_plan; SET pg_stat_statements.track = top");
    TABLES.forEach(table -> client.execute("PREPARE " + table + " AS " + given.statement(table)));
    int calls = Math.max(1, given.calls() / TURNS);
    double[] times = new double[2];
    for (int turn = 0; turn < 2 * TURNS; turn++) {
      // Each goes first in every other pair.
      int side = (turn + 1) / 2 % 2;
      String table = TABLES.get(side);
      LockSupport.parkNanos(UNTIL_COUNTED.toNanos());
      long before = cpu.getAsLong();
      for (int call = 0; call < calls; call++) {
        client.execute(given.isSelect() ? given.statement(table) : "EXECUTE " + table);
      }
      LockSupport.parkNanos(UNTIL_COUNTED.toNanos());
      times[side] += (double) (cpu.getAsLong() - before) / (calls * TURNS);
    }
    return times;
  }

  /** pgbench picks one of the two scripts at random for each transaction. */
  private double[] latencies(WriteCase given) {
    String report =
        cluster.enter(
            "bash",
            "-c",
            "pgbench --no-vacuum --protocol=prepared --transactions=\"$1\" --file=<(echo \"$2\") --file=<(echo \"$3\") \"$4\"",
            "pgbench",
            Integer.toString(2 * given.calls()),
            given.statement(PLAIN),
            given.statement(INDEXED),
            DATABASE);
    return LATENCY
        .matcher(report)
        .results()
        .mapToDouble(found -> 1e6 * Double.parseDouble(found.group(1)))
        .toArray();
  }

  private static double walPerCall(Client client, String table) {
    return Double.parseDouble(client.column(total("sum(wal_bytes) / sum(calls)", table)).get(0));
  }

  private static String total(String figure, String table) {
    return "SELECT %s AS total FROM public.pg_stat_statements WHERE query ~ %s"
        .formatted(figure, Quoting.literal("(INTO|UPDATE|FROM) " + table + " "));
  }

  private static WriteWork expected(WriteCase given, Session session) {
    if (given.isSelect()) {
      return new WriteWork().add(WriteOperation.PLANNED_INDEX, given.indexes(PLAIN).size());
    }
    double rows = session.database().row(total("sum(rows)", PLAIN)).number("total");
    WorkloadSource source = new WorkloadSource(Arguments.NONE);
    DatabaseContext server = source.connect(session);
    WhatIf whatIf =
        new Pipeline(server, Deadline.NEVER, Log.WARNINGS)
            .plan(source.read(session, Log.WARNINGS))
            .whatIf();
    List<Index> indexes =
        given.indexes(PLAIN).stream()
            .map(ddl -> CreateIndex.parse(ddl, server.catalog()::named).index())
            .toList();
    indexes.forEach(whatIf::takeFromCaller);
    return new WriteWork()
        .add(whatIf.maintenance().work(indexes.get(0).table(), indexes), 1 / rows);
  }
}
