package amaze.apply;

import amaze.db.Row;
import amaze.host.AmazeException;
import amaze.sql.Quoting;
import amaze.text.Resources;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Brings the ledger and the catalog to agree, after a call that died or a DBA's own changes. */
final class Recovery {
  private final Works works;
  private final Ledger ledger;
  private final Dropper dropper;

  Recovery(Works works) {
    this.works = works;
    this.ledger = works.ledger();
    this.dropper = works.dropper();
  }

  void run() {
    if (!works.care().dryRun()) {
      ledger.present().stream().filter(build -> !build.isLive()).forEach(this::finish);
      IndexGroups.takeBack(works);
      works.session().database().change(Resources.sql(Recovery.class, "remove-values.sql"));
      // No other call is running, so a night that says so has died.
      works
          .session()
          .database()
          .change(
              "UPDATE amaze.nights SET outcome = 'interrupted', finished_at = started_at WHERE finished_at IS NULL");
    }
    Map<Build, Owned> found = new HashMap<>();
    ledger.owned().forEach(index -> found.put(index.build(), index));
    for (Build build : ledger.present()) {
      if (build.isLive()) {
        Optional.ofNullable(found.get(build)).ifPresentOrElse(this::refresh, () -> forget(build));
      }
    }
  }

  private void finish(Build build) {
    try {
      switch (build.state()) {
        case BUILDING ->
            ledger
                .find(build)
                .ifPresentOrElse(
                    works.builder()::complete,
                    () ->
                        dropper.drop(
                            build,
                            Fate.INTERRUPTED,
                            "an earlier call ended while building it, and what that left is dropped"));
        case REBUILDING -> works.builder().endRebuild(build);
        default -> dropper.finish(build);
      }
    } catch (AmazeException failure) {
      works
          .journal()
          .warn(
              Journal.Subject.of(build),
              Fate.PUT_OFF.toString(),
              "an earlier call has left it unfinished, and " + failure.throwIfFatal().message(),
              null);
    }
  }

  private void refresh(Owned index) {
    ledger.update(index.build(), index.columns());
    if (index.need().isPresent()) {
      dropper.handOver(index.build(), index.need().get());
    } else if (!index.isValid()) {
      dropper.drop(index.build(), Fate.VANISHED, "somebody has begun to drop it");
    }
  }

  private void forget(Build build) {
    Row left =
        works
            .session()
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
    ledger.decide(build, Build.State.GONE, Fate.VANISHED, why);
    if (!left.isTrue("its_table")) {
      ledger.liftBar(build);
    }
    works.journal().tell(Journal.Subject.of(build), Fate.VANISHED.toString(), why);
  }
}
