package amaze.ingest;

import amaze.sql.Token;
import amaze.sql.Tokens;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;

/** An even sample of a statement's calls, of which the one with the median time is typical. */
final class CallReservoir {
  private static final int MOST = 15;

  record Call(String sql, double milliseconds) {}

  /** Among calls with no times, the order of the texts makes a majority's value the median. */
  private static final Comparator<Call> ORDER =
      Comparator.comparingDouble(Call::milliseconds).thenComparing(Call::sql);

  private final List<Call> calls = new ArrayList<>(1);
  private final Random random = new Random(1);
  private long seen;
  private int bestRank;
  private int size;

  /** Only the best calls are sampled: those with all of their values, then those with a time. */
  void offer(Tokens query, double milliseconds) {
    int rank =
        (query.list().stream().anyMatch(Token::isParameter) ? 0 : 2) + (milliseconds > 0 ? 1 : 0);
    if (rank < bestRank) {
      return;
    }
    if (rank > bestRank) {
      bestRank = rank;
      calls.clear();
      seen = 0;
      size = 0;
    }
    long place = random.nextLong(++seen);
    if (calls.size() == MOST && place < MOST) {
      size -= calls.remove((int) place).sql().length();
    }
    if (calls.size() < MOST) {
      Call call = new Call(renumbered(query), milliseconds);
      calls.add(call);
      size += call.sql().length();
    }
  }

  List<Call> calls() {
    return calls.stream().sorted(ORDER).toList();
  }

  Optional<String> typical() {
    return calls.stream()
        .sorted(ORDER)
        .skip(Math.max(0, calls.size() - 1) / 2)
        .findFirst()
        .map(Call::sql);
  }

  /** Frees all but the typical call. */
  void keepOnlyTypical() {
    if (calls.size() > 1) {
      calls.sort(ORDER);
      Call median = calls.get((calls.size() - 1) / 2);
      calls.clear();
      calls.add(median);
      size = median.sql().length();
    }
  }

  /** The characters that it holds. */
  int size() {
    return size;
  }

  /** The text with its values. The parameters that are left count from 1 with no gaps. */
  private static String renumbered(Tokens query) {
    Map<Integer, Integer> numbers = new HashMap<>();
    return query.text(
        token ->
            token.isParameter()
                ? "$" + numbers.computeIfAbsent(token.parameterNumber(), any -> numbers.size() + 1)
                : token.text());
  }
}
