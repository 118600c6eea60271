package amaze.bench;

import static java.util.Objects.requireNonNull;

import amaze.text.Phrases;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The first stage: asks each advisor whose advice is missing or out of date. */
record AdviceStage(Flags flags, Store store, AdvisorProcess process) {
  /** Whether all of them answered. */
  boolean run() throws IOException {
    if (!flags.model.standIn) {
      return askAll();
    }
    try (StubLlmServer server = new StubLlmServer()) {
      flags.model.url(server.url());
      flags.model.model(StubLlmServer.NAME);
      return askAll();
    }
  }

  private boolean askAll() throws IOException {
    boolean complete = true;
    for (BenchmarkedAdvisor advisor : flags.advisorsToAsk()) {
      boolean records = advisor.equals(BenchmarkedAdvisor.RECORDED);
      Optional<Duration> limit = advisor.timeLimit(flags.searchLimit());
      String terms = terms(advisor, limit);
      List<String> due = new ArrayList<>();
      for (String budget : flags.budgets) {
        if (isDue(advisor, budget, terms)) {
          due.add(budget);
        }
      }
      if (advisor.learns() && !due.isEmpty() && !process.train(advisor)) {
        complete = false;
        continue;
      }
      for (String budget : due) {
        List<String> remarks =
            records
                ? Recording.prepare(process.target(), process.queries(), store, flags)
                : List.of();
        Optional<Advice> advice = process.ask(advisor, budget, limit, terms, remarks);
        complete &= advice.isPresent();
        if (advice.isPresent()) {
          store.put(advice.get());
          Log.say(
              "%s at %s: %s in %.1f s",
              advisor.name(),
              budget,
              Phrases.indexes(advice.get().indexes().size()),
              requireNonNull(advice.get().effort()).seconds());
        }
      }
    }
    return complete;
  }

  private String terms(BenchmarkedAdvisor advisor, Optional<Duration> limit) throws IOException {
    String terms = limit.map(time -> "limit " + time).orElse("");
    if (advisor.equals(BenchmarkedAdvisor.RECORDED)) {
      terms = "cap " + flags.timingPolicy().cap();
    } else if (advisor.hasModel()) {
      terms = flags.model.terms();
    } else if (advisor.learns() && flags.games != null) {
      terms = "games " + flags.games;
    }
    return flags.modelFile != null && advisor.algorithm().equals(BenchmarkedAdvisor.AMAZE.name())
        ? terms + " indicator " + Digest.ofBytes(Files.readAllBytes(flags.modelFile))
        : terms;
  }

  private boolean isDue(BenchmarkedAdvisor advisor, String budget, String terms)
      throws IOException {
    Optional<Advice.AdviceCost> stored = store.advice(advisor.name(), budget).map(Advice::effort);
    return stored.isEmpty()
        || BenchmarkedAdvisor.named(flags.redo).contains(advisor)
        || !stored.get().terms().equals(terms)
        || (advisor.isAmaze() && !stored.get().build().equals(SourceTree.build()));
  }
}
