package amaze.cli;

import static org.assertj.core.api.Assertions.assertThat;

import amaze.spi.Deadline;
import amaze.text.Phrases;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;

/**
 * Seeded faults at drawn moments of recommend, apply, a trial and tune, while pgbench runs. The
 * property amaze.faults counts them, which "make soak" raises from one of each kind, and amaze.seed
 * draws them.
 */
@OnEveryHost
@DisabledIfSystemProperty(
    named = "amaze.image",
    matches = ".+",
    disabledReason = "it needs the server on this machine")
class SoakIT {
  private enum Fault {
    CANCEL,
    TERMINATE_CALLER,
    TERMINATE_SIDECAR,
    KILL_SIDECAR,
    STOP_SIDECAR,
    SMALL_HEAP,
    CRASH,
    FULL_DISK,
    DROP_TABLE,
    ALTER_TABLE,
    LONG_LOCK,
    SILENT_MODEL,
    ENDLESS_MODEL,
    TEN_CALLERS
  }

  private enum Call {
    RECOMMEND,
    APPLY,
    /** An apply, whose fault waits for its trial to begin. */
    TRIAL,
    TUNE
  }

  /** For a call that must succeed, however busy the machine is. */
  private static final String PATIENT = "'{}'";

  private static final String IMPATIENT = "'{\"patience\": \"2s\", \"lock_timeout\": \"1s\"}'";
  private static final List<String> CHANGES =
      List.of(
          "DROP COLUMN customer_id",
          "ALTER customer_id TYPE bigint",
          "RENAME customer_id TO client_id",
          "RENAME TO gone; DROP TABLE gone");

  private final Random random = new Random(Long.getLong("amaze.seed", 1));
  private final Map<Call, Integer> calmMilliseconds = new EnumMap<>(Call.class);
  private final Map<String, Integer> tally = new TreeMap<>();
  private Soak soak;

  @Test
  void noFaultHarmsTheServerOrItsOtherUsers() throws Exception {
    try (Soak started = new Soak()) {
      soak = started;
      for (Call call : Call.values()) {
        soak.startAfresh();
        try (Client caller = soak.dba().as("postgres").useSidecarProcess()) {
          CompletableFuture<String> ended = startAndAwaitTrial(caller, call, PATIENT);
          Deadline clock = Deadline.after(Duration.ZERO);
          assertThat(ended.join()).isEmpty();
          calmMilliseconds.put(call, (int) clock.elapsed().toMillis());
        }
        assertThat(Builds.indexes(soak.dba()).isEmpty())
            .as("%s builds nothing", call)
            .isEqualTo(call == Call.RECOMMEND);
      }
      List<Fault> kinds = new ArrayList<>(List.of(Fault.values()));
      soak.disk()
          .refusal()
          .ifPresent(
              why ->
                  System.out.println("Skipped the full disk, since none could be mounted: " + why));
      kinds.removeIf(kind -> kind == Fault.FULL_DISK && soak.disk().refusal().isPresent());
      int faults = Integer.getInteger("amaze.faults", kinds.size());
      for (int number = 0; number < faults; number++) {
        if (number % kinds.size() == 0) {
          Collections.shuffle(kinds, random);
        }
        round(number + 1, kinds.get(number % kinds.size()));
      }
      soak.startAfresh();
      assertAllWorkerSlotsFree();
      assertThat(soak.transactions()).isGreaterThan(20L * faults);
      System.out.println(
          faults + " faults beside " + soak.transactions() + " transactions: " + tally);
    }
  }

