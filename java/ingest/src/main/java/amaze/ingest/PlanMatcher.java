package amaze.ingest;

import amaze.sql.Tokens;
import amaze.workload.JsonStatementSource;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.function.BiConsumer;
import java.util.function.DoubleConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Matches one session's plans from auto_explain with the calls that the server has logged itself,
 * by their texts. A plan with no such call is a call of its own.
 *
 * <p>auto_explain writes when the executor ends. That is before the duration line as a rule, but
 * after it for a SELECT of the extended protocol, and as late as the commit for a named portal or a
 * cursor. A message with several queries gets a plan for each, all with the whole text.
 */
final class PlanMatcher {
  private static final int MOST_PLANS = 16;
  private static final int MOST_PORTALS = 100;

  /** Roughly what a waiting call takes in memory, as characters. */
  private static final int CALL_SIZE = 100;

  /** A call whose plan may still come. The consumer takes its time, if it has none. */
  private record Call(long text, Message message, DoubleConsumer time) {}

  private record Plan(Message message, long text, String searchPath, int queries) {}

  private record Portals(int count, DoubleConsumer time) {}

  private record Match(long text, double duration, double planTime) {}

  private final boolean isOneSession;
  private final BiConsumer<Message, String> unmatched;
  private final Deque<Plan> plans = new ArrayDeque<>(1);
  private final List<Call> calls = new ArrayList<>(0);
  private final Map<Long, Portals> portals = new LinkedHashMap<>();
  private @Nullable Match lastMatch;

  /**
   * @param isOneSession false where the log does not tell sessions apart
   * @param unmatched takes a plan that is a call of its own, with its search path
   */
  PlanMatcher(boolean isOneSession, BiConsumer<Message, String> unmatched) {
    this.isOneSession = isOneSession;
    this.unmatched = unmatched;
  }

  void addPlan(Message plan, String searchPath) {
    long text = plan.textHash();
    double time = plan.milliseconds().orElse(0);
    if (takenByCall(text, time)) {
      return;
    }
    // The last call has taken the plan before this one, which was that of a call too quick to log.
    if (lastMatch != null
        && lastMatch.text() == text
        && Math.abs(lastMatch.duration() - time)
            < Math.abs(lastMatch.duration() - lastMatch.planTime())) {
      time = lastMatch.planTime();
    }
    lastMatch = null;
    int queries = 1;
    Plan previous = plans.peekLast();
    if (previous != null && previous.text() == text && previous.queries() < queries(plan.sql())) {
      plans.removeLast();
      queries += previous.queries();
      time += previous.message().milliseconds().orElse(0);
    }
    keep(isOneSession ? 0 : MOST_PLANS);
    plans.add(new Plan(plan.taking(OptionalDouble.of(time)), text, searchPath, queries));
  }

  /** For a call that has been counted, and of which no plan came while it ran. */
  void addCall(Message call, boolean isCursor, DoubleConsumer time) {
    long text = call.textHash();
    Plan own = null;
    for (Plan plan : plans) {
      own = plan.text() == text && call.milliseconds().isPresent() ? plan : own;
    }
    lastMatch = null;
    calls.removeIf(earlier -> earlier.message().portal() == Message.Portal.NONE);
    if (own != null) {
      plans.remove(own);
      lastMatch =
          new Match(text, call.milliseconds().orElse(0), own.message().milliseconds().orElse(0));
    } else if (isCursor || call.portal() == Message.Portal.NAMED) {
      portals.merge(text, new Portals(1, time), (old, one) -> new Portals(old.count() + 1, time));
      if (portals.size() > MOST_PORTALS) {
        portals.remove(portals.keySet().iterator().next());
      }
    } else {
      // The line of a COMMIT can come between a call and its plan.
      if (calls.size() >= (isOneSession ? 2 : MOST_PLANS)) {
        calls.remove(0);
      }
      calls.add(new Call(text, call.withoutText(), time));
    }
    keep(isOneSession ? 0 : MOST_PLANS);
  }

  void finish() {
    keep(0);
  }

  /** The characters that it holds on to. */
  int size() {
    int size = CALL_SIZE * portals.size();
    for (Plan plan : plans) {
      size += plan.message().size();
    }
    return size;
  }

  private boolean takenByCall(long text, double time) {
    for (int i = calls.size() - 1; i >= 0; i--) {
      Message call = calls.get(i).message();
      if (calls.get(i).text() == text
          && (call.portal() != Message.Portal.NONE || time <= call.milliseconds().orElse(time))) {
        calls.remove(i).time().accept(time);
        return true;
      }
    }
    Portals open = portals.remove(text);
    if (open != null) {
      open.time().accept(time);
      if (open.count() > 1) {
        portals.put(text, new Portals(open.count() - 1, open.time()));
      }
    }
    return open != null;
  }

  private void keep(int most) {
    while (plans.size() > most) {
      Plan oldest = plans.removeFirst();
      unmatched.accept(oldest.message(), oldest.searchPath());
    }
  }

  private static long queries(String sql) {
    return sql.indexOf(';') < 0
        ? 1
        : Tokens.of(sql).split(";").stream()
            .filter(statement -> JsonStatementSource.query(sql, statement).isPresent())
            .count();
  }
}
