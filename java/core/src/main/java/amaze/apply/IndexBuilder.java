package amaze.apply;

import amaze.catalog.Bytes;
import amaze.catalog.Layout;
import amaze.db.Row;
import amaze.spi.AmazeException;
import amaze.spi.SqlState;
import amaze.sql.Quoting;
import amaze.text.Json;
import amaze.text.Phrases;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Collectors;

/**
 * Builds one index. Each partition gets its part concurrently, under a name that only this build
 * could have. One short transaction then joins the parts and gives the index its name and comment.
 * So whatever an interrupted build leaves is known to be amaze's, and no partitioned index is ever
 * invalid.
 */
public final class IndexBuilder {
  private final DdlJob job;
  private final BuildStore buildStore;
  private final Journal journal;
  private final IndexDropper dropper;
  private final DdlSession ddl;
  private final RetryPolicy retry;
  private final BuildPreconditions preconditions;

  IndexBuilder(DdlJob job, DdlSession ddl) {
    this.job = job;
    this.buildStore = job.builds();
    this.journal = job.journal();
    this.dropper = job.dropper();
    this.ddl = ddl;
    this.retry = job.retry();
    this.preconditions = new BuildPreconditions(job.database(), job.options());
  }

  /** Says whether the index is there. One that turns out larger than the room is dropped again. */
  boolean build(BuildRequest request, String name, Bytes room, String phase) {
    if (job.isDryRun()) {
      Build build = buildStore.begin(request, name);
      Bytes size = request.row().size();
      buildStore.update(build, BuildStore.in(Build.State.LIVE).put("size_bytes", size.value()));
      journal.tell(build, Journal.BUILT, "about " + size + ", as " + build.ddl());
      return true;
    }
    return job.events()
        .stop()
        .shielding(() -> attempt(request, buildStore.begin(request, name), room, phase));
  }

  /** Builds an index afresh, to rid it of the room that its updates have left. */
  public void rebuild(ManagedIndex index) {
    Build build = index.build();
    Bytes before = build.size();
    if (job.isDryRun()) {
      buildStore.update(
          build, Json.object().put("size_bytes", build.builtSize().times(index.growth()).value()));
      journal.tell(build, "rebuilt", "from " + before + " to about " + build.size());
      return;
    }
    Optional<AmazeException> failure = job.events().stop().shielding(() -> reindex(index));
    if (failure.isPresent()) {
      String why = failure.get().throwIfFatal().withoutServerText();
      journal.warn(build, DropReason.PUT_OFF, "it should be rebuilt, but " + why, null);
    } else {
      // So that growth that a rebuild cannot undo is not taken for slack again.
      buildStore.update(
          build, Json.object().put("built_bytes", build.size().times(1 / index.growth()).value()));
      journal.tell(build, "rebuilt", "from " + before + " to " + build.size());
    }
  }

  void endRebuild(Build build) {
    Optional<ManagedIndex> index = buildStore.find(build);
    index.ifPresent(dropper::dropCopies);
    ObjectNode columns = index.map(ManagedIndex::columns).orElseGet(Json::object);
    buildStore.update(build, columns.setAll(BuildStore.in(Build.State.LIVE)));
  }

  /** The steps after an index has its name. */
  void complete(ManagedIndex index) {
    Build build = index.build();
    dropper.dropParts(build);
    String expressions = "SELECT FROM pg_index WHERE indexrelid = ?::oid AND indexprs IS NOT NULL";
    if (job.database().exists(expressions, index.oid())) {
      analyze(build);
    }
    Instant now = buildStore.now();
    ObjectNode columns = index.columns().setAll(BuildStore.in(Build.State.LIVE));
    columns.put("verdict", Verdict.WAITING.toString()).put("scans", 0);
    columns.put("built_at", now.toString()).put("used_at", now.toString());
    buildStore.update(build, columns.set("built_bytes", columns.get("size_bytes")));
    Duration took = Duration.between(build.started(), now);
    String hidden = build.awaitsTrial() ? ", hidden until its trial" : "";
    journal.tell(build, Journal.BUILT, build.size() + " in " + Phrases.duration(took) + hidden);
  }

