package amaze.apply;

import amaze.db.Row;
import amaze.spi.AmazeException;
import amaze.sql.Quoting;
import amaze.text.Resources;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Brings the ledger and the catalog to agree, after a call that died or a DBA's own changes. */
final class Recovery {
  private final DdlJob job;
  private final BuildStore buildStore;
  private final IndexDropper dropper;

  Recovery(DdlJob job) {
    this.job = job;
    this.buildStore = job.ledger();
    this.dropper = job.dropper();
  }

  void run() {
    if (!job.care().dryRun()) {
      buildStore.present().stream().filter(build -> !build.isLive()).forEach(this::finish);
      IndexGroups.takeBack(job);
      job.session().database().change(Resources.sql(Recovery.class, "remove-values.sql"));
      // No other call is running, so a night that says so has died.
      job.session()
          .database()
          .change(
              "UPDATE amaze.nights SET outcome = 'interrupted', finished_at = started_at WHERE finished_at IS NULL");
    }
    Map<Build, ManagedIndex> found = new HashMap<>();
    buildStore.owned().forEach(index -> found.put(index.build(), index));
    for (Build build : buildStore.present()) {
      if (build.isLive()) {
        Optional.ofNullable(found.get(build)).ifPresentOrElse(this::refresh, () -> forget(build));
      }
    }
  }

  private void finish(Build build) {
    try {
      switch (build.state()) {
        case BUILDING ->
            buildStore
                .find(build)
                .ifPresentOrElse(
                    job.builder()::complete,
                    () ->
                        dropper.drop(
                            build,
                            DropReason.INTERRUPTED,
                            "an earlier call ended while building it, and what that left is dropped"));
        case REBUILDING -> job.builder().endRebuild(build);
        default -> dropper.finish(build);
      }
    } catch (AmazeException failure) {
      job.journal()
          .warn(
              Journal.Subject.of(build),
              DropReason.PUT_OFF.toString(),
              "an earlier call has left it unfinished, and "
                  + failure.throwIfFatal().withoutValues(),
              null);
    }
  }

  private void refresh(ManagedIndex index) {
    buildStore.update(index.build(), index.columns());
    if (index.need().isPresent()) {
      dropper.handOver(index.build(), index.need().get());
    } else if (!index.isValid()) {
      dropper.drop(index.build(), DropReason.VANISHED, "somebody has begun to drop it");
    }
  }

  private void forget(Build build) {
    Row left =
        job.session()
            .database()
            .row(
                "SELECT EXISTS (SELECT FROM pg_index i JOIN pg_class x ON x.oid = i.indexrelid"
                    + " WHERE (x.oid = b.index_oid OR x.relname = b.index_name) AND i.indrelid IN (b.table_oid, to_regclass(?)::oid)) AS index,"
                    + " EXISTS (SELECT FROM pg_class WHERE oid = b.table_oid) AS its_table"
                    + " FROM amaze.builds b WHERE build_id = ?::bigint",
                Quoting.forRegclass(build.table()),
                build.id());
    if (left.isTrue("index")) {
      dropper.handOver(build, "its comment has been changed");
      return;
    }
    String why = left.isTrue("its_table") ? "somebody else has dropped it" : "its table is gone";
    buildStore.decide(build, Build.State.GONE, DropReason.VANISHED, why);
    if (!left.isTrue("its_table")) {
      buildStore.liftBar(build);
    }
    job.journal().tell(Journal.Subject.of(build), DropReason.VANISHED.toString(), why);
  }
}
