package amaze.bench;

import amaze.spi.AmazeException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** A run of the benchmark: its stages, one after the other. */
@Command(
    name = "run",
    description =
        "Asks the advisors, builds and times their indexes, and reports. It goes on where it stopped.")
final class Run implements Callable<Integer> {
  private static final String LATEST = "latest";

  @Mixin private Flags flags = new Flags();

  @Override
  public Integer call() throws IOException {
    flags.check();
    Files.createDirectories(flags.folder());
    if (flags.deleteCluster) {
      WorkLock lock = new WorkLock(flags.work);
      try (lock) {
        OwnCluster.delete(flags.folder());
      }
      return 0;
    }
    Workload workload = Workload.of(flags);
    List<Advice> files = new ArrayList<>();
    for (String flag : flags.sets) {
      files.add(Advice.ofFile(flag));
    }
    boolean complete = true;
    if (flags.stages.contains(Flags.Stage.ADVISE) || flags.stages.contains(Flags.Stage.TIME)) {
      try (WorkLock lock = new WorkLock(flags.work)) {
        complete = connectAndWork(workload, files, lock);
      }
    }
    if (flags.stages.contains(Flags.Stage.REPORT)) {
      report(workload);
    }
    if (!complete) {
      Log.say("ERROR:  some advice is missing or could not be built, as said above");
    }
    return complete ? 0 : 1;
  }

  private boolean connectAndWork(Workload workload, List<Advice> files, WorkLock lock)
      throws IOException {
    if (flags.database != null) {
      Target target = new Target(flags.database, false);
      return work(new Databases(target, snapshot(target), Optional.empty()), workload, files, lock);
    }
    Map<String, String> settings = new LinkedHashMap<>(flags.benchmark().settings());
    settings.putAll(flags.settings);
    try (OwnCluster cluster = OwnCluster.start(flags.folder(), flags.clusterIn, settings)) {
      Target target = Loader.load(cluster, flags.benchmark(), flags.scale().doubleValue());
      return work(
          new Databases(target, snapshot(target), Optional.of(cluster)), workload, files, lock);
    }
  }

  private boolean work(Databases databases, Workload workload, List<Advice> files, WorkLock lock)
      throws IOException {
    Store store = store(databases.snapshot(), workload);
    for (Advice file : files) {
      store.put(file);
    }
    boolean complete = true;
    if (flags.stages.contains(Flags.Stage.ADVISE)) {
      complete = new AdviceStage(flags, store, workload, databases, lock).run();
    }
    if (flags.stages.contains(Flags.Stage.TIME)) {
      List<Advice> chosen =
          store.advice().stream()
              .filter(advice -> files.contains(advice) || isChosen(advice))
              .toList();
      complete &= new TimingStage(flags, store, workload, databases).run(chosen);
    }
    return complete;
  }

  private Store store(Snapshot snapshot, Workload workload) throws IOException {
    return new Store(flags.folder(), snapshot, workload.seen(), flags.timingPolicy(snapshot));
  }

  /** With no --advisors, the advice of every one that has been asked is timed. */
  private boolean isChosen(Advice advice) {
    return flags.budgets.contains(advice.budget())
        && (flags.advisors.isEmpty()
            || flags.advisorsToAsk().contains(new BenchmarkedAdvisor(advice.advisor())));
  }

  private Snapshot snapshot(Target target) throws IOException {
    Snapshot now;
    try (Client client = target.connect()) {
      now = Snapshot.of(client, target.own());
    }
    JsonLinesStore<Snapshot> stored = snapshots();
    Optional<Snapshot> before = stored.get(LATEST);
    if (!before.equals(Optional.of(now))) {
      before
          .filter(known -> !known.key().equals(now.key()))
          .ifPresent(
              any ->
                  Log.say(
                      "The data, its statistics or the settings differ from the last run's, whose results do not count here."));
      stored.put(LATEST, now);
    }
    return now;
  }

  /** The report needs no server, so it takes the database as it was last seen. */
  private JsonLinesStore<Snapshot> snapshots() throws IOException {
    return new JsonLinesStore<>(flags.folder().resolve("snapshots.jsonl"), Snapshot.class);
  }

  private void report(Workload workload) throws IOException {
    Path folder = flags.folder();
    Snapshot snapshot =
        snapshots()
            .get(LATEST)
            .orElseThrow(
                () ->
                    AmazeException.invalid(
                        "nothing is stored in " + folder,
                        "Run the stages advise and time first, with the same flags."));
    Report report =
        Report.of(
            flags.database == null ? flags.title() : snapshot.database(),
            store(snapshot, workload),
            workload,
            SourceTree.build());
    String markdown = Markdown.of(report);
    Files.writeString(folder.resolve("report.md"), markdown);
    Files.writeString(folder.resolve("report.svg"), Plot.of(report.title(), report.rows()));
    JsonLinesStore.MAPPER
        .writerWithDefaultPrettyPrinter()
        .writeValue(folder.resolve("report.json").toFile(), report);
    System.out.print(markdown);
    Log.say("Wrote report.md, report.svg and report.json in %s", folder);
  }
}