  private void round(int number, Fault fault) throws Exception {
    soak.startAfresh();
    Call call = Call.values()[random.nextInt(Call.values().length)];
    boolean needsModel = fault == Fault.SILENT_MODEL || fault == Fault.ENDLESS_MODEL;
    call = needsModel && call != Call.TUNE ? Call.RECOMMEND : call;
    Deadline clock = Deadline.after(Duration.ZERO);
    List<String> errors;
    try (Client caller = soak.dba().as("postgres").useSidecarProcess()) {
      errors =
          needsModel
              ? List.of(withBrokenModel(caller, call, fault == Fault.ENDLESS_MODEL))
              : suffer(caller, call, fault);
    }
    System.out.printf(
        "%d %s in %s, %d ms: %s%n",
        number,
        fault,
        call,
        clock.elapsed().toMillis(),
        Phrases.line(new TreeSet<>(errors).toString(), 300));
    assertThat(errors)
        .noneMatch(error -> error.contains("\tat ") || error.contains("unexpectedly"));
    soak.assertUnharmed();
    if (soak.assertTrialsAccountedFor()) {
      tally.merge("left a trial to the next call", 1, Integer::sum);
    }
    tally.merge(errors.contains("") ? "answered" : "failed", 1, Integer::sum);
    if (fault == Fault.DROP_TABLE || fault == Fault.ALTER_TABLE) {
      soak.renewOrders();
    }
  }

  /** Gives each caller's error, or the empty text. */
  private List<String> suffer(Client caller, Call call, Fault fault) throws Exception {
    // Both are drawn whatever the fault, so that no timing changes the later draws.
    double moment = random.nextDouble();
    int variant = random.nextInt(1_000);
    String backend = caller.value("SELECT pg_backend_pid()");
    if (fault == Fault.TEN_CALLERS) {
      return crowd();
    }
    if (fault == Fault.SMALL_HEAP) {
      int megabytes = 3 + variant % 12;
      caller.run("SET amaze.max_memory = " + megabytes);
      if (Host.IS_PLJAVA) {
        caller.run(
            "SELECT set_config('pljava.vmoptions', current_setting('pljava.vmoptions') || ' -Xmx"
                + megabytes
                + "m', false)");
      }
    }
    CompletableFuture<String> ended = startAndAwaitTrial(caller, call, IMPATIENT);
    // The first quarter is the JVM's start.
    Thread.sleep((long) ((0.2 + 0.7 * moment) * calmMilliseconds.get(call)));
    tally.merge(
        ended.isDone() && fault != Fault.SMALL_HEAP ? "came after the call" : "came in time",
        1,
        Integer::sum);
    strike(fault, backend, variant);
    try {
      return List.of(ended.get(60, TimeUnit.SECONDS));
    } finally {
      soak.disk().empty();
    }
  }

  private void strike(Fault fault, String backend, int variant) throws Exception {
    Client dba = soak.dba();
    switch (fault) {
      case CANCEL -> dba.run("SELECT pg_cancel_backend(" + backend + ")");
      case TERMINATE_CALLER -> dba.run("SELECT pg_terminate_backend(" + backend + ")");
      case TERMINATE_SIDECAR ->
          dba.run(
              "SELECT pg_terminate_backend(pid) FROM (SELECT pid FROM pg_stat_activity WHERE application_name = 'amaze sidecar'"
                  + (" ORDER BY backend_start "
                      + (variant % 2 == 0 ? "ASC" : "DESC")
                      + " LIMIT 1) AS one"));
      case KILL_SIDECAR -> signalSidecar("KILL");
      case STOP_SIDECAR -> {
        signalSidecar("STOP");
        Thread.sleep(1_500);
        if (variant % 2 == 0) {
          signalSidecar("CONT");
        } else {
          dba.run("SELECT pg_cancel_backend(" + backend + ")");
        }
      }
      case CRASH -> soak.crash();
      case FULL_DISK -> soak.disk().fill(variant % 2 * variant);
      case DROP_TABLE -> dba.run("DROP TABLE orders");
      case ALTER_TABLE -> dba.run("ALTER TABLE orders " + CHANGES.get(variant % CHANGES.size()));
      case LONG_LOCK ->
          dba.run(
              "BEGIN",
              variant % 2 == 0
                  ? "LOCK orders"
                  : "LOCK pgbench_accounts, logs IN ROW EXCLUSIVE MODE",
              "SELECT pg_sleep(3)",
              "COMMIT");
      default -> assertThat(fault).isEqualTo(Fault.SMALL_HEAP);
    }
  }

