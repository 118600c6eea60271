package amaze.bench;

import static java.util.Objects.requireNonNull;

import amaze.text.Phrases;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** The first stage: asks each advisor whose advice is missing or out of date. */
final class AdviceStage {
  /** A database to ask on, and what the report must say about the calls that it has recorded. */
  private record Source(Target target, List<String> remarks) {}

  private final Flags flags;
  private final Store store;
  private final Workload workload;
  private final Databases databases;
  private final AdvisorProcess process;
  private @Nullable PreloadedDatabase preloaded;

  AdviceStage(Flags flags, Store store, Workload workload, Databases databases, WorkLock lock) {
    this.flags = flags;
    this.store = store;
    this.workload = workload;
    this.databases = databases;
    Path models =
        flags.folder().resolve("learned-" + Digest.of(store.adviceScope(), "" + flags.games));
    process =
        new AdvisorProcess(
            workload,
            lock,
            flags,
            new LabCommands(databases.original(), workload.seen(), models, flags));
  }

  /**
   * Says whether all of them answered. amaze+quarter follows amaze, and the advisors that need the
   * preload come last to share it.
   */
  boolean run() throws IOException {

    boolean complete = true;
    for (BenchmarkedAdvisor advisor :
        flags.advisorsToAsk().stream()
            .sorted(
                Comparator.comparing(BenchmarkedAdvisor::needsPreload)
                    .thenComparingInt(BenchmarkedAdvisor::place))
            .toList()) {
      complete &= ask(advisor);
    }
    databases.dropScratch();
    if (preloaded != null) {
      databases.cluster().orElseThrow().preloadAmaze(false);
    }
    return complete;
  }

  private boolean ask(BenchmarkedAdvisor advisor) throws IOException {
    List<String> due = new ArrayList<>();
    for (String budget : flags.budgets) {
      if (isDue(advisor, budget)) {
        due.add(budget);
      }
    }
    if (due.isEmpty()) {
      return true;
    }
    if (advisor.learns() && !process.train(advisor)) {
      return false;
    }
    Source source = source(advisor);
    boolean complete = true;
    for (String budget : due) {
      Optional<AdvisorProcess.Answer> answer =
          process.ask(
              source.target(),
              advisor,
              budget,
              limit(advisor, budget),
              terms(advisor, budget),
              source.remarks());
      complete &= answer.isPresent();
      if (answer.isPresent()) {
        Advice advice = answer.get().advice();
        OptionalLong run = answer.get().run();
        if (advisor.equals(BenchmarkedAdvisor.TRIALS) && run.isPresent()) {
          advice = requireNonNull(preloaded).apply(advice, run.getAsLong(), flags, store, workload);
        }
        store.put(advice);
        Log.say(
            "%s: %s in %.1f s",
            advice.label(),
            Phrases.indexes(advice.indexes().size()),
            requireNonNull(advice.effort()).seconds());
      }
    }
    return complete;
  }

  private Source source(BenchmarkedAdvisor advisor) throws IOException {
    if (advisor.needsPreload()) {
      if (preloaded == null) {
        preloaded = PreloadedDatabase.start(databases, workload.seen(), store.timingPolicy());
      }
      return new Source(preloaded.target(), preloaded.remarks());
    }
    if (advisor.equals(BenchmarkedAdvisor.RECORDED)) {
      if (!databases.areOwn()) {
        return new Source(databases.original(), List.of("pg_stat_statements was read as it was"));
      }
      boolean changes = workload.hasWrites() || workload.seen().hasWeights();
      Target target = changes ? databases.kept("recorded") : databases.original();
      return new Source(
          target, Recording.kept(target, workload.seen(), store, flags.folder()).remarks());
    }
    Target target = advisor.needsCopy() ? databases.scratch() : databases.original();
    if (advisor.analyzesAgain()) {
      try (Client client = target.connect()) {
        client.execute("ANALYZE");
      }
    }
    return new Source(target, List.of());
  }

  private Optional<Duration> limit(BenchmarkedAdvisor advisor, String budget) {
    if (advisor.equals(BenchmarkedAdvisor.QUARTER)) {
      return store
          .advice(BenchmarkedAdvisor.AMAZE.name(), budget)
          .map(Advice::effort)
          .map(full -> Duration.ofMillis(Math.round(full.seconds() * 1000 / 4)));
    }
    return advisor.measures()
        ? Optional.of(flags.measureLimit())
        : advisor.timeLimit(flags.searchLimit());
  }

  private String terms(BenchmarkedAdvisor advisor, String budget) throws IOException {
    String terms = limit(advisor, budget).map(time -> "limit " + time).orElse("");
    if (advisor.readsRecords()) {
      terms = "cap " + store.timingPolicy().cap();
    } else if (advisor.hasModel()) {
      terms = flags.model.terms() + (advisor.measures() ? " " + terms : "");
    } else if (advisor.learns() && flags.games != null) {
      terms = "games " + flags.games;
    }
    if (advisor.needsPreload()) {
      terms += " library " + SourceTree.library();
    }
    if (advisor.equals(BenchmarkedAdvisor.TRIALS)) {
      terms += " options " + flags.applyOptions;
    }
    if (advisor.seesAllValues()) {
      terms += " values " + workload.headline().key();
    }
    return flags.modelFile != null && advisor.algorithm().equals(BenchmarkedAdvisor.AMAZE.name())
        ? terms + " indicator " + Digest.ofBytes(Files.readAllBytes(flags.modelFile))
        : terms;
  }

  private boolean isDue(BenchmarkedAdvisor advisor, String budget) throws IOException {
    Advice stored = store.advice(advisor.name(), budget).orElse(null);
    Advice.AdviceCost effort = stored == null ? null : stored.effort();
    if (stored == null || effort == null) {
      return true;
    }
    // What trials have hidden can be timed only while their indexes stand.
    boolean untimed =
        stored.trial() != null
            && workload.timed().stream()
                .anyMatch(each -> store.measurement(stored, each).isEmpty());
    return untimed
        || BenchmarkedAdvisor.named(flags.redo).contains(advisor)
        || !effort.terms().equals(terms(advisor, budget))
        || (advisor.isAmaze() && !effort.build().equals(SourceTree.build()));
  }
}
