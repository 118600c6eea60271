package amaze.command;

import amaze.apply.Build;
import amaze.apply.Care;
import amaze.apply.Fate;
import amaze.apply.Journal;
import amaze.apply.Owned;
import amaze.apply.Works;
import amaze.db.Session;
import amaze.history.History;
import amaze.host.AmazeException;
import amaze.host.Events;
import amaze.host.SqlState;
import amaze.sql.Quoting;
import amaze.text.Phrases;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** amaze_revert. It goes by the builds, which outlive their run. */
final class Revert implements Command {
  private final long runId;
  private final Optional<List<String>> chosen;
  private final Care care;

  Revert(Arguments arguments) {
    runId = arguments.runId();
    Arguments options = arguments.options("dry_run", "lock_timeout", "patience", "indexes");
    chosen = options.texts("indexes");
    care = Changes.care(options, Changes.PATIENCE);
  }

  @Override
  public Result run(Session session, Events events) {
    History history = Works.require(session);
    Works done = Works.run(session, care, events, works -> revert(works, history));
    return Changes.finish(done, "run " + runId + ": " + Changes.summary(done), true);
  }

  private void revert(Works works, History history) {
    List<Build> builds =
        works.ledger().all().stream().filter(build -> build.runId() == runId).toList();
    if (builds.isEmpty()) {
      // For its error, if there is no such run.
      history.run(Optional.of(runId));
    }
    List<String> names = builds.stream().map(Build::name).distinct().toList();
    for (String name : chosen.orElse(List.of())) {
      if (!names.contains(name)) {
        throw AmazeException.invalid(
            "amaze has built no index " + Phrases.quoted(name) + " for run " + runId,
            "The view amaze.indexes has each index with its run.");
      }
    }
    Predicate<Build> wanted =
        build -> build.runId() == runId && chosen.orElse(names).contains(build.name());
    List<Owned> indexes =
        works.ledger().owned().stream().filter(index -> wanted.test(index.build())).toList();
    for (Owned index : indexes) {
      if (!works.actsFor(index.owner())) {
        throw new AmazeException(
            SqlState.NO_PRIVILEGE,
            "must be owner of table " + index.build().table(),
            "Call as " + Quoting.name(index.owner()) + ".");
      }
    }
    builds.stream()
        .filter(wanted)
        .filter(build -> build.has(Fate.HANDED_OVER))
        .forEach(
            build ->
                works
                    .journal()
                    .tell(
                        Journal.Subject.of(build),
                        Journal.SKIPPED,
                        "it is no longer amaze's, because " + build.detail()));
    indexes.forEach(
        index -> works.dropper().drop(index.build(), Fate.UNDONE, "amaze_revert was called"));
  }
}
