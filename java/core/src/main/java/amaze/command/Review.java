package amaze.command;

import amaze.db.Session;
import amaze.review.Finding;
import amaze.review.Reviewer;
import amaze.snapshot.ScratchDatabase;
import amaze.spi.AmazeException;
import amaze.spi.Deadline;
import amaze.spi.EventListener;
import amaze.text.Arguments;
import amaze.text.Phrases;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** amaze review: one row for each finding that has not been accepted. */
final class Review implements Command {
  private static final int LARGE_ROWS = 10_000;

  private final Arguments arguments;
  private final Set<String> accepted;
  private final int largeRows;
  private final Deadline deadline;

  Review(Arguments arguments) {
    this.arguments = arguments;
    if (Stream.of("migration", "queries", "statements").noneMatch(arguments.json()::hasNonNull)) {
      throw AmazeException.invalid(
          "there is nothing to review", "Pass --migration, --workload or both.");
    }
    accepted = Set.copyOf(arguments.texts("accepted").orElse(List.of()));
    largeRows =
        arguments
            .options("large_rows")
            .integer("large_rows", 1, Integer.MAX_VALUE)
            .orElse(LARGE_ROWS);
    deadline = Deadline.after(arguments.duration("time_limit").orElse(Duration.ofMinutes(30)));
  }

  @Override
  public Result run(Session session, EventListener events) {
    throw AmazeException.invalid(
        "a review needs a snapshot",
        "Take one with \"amaze snapshot CONNECTION > FILE\", and pass it in --snapshot.");
  }

  @Override
  public Result run(ScratchDatabase scratch, EventListener events) {
    List<Finding> all = new Reviewer(scratch, largeRows, deadline, events).review(arguments);
    List<Finding> open = all.stream().filter(finding -> !accepted.contains(finding.key())).toList();
    events.notice(
        (open.isEmpty() ? "no finding" : Phrases.count(open.size(), "finding", "findings"))
            + (open.size() < all.size() ? ", and " + (all.size() - open.size()) + " accepted" : ""),
        null);
    return Result.of(Finding.COLUMNS, open.stream().map(Finding::json).toList());
  }
}