  private String withBrokenModel(Client caller, Call call, boolean streams) throws Exception {
    try (BrokenModel model = new BrokenModel(streams)) {
      caller.run(
          "SET amaze.llm_url = '"
              + model.url()
              + "'; SET amaze.llm_model = broken; SET amaze.llm_timeout = 300");
      assertThat(start(caller, call, PATIENT).get(150, TimeUnit.SECONDS))
          .as("the built-in policy takes over")
          .isEmpty();
      assertThat(model.requests()).isPositive();
      tally.merge("came in time", 1, Integer::sum);
      return "";
    }
  }

  /** With the usual patience, since a build must outlast those callers who only ask for advice. */
  private List<String> crowd() throws Exception {
    List<String> errors =
        together(
            10,
            caller -> start(caller, Call.values()[random.nextInt(Call.values().length)], PATIENT));
    assertThat(errors)
        .contains("")
        .allMatch(
            error -> error.matches("(?s)|ERROR: (no background worker slot|amaze is changing).*"));
    tally.merge("came in time", 1, Integer::sum);
    return errors;
  }

  /** Each of these sidecars is a script that only waits until all have started. */
  private void assertAllWorkerSlotsFree() throws Exception {
    String java =
        soak.cluster()
            .write(
                "waiting",
                "#!/bin/sh\necho >>\"$0.log\"\nuntil [ \"$(wc -l <\"$0.log\")\" -ge "
                    + Soak.WORKER_SLOTS
                    + " ]; do sleep 0.1; done\nexit 7\n");
    soak.cluster().shell("chmod +x " + java);
    List<String> errors =
        together(
            Soak.WORKER_SLOTS,
            caller -> {
              caller.run(
                  "SET amaze.host = sidecar; SET amaze.java = '"
                      + java
                      + "'; SET statement_timeout = '20s'");
              return start(caller, Call.RECOMMEND, PATIENT);
            });
    assertThat(errors).allMatch(error -> error.contains("exit code 7"));
  }

  private List<String> together(int count, Function<Client, CompletableFuture<String>> call)
      throws Exception {
    List<Client> callers =
        Stream.generate(() -> soak.dba().as("postgres").useSidecarProcess()).limit(count).toList();
    try {
      List<String> errors = new ArrayList<>();
      for (CompletableFuture<String> ended : callers.stream().map(call).toList()) {
        errors.add(ended.get(120, TimeUnit.SECONDS));
      }
      return errors;
    } finally {
      callers.forEach(Client::close);
    }
  }

  private CompletableFuture<String> startAndAwaitTrial(Client caller, Call call, String options)
      throws InterruptedException {
    long trials = soak.trialsBegun();
    CompletableFuture<String> ended = start(caller, call, options);
    Await.until(60, () -> call != Call.TRIAL || ended.isDone() || soak.trialsBegun() > trials);
    return ended;
  }

  private CompletableFuture<String> start(Client caller, Call call, String options) {
    return switch (call) {
      // On a full disk it advises without storing.
      case RECOMMEND ->
          Builds.inBackground(
              () ->
                  caller
                      .column(
                          "SELECT DISTINCT run_id FROM amaze_recommend('50MB') WHERE run_id IS NOT NULL")
                      .forEach(soak::remember));
      case APPLY ->
          Builds.inBackground(
              caller, "CALL amaze_apply(" + soak.runToApply() + ", " + options + ")");
      case TRIAL ->
          Builds.inBackground(caller, "CALL amaze_apply(" + soak.runToTry() + ", " + options + ")");
      case TUNE -> Builds.inBackground(caller, "CALL amaze_tune('50MB', " + options + ")");
    };
  }

  /** There may be none just now. */
  private void signalSidecar(String signal) {
    soak.sidecars()
        .forEach(
            pid -> Outcome.of(List.of("sh", "-c", "kill -" + signal + " " + pid), Map.of(), ""));
  }
}
