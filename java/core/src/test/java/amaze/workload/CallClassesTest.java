package amaze.workload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import amaze.workload.CallClasses.Member;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class CallClassesTest {
  @Test
  void heavyAndQuietCallsGetAClassEach() {
    List<Member<String>> classes =
        CallClasses.of(
            List.of(
                call("quiet", "", 3, 1),
                call("quiet too", "", 5, 1),
                call("heavy", "", 9000, 50),
                call("heavier", "", 12_000, 48)),
            4);

    assertThat(classes).extracting(Member::call).containsExactly("heavy", "quiet");
    assertThat(classes.get(0).totals().milliseconds()).isCloseTo(0.98, within(1e-9));
    assertThat(classes.get(0).totals().calls()).isCloseTo(0.5, within(1e-9));
  }

  @Test
  void aHeavyValueGetsAClassEvenIfItsCallLooksLikeTheOthersToday() {
    StatementTotals totals = new StatementTotals(1, 15, 0, 0);
    List<Member<String>> calls =
        List.of(
            new Member<>("quiet", "", "Seq Scan", 1, 9000, 200, 0, totals),
            new Member<>("quiet too", "", "Seq Scan", 1, 9000, 300, 0, totals),
            new Member<>("heavy", "", "Seq Scan", 2, 9000, 8000, 0, totals));

    assertThat(CallClasses.of(calls, 4)).extracting(Member::call).containsExactly("quiet", "heavy");
  }

  @Property
  void nothingIsLostAndContextsStayApart(
      @ForAll long seed, @ForAll @IntRange(min = 1, max = 5) int most) {
    Random random = new Random(seed);
    List<Member<String>> calls =
        IntStream.rangeClosed(0, random.nextInt(20))
            .mapToObj(
                i ->
                    call(
                        "call " + i,
                        "path " + random.nextInt(3),
                        Math.exp(12 * random.nextDouble()),
                        0.01 + random.nextDouble()))
            .toList();
    long contexts = calls.stream().map(Member::context).distinct().count();

    List<Member<String>> classes = CallClasses.of(calls, most);

    assertThat(classes).hasSizeBetween((int) contexts, (int) Math.max(most, contexts));
    assertThat(classes.stream().mapToDouble(each -> each.totals().milliseconds()).sum())
        .isCloseTo(1, within(1e-9));
    assertThat(classes.stream().mapToDouble(each -> each.totals().calls()).sum())
        .isCloseTo(1, within(1e-9));
  }

  private static Member<String> call(
      String name, String context, double rows, double milliseconds) {
    return new Member<>(
        name, context, "Seq Scan", rows, 0, 0, 0, new StatementTotals(1, milliseconds, 0, 0));
  }
}