  private boolean attempt(BuildRequest request, Build build, Bytes room, String phase) {
    try {
      if (build.awaitsTrial()) {
        new HiddenIndexes(job.session()).hide(build, "it waits for its trial");
      }
      retry.with(
          build.name(),
          job::objection,
          () -> publish(request, build, buildParts(request, build, room, phase)));
    } catch (AmazeException failure) {
      if (failure.endsRun() && !failure.is(SqlState.CANCELED)) {
        throw failure;
      }
      boolean plain = request.statement().index().isPlain();
      String why = plain ? failure.withoutValues() : failure.withoutServerText();
      boolean canceled = failure.is(SqlState.CANCELED);
      dropper.drop(build, dropReasonAfter(failure), canceled ? "the call was canceled" : why);
      // A GRANT fixes that, and the next tuning run should then build it.
      if (failure.throwIfFatal().is(SqlState.NO_PRIVILEGE)) {
        buildStore.unblock(build);
      }
      return false;
    }
    Optional<ManagedIndex> index = buildStore.find(build);
    if (index.isEmpty()) {
      throw new AmazeException(
          SqlState.UNDEFINED_OBJECT, build.name() + " was dropped as soon as it was built", null);
    }
    complete(index.get());
    return true;
  }

  private static DropReason dropReasonAfter(AmazeException failure) {
    if (failure.is(SqlState.CANCELED)) {
      return DropReason.INTERRUPTED;
    }
    if (failure.is(SqlState.NO_ROOM)) {
      return DropReason.TOO_LARGE;
    }
    return failure.is(SqlState.PUT_OFF) ? DropReason.PUT_OFF : DropReason.FAILED;
  }

  /** Gives the table and its partitions. Parts that an earlier attempt has built are kept. */
  private List<Row> buildParts(BuildRequest request, Build build, Bytes room, String phase) {
    List<Row> members = BuildScript.members(job.database(), build.tableOid());
    if (members.isEmpty() || BuildScript.hasForeignTable(members)) {
      throw new AmazeException(
          SqlState.NOT_SUPPORTED,
          members.isEmpty()
              ? "its table is gone"
              : "one of its partitions is a foreign table, so the index cannot be built concurrently",
          null);
    }
    if (layout(request).isHypertable() && !PartIndexes.adoptsChunkIndexes(job.database())) {
      String why =
          "TimescaleDB before 2.22 cannot index a hypertable without blocking writes. Run the advice's ddl by hand";
      throw new AmazeException(SqlState.NOT_SUPPORTED, why, null);
    }
    List<Row> leaves = members.stream().filter(BuildScript::isLeaf).toList();
    double pages = leaves.stream().mapToDouble(leaf -> leaf.number("pages") + 1).sum();
    Set<String> done =
        dropper.parts(build).stream()
            .filter(part -> part.isTrue("valid"))
            .map(part -> part.text("table_oid"))
            .collect(Collectors.toSet());
    for (Row leaf : leaves) {
      if (!done.contains(leaf.text("oid"))) {
        String number = ", partition " + (leaves.indexOf(leaf) + 1) + " of " + leaves.size();
        String step = members.size() == 1 ? phase : phase + number;
        Bytes share = request.row().size().times((leaf.number("pages") + 1) / pages);
        retry.with(
            build.name(), job::objection, () -> buildPart(request, build, leaf, share, step));
        Bytes size =
            new Bytes(dropper.parts(build).stream().mapToLong(part -> part.integer("size")).sum());
        if (size.exceeds(room)) {
          String why = "it took " + size + " when built, and the budget has only " + room + " left";
          throw new AmazeException(SqlState.NO_ROOM, why, null);
        }
      }
    }
    return members;
  }

