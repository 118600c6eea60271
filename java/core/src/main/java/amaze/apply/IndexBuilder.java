package amaze.apply;

import static java.util.Objects.requireNonNull;

import amaze.catalog.Bytes;
import amaze.db.Row;
import amaze.spi.AmazeException;
import amaze.spi.SqlState;
import amaze.sql.Quoting;
import amaze.text.Json;
import amaze.text.Phrases;
import amaze.text.Resources;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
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
  private final BuildPreconditions readiness;

  IndexBuilder(DdlJob job, DdlSession ddl, RetryPolicy retry) {
    this.job = job;
    this.buildStore = job.ledger();
    this.journal = job.journal();
    this.dropper = job.dropper();
    this.ddl = ddl;
    this.retry = retry;
    this.readiness = new BuildPreconditions(job.session().database(), job.care());
  }

  /** Says whether the index is there. One that turns out larger than the room is dropped again. */
  boolean build(BuildRequest request, String name, Bytes room, String phase) {
    if (job.care().dryRun()) {
      Build build = buildStore.begin(request, name);
      buildStore.update(
          build, BuildStore.in(Build.State.LIVE).put("size_bytes", request.expected().value()));
      journal.tell(
          Journal.Subject.of(build),
          Journal.BUILT,
          "about " + request.expected() + ", as " + request.ddl());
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
    if (job.care().dryRun()) {
      buildStore.update(
          build, Json.object().put("size_bytes", build.builtSize().times(index.growth()).value()));
      journal.tell(
          Journal.Subject.of(build), "rebuilt", "from " + before + " to about " + build.size());
      return;
    }
    Optional<AmazeException> failure = job.events().stop().shielding(() -> reindex(index));
    if (failure.isPresent()) {
      journal.warn(
          Journal.Subject.of(build),
          DropReason.PUT_OFF.toString(),
          "it is to be rebuilt, but " + failure.get().throwIfFatal().withoutServerText(),
          null);
    } else {
      // So that growth that a rebuild cannot undo is not taken for slack again.
      buildStore.update(
          build, Json.object().put("built_bytes", build.size().times(1 / index.growth()).value()));
      journal.tell(Journal.Subject.of(build), "rebuilt", "from " + before + " to " + build.size());
    }
  }

  void endRebuild(Build build) {
    Optional<ManagedIndex> index = buildStore.find(build);
    index.ifPresent(dropper::dropCopies);
    buildStore.update(
        build,
        index
            .map(ManagedIndex::columns)
            .orElseGet(Json::object)
            .put("state", Build.State.LIVE.toString()));
  }

  /** The steps after an index has its name. */
  void complete(ManagedIndex index) {
    Build build = index.build();
    dropper.dropParts(build);
    String expressions =
        "SELECT indexprs IS NOT NULL AS has FROM pg_index WHERE indexrelid = ?::oid";
    if (job.session()
        .database()
        .row(expressions, index.columns().path("index_oid"))
        .isTrue("has")) {
      analyze(build);
    }
    Instant now = buildStore.now();
    buildStore.update(
        build,
        index
            .columns()
            .put("state", Build.State.LIVE.toString())
            .put("verdict", Verdict.WAITING.toString())
            .put("scans", 0)
            .put("built_bytes", index.columns().path("size_bytes").asLong())
            .put("built_at", now.toString())
            .put("used_at", now.toString()));
    journal.tell(
        Journal.Subject.of(build),
        Journal.BUILT,
        build.size() + " in " + Phrases.duration(Duration.between(build.started(), now)));
  }

  private boolean attempt(BuildRequest request, Build build, Bytes room, String phase) {

    try {
      retry.with(
          build.name(),
          job::objection,
          () -> publish(request, build, buildParts(request, build, room, phase)));
    } catch (AmazeException failure) {
      if (failure.endsRun() && !failure.is(SqlState.CANCELED)) {
        throw failure;
      }
      dropper.drop(
          build,
          fateAfter(failure),
          failure.is(SqlState.CANCELED)
              ? "the call was canceled"
              : request.statement().index().isPlain()
                  ? failure.withoutValues()
                  : failure.withoutServerText());
      // A GRANT mends that, and the next night should then build it.
      if (failure.throwIfFatal().is(SqlState.NO_PRIVILEGE)) {
        buildStore.liftBar(build);
      }
      return false;
    }
    complete(
        buildStore
            .find(build)
            .orElseThrow(
                () ->
                    new AmazeException(
                        SqlState.UNDEFINED_OBJECT,
                        build.name() + " was dropped as soon as it was built",
                        null)));
    return true;
  }

  private static DropReason fateAfter(AmazeException failure) {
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
    List<Row> members =
        job.session()
            .database()
            .query(Resources.sql(IndexBuilder.class, "members.sql"), build.tableOid());
    if (members.isEmpty() || members.stream().anyMatch(member -> member.text("kind").equals("f"))) {
      throw new AmazeException(
          SqlState.NOT_SUPPORTED,
          members.isEmpty()
              ? "its table is gone"
              : "one of its partitions is a foreign table, which only a blocking build can pass over",
          null);
    }
    List<Row> leaves = members.stream().filter(member -> !member.text("kind").equals("p")).toList();
    double pages = leaves.stream().mapToDouble(leaf -> leaf.number("pages") + 1).sum();
    Set<String> done =
        dropper.parts(build).stream()
            .filter(part -> part.isTrue("valid"))
            .map(part -> part.text("table_oid"))
            .collect(Collectors.toSet());
    for (Row leaf : leaves) {
      if (!done.contains(leaf.text("oid"))) {
        String place =
            members.size() == 1
                ? ""
                : ", partition " + (leaves.indexOf(leaf) + 1) + " of " + leaves.size();
        Bytes share = request.expected().times((leaf.number("pages") + 1) / pages);
        retry.with(
            build.name(),
            job::objection,
            () -> buildPart(request, build, leaf, share, phase + place));
        Bytes size =
            new Bytes(dropper.parts(build).stream().mapToLong(part -> part.integer("size")).sum());
        if (size.exceeds(room)) {
          throw new AmazeException(
              SqlState.NO_ROOM,
              "it came to " + size + ", and the budget has " + room + " left",
              null);
        }
      }
    }
    return members;
  }

  private void buildPart(BuildRequest request, Build build, Row leaf, Bytes size, String phase) {
    dropper.parts(build).stream()
        .filter(part -> part.text("table_oid").equals(leaf.text("oid")))
        .forEach(part -> dropper.dropPart(build, part));
    readiness.require(leaf.integer("oid"), size);
    String sql = request.statement().ddlOn(leaf.text("quoted"), partName(build, leaf), true);
    journal.step(build, "build", sql);
    ddl.asCaller(job.searchPath(), () -> ddl.concurrently(sql, phase, job::objection));
  }

  private void publish(BuildRequest request, Build build, List<Row> members) {
    List<String> statements = new ArrayList<>();
    Map<String, String> indexes = new HashMap<>();
    for (Row member : members) {
      Optional<String> parent = member.optional("parent");
      String name = Quoting.name(BuildScript.name(build.name(), member));
      String index = member.text("schema") + "." + name;
      indexes.put(member.text("oid"), index);
      statements.add(
          member.text("kind").equals("p")
              ? request.statement().ddlOn(member.text("quoted"), name, false)
              : "ALTER INDEX "
                  + member.text("schema")
                  + "."
                  + partName(build, member)
                  + " RENAME TO "
                  + name);
      statements.add("COMMENT ON INDEX " + index + " IS " + Quoting.literal(build.comment()));
      parent.ifPresent(
          oid -> statements.add("ALTER INDEX " + indexes.get(oid) + " ATTACH PARTITION " + index));
    }
    // A partition that has come meanwhile leaves it invalid. The next attempt builds that one's
    // part.
    String check =
        "IF NOT (SELECT indisvalid FROM pg_catalog.pg_index WHERE indexrelid OPERATOR(pg_catalog.=) "
            + Quoting.literal(requireNonNull(indexes.get(members.get(0).text("oid"))))
            + "::pg_catalog.regclass::pg_catalog.oid) THEN RAISE lock_not_available; END IF;";
    journal.step(build, members.size() == 1 ? "name" : "attach", statements.get(0));
    ddl.asCaller(
        job.searchPath(),
        () -> ddl.briefly(members.get(0).text("quoted"), statements, members.size(), check));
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
      job.events()
          .warning(
              "could not analyze " + build.table() + ": " + failure.throwIfFatal().withoutValues(),
              "Run " + sql + ", or the planner may misjudge " + build.name() + ".");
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
            readiness.require(build.tableOid(), build.size());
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

  private static String partName(Build build, Row leaf) {
    return build.workName() + "_" + leaf.text("oid");
  }
}
