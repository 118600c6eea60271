package amaze.bench;

import amaze.spi.AmazeException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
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
    List<Queries> folders = folders();
    List<Advice> files = new ArrayList<>();
    for (String flag : flags.sets) {
      files.add(Advice.ofFile(flag));
    }
    boolean complete = true;
    if (flags.stages.contains(Flags.Stage.ADVISE) || flags.stages.contains(Flags.Stage.TIME)) {
      try (WorkLock lock = new WorkLock(flags.work)) {
        complete = connectAndWork(folders, files, lock);
      }
    }
    if (flags.stages.contains(Flags.Stage.REPORT)) {
      report(folders);
    }
    if (!complete) {
      Log.say("ERROR:  some advice is missing or could not be built, as said above");
    }
    return complete ? 0 : 1;
  }

  /** Those that the advisors see come first. */
  private List<Queries> folders() throws IOException {
    Path seen = flags.queries;
    if (seen == null) {
      seen = flags.folder().resolve("queries");
      Tpch.writeQueries(seen);
    }
    return flags.unseen == null
        ? List.of(Queries.read(seen))
        : List.of(Queries.read(seen), Queries.read(flags.unseen));
  }

  private boolean connectAndWork(List<Queries> folders, List<Advice> files, WorkLock lock)
      throws IOException {
    if (flags.database != null) {
      return work(new Target(flags.database, false), folders, files, lock);
    }
    try (OwnCluster cluster = OwnCluster.start(flags.folder(), flags.clusterIn, flags.settings)) {
      return work(
          Loader.load(cluster, flags.benchmark(), flags.scale().doubleValue()),
          folders,
          files,
          lock);
    }
  }

  private boolean work(Target target, List<Queries> folders, List<Advice> files, WorkLock lock)
      throws IOException {
    Store store = new Store(flags.folder(), snapshot(target), folders.get(0), flags.timingPolicy());
    for (Advice file : files) {
      store.put(file);
    }
    boolean complete = true;
    if (flags.stages.contains(Flags.Stage.ADVISE)) {
      complete =
          new AdviceStage(
                  flags,
                  store,
                  new AdvisorProcess(
                      target,
                      folders.get(0),
                      flags.folder(),
                      lock,
                      flags,
                      new LabCommands(
                          target,
                          folders.get(0),
                          flags
                              .folder()
                              .resolve(
                                  "learned-" + Digest.of(store.adviceScope(), "" + flags.games)),
                          flags)))
              .run();
    }
    if (flags.stages.contains(Flags.Stage.TIME)) {
      List<Advice> chosen =
          store.advice().stream()
              .filter(advice -> files.contains(advice) || isChosen(advice))
              .toList();
      complete &= Timing.run(target, store, folders, chosen, flags);
    }
    return complete;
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

  private void report(List<Queries> folders) throws IOException {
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
            new Store(folder, snapshot, folders.get(0), flags.timingPolicy()),
            folders,
            flags.timingPolicy(),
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