  private void buildPart(BuildRequest request, Build build, Row leaf, Bytes size, String phase) {
    dropper.parts(build).stream()
        .filter(part -> part.text("table_oid").equals(leaf.text("oid")))
        .forEach(part -> dropper.dropPart(build, part));
    // The disks that amaze can see are not those of the workers.
    preconditions.require(leaf.integer("oid"), layout(request).isDistributed() ? Bytes.ZERO : size);
    String sql = request.statement().ddlOn(leaf.text("quoted"), partName(build, leaf), true);
    journal.step(build, "build", sql);
    ddl.asCaller(() -> ddl.concurrently(sql, phase, job::objection));
  }

  private void publish(BuildRequest request, Build build, List<Row> members) {
    String comment = " IS " + Quoting.literal(build.comment());
    BiFunction<Row, String, List<String>> create =
        (member, name) -> {
          String part = BuildScript.inSchemaOf(member, partName(build, member));
          String named =
              BuildScript.isLeaf(member)
                  ? "ALTER INDEX " + part + " RENAME TO " + name
                  : request.statement().ddlOn(member.text("quoted"), name, false);
          // With the comment, a chunk's index would count as one of amaze's by itself.
          return member.text("kind").equals(PartIndexes.CHUNK)
              ? List.of(named)
              : List.of(
                  named, "COMMENT ON INDEX " + BuildScript.inSchemaOf(member, name) + comment);
        };
    List<String> statements = BuildScript.attached(members, build.name(), create);
    // A partition that has come meanwhile leaves it invalid. The next attempt builds its part.
    String check =
        "IF NOT (SELECT indisvalid FROM pg_catalog.pg_index WHERE indexrelid OPERATOR(pg_catalog.=) "
            + Quoting.literal(members.get(0).text("schema") + "." + Quoting.name(build.name()))
            + "::pg_catalog.regclass::pg_catalog.oid) THEN RAISE lock_not_available; END IF;"
            + (layout(request).isHypertable() ? PartIndexes.checkOfChunks(members) : "");
    int relations =
        Math.max(
            members.size(), layout(request).parts().map(parts -> parts.all().size()).orElse(0));
    journal.step(build, members.size() == 1 ? "name" : "attach", statements.get(0));
    ddl.asCaller(() -> ddl.briefly(members.get(0).text("quoted"), statements, relations, check));
  }

  /** Only ANALYZE tells the planner how selective an expression is. */
  private void analyze(Build build) {
    String sql = "ANALYZE " + build.table();
    journal.step(build, "analyze", sql);
    try {
      retry.with(
          build.name(),
          Optional::empty,
          () -> ddl.concurrently(sql, "analyzing " + build.table(), Optional::empty));
    } catch (AmazeException failure) {
      String why = failure.throwIfFatal().withoutValues();
      String hint = "Run " + sql + ", or the planner may misjudge " + build.name() + ".";
      job.events().warning("could not analyze " + build.table() + ": " + why, hint);
    }
  }

  private Optional<AmazeException> reindex(ManagedIndex index) {
    Build build = index.build();
    buildStore.update(build, BuildStore.in(Build.State.REBUILDING));
    Optional<AmazeException> failure = Optional.empty();
    try {
      retry.with(
          build.name(),
          job::objection,
          () -> {
            preconditions.require(build.tableOid(), build.size());
            dropper.reindex(index, job::objection);
          });
    } catch (AmazeException caught) {
      failure = Optional.of(caught);
    }
    try {
      endRebuild(build);
    } catch (AmazeException caught) {
      return failure.filter(AmazeException::endsRun).or(() -> Optional.of(caught));
    }
    return failure;
  }

  private static Layout layout(BuildRequest request) {
    return request.statement().index().table().storage().layout();
  }

  private static String partName(Build build, Row leaf) {
    return build.workName() + "_" + leaf.text("oid");
  }
}
