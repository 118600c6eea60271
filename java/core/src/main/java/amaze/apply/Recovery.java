package amaze.apply;

import amaze.db.Row;
import amaze.spi.AmazeException;
import amaze.sql.Quoting;
import amaze.text.Resources;
import amaze.workload.Sampler;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Brings amaze.builds and the catalog to agree, after a call that died or a DBA's own changes. */
final class Recovery {
  private static final String CLOSE_DEAD_RUNS =
      "UPDATE amaze.nights SET outcome = 'interrupted', finished_at = started_at WHERE finished_at IS NULL";

  private final DdlJob job;
  private final BuildStore buildStore;
  private final IndexDropper dropper;

  Recovery(DdlJob job) {
    this.job = job;
    this.buildStore = job.builds();
    this.dropper = job.dropper();
  }

  void run() {
    if (!job.isDryRun()) {
      dropper.shareWaits(
          buildStore.present().stream()
              .filter(build -> build.state() == Build.State.DROPPING)
              .toList());
      buildStore.present().stream().filter(build -> !build.isLive()).forEach(this::finish);
      IndexGroups.takeBack(job);
      new UserIndexDropper(job).reconcile();
      job.database().change(Resources.sql(Recovery.class, "remove-values.sql"));
      // No other call is running, so a tuning run that says so has died.
      job.database().change(CLOSE_DEAD_RUNS);
    }
    Map<Build, ManagedIndex> found = new HashMap<>();
    buildStore.owned().forEach(index -> found.put(index.build(), index));
    for (Build build : buildStore.present()) {
      if (build.isLive()) {
        Optional.ofNullable(found.get(build)).ifPresentOrElse(this::refresh, () -> forget(build));
      }
    }
    if (!job.isDryRun()) {
      new HiddenIndexes(job.session()).reconcile();
    }
  }

  private void finish(Build build) {
    String why = "an earlier call ended during the build, and its leftovers are dropped";
    Runnable drop = () -> dropper.drop(build, DropReason.INTERRUPTED, why);
    try {
      switch (build.state()) {
        case BUILDING -> buildStore.find(build).ifPresentOrElse(job.builder()::complete, drop);
        case REBUILDING -> job.builder().endRebuild(build);
        default -> dropper.finish(build);
      }
    } catch (AmazeException failure) {
      String detail =
          "an earlier call left it unfinished, and " + failure.throwIfFatal().withoutValues();
      job.journal().warn(build, DropReason.PUT_OFF, detail, null);
    }
  }

  private void refresh(ManagedIndex index) {
    buildStore.update(index.build(), index.columns());
    if (index.need().isPresent()) {
      dropper.handOver(index.build(), index.need().get());
    } else if (!index.isValid()) {
      dropper.drop(index.build(), DropReason.VANISHED, "a drop outside amaze has left it invalid");
    } else if (index.build().awaitsTrial()
        && job.actsFor(index.owner())
        && !Sampler.isPreloaded(job.session())) {
      String why = "amaze is no longer preloaded, which has exposed it before its trial";
      dropper.drop(index.build(), DropReason.INTERRUPTED, why);
    }
  }

  private void forget(Build build) {
    String sql = Resources.sql(Recovery.class, "remains.sql");
    Row left = job.database().row(sql, Quoting.forRegclass(build.table()), build.id());
    if (left.isTrue("index")) {
      dropper.handOver(build, "its comment has been changed");
      return;
    }
    String why = left.isTrue("its_table") ? "it was dropped outside amaze" : "its table is gone";
    buildStore.decide(build, Build.State.GONE, DropReason.VANISHED, why);
    if (!left.isTrue("its_table")) {
      buildStore.unblock(build);
    }
    job.journal().tell(build, DropReason.VANISHED, why);
  }
}
