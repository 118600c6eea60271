package amaze.snapshot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import amaze.snapshot.ComparableValues.Use;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;

class ComparableValuesTest {
  private static final Instant NOW = Instant.parse("2025-06-01T12:00:00Z");
  private static final List<Use> USES =
      List.of(Use.COMPARED, Use.BOUND, Use.BOUND, Use.INTERPOLATED, Use.COMPARED, Use.FIXED);

  @Property(seed = "1", tries = 300)
  void orderedValuesKeepTheirOrderAndTheSchemasConstantsStay(
      @ForAll @Size(max = 60) Set<@IntRange(min = -30_000, max = 30_000) Integer> numbers,
      @ForAll @IntRange(max = 4) int kind) {
    Scalar type =
        List.of(Scalar.SMALLINT, Scalar.INTEGER, Scalar.FRACTION, Scalar.DATE, Scalar.TIMESTAMPTZ)
            .get(kind);
    BigDecimal unit = new BigDecimal(List.of("1", "1", "0.001", "86400", "60000").get(kind));
    Function<Integer, String> text = number -> type.text(unit.multiply(BigDecimal.valueOf(number)));
    Function<Integer, Use> use = number -> USES.get(Math.floorMod(number, USES.size()));
    ComparableValues values = new ComparableValues(type.family());
    values.store(type);
    numbers.forEach(number -> values.add(type, text.apply(number), use.apply(number)));
    values.assign(List::copyOf, NOW);

    Map<Integer, BigDecimal> standIns = new TreeMap<>();
    for (int number : numbers) {
      String standIn = values.standIn(type, text.apply(number), use.apply(number));
      standIns.put(number, type.toNumber(standIn).orElseThrow());
      if (use.apply(number) == Use.FIXED) {
        assertThat(standIn).isEqualTo(text.apply(number));
      }
      if (type == Scalar.SMALLINT) {
        assertThat(Integer.parseInt(standIn)).isBetween(-32_768, 32_767);
      }
    }
    assertThat(List.copyOf(standIns.values())).isSorted().doesNotHaveDuplicates();
  }

  @Property(seed = "1", tries = 200)
  void standInsTellNothingButTheOrder(
      @ForAll @Size(max = 40) Set<@IntRange(min = 1, max = 40_000) Integer> numbers) {
    assertThat(standIns(numbers.stream().map(number -> number * number + 17).toList()))
        .isEqualTo(standIns(numbers));
  }

  @Test
  void aConstantKeepsItsPlaceInItsBucketUnlessThatWouldShowIt() {
    ComparableValues values = new ComparableValues(Scalar.Family.NUMBER);
    Map.of(
            "100",
            Use.BOUND,
            "500",
            Use.BOUND,
            "200",
            Use.INTERPOLATED,
            "-1000",
            Use.FIXED,
            "-123",
            Use.INTERPOLATED)
        .forEach((text, use) -> values.add(Scalar.INTEGER, text, use));
    values.assign(List::copyOf, NOW);
    Function<String, Double> standIn =
        text -> Double.parseDouble(values.standIn(Scalar.INTEGER, text, Use.COMPARED));
    assertThat(
            (standIn.apply("200") - standIn.apply("100"))
                / (standIn.apply("500") - standIn.apply("100")))
        .isCloseTo(0.25, within(0.001));
    assertThat(standIn.apply("-123")).isEqualTo(-500);
  }

  @Property(seed = "1", tries = 500)
  void textsKeepTheirOrderAndWidthAndPatternsTheirMatches(
      @ForAll @Size(max = 30) Set<@Chars({'K', 'L', 'M'}) @StringLength(max = 12) String> texts,
      @ForAll @Size(max = 3)
          Set<@Chars({'K', 'L', '%', '_'}) @StringLength(max = 4) String> patterns) {
    ComparableValues values = new ComparableValues(Scalar.Family.TEXT);
    texts.forEach(text -> values.add(Scalar.TEXT, text, Use.COMPARED));
    patterns.forEach(pattern -> values.add(Scalar.TEXT, pattern, Use.PATTERN));
    values.assign(all -> all.stream().sorted().toList(), NOW);
    Function<String, String> standIn = text -> values.standIn(Scalar.TEXT, text, Use.COMPARED);

    assertThat(texts.stream().sorted().map(standIn))
        .isSorted()
        .doesNotHaveDuplicates()
        .noneMatch(text -> text.matches(".*[KLM].*"));
    for (String text : texts) {
      if (patterns.isEmpty() && text.length() >= 3) {
        assertThat(standIn.apply(text)).hasSameSizeAs(text);
      }
      for (String pattern : text.isEmpty() ? Set.<String>of() : patterns) {
        assertThat(like(standIn.apply(text), values.standIn(Scalar.TEXT, pattern, Use.PATTERN)))
            .as("%s LIKE %s", text, pattern)
            .isEqualTo(like(text, pattern));
      }
    }
  }

  private static List<String> standIns(Collection<Integer> numbers) {
    ComparableValues values = new ComparableValues(Scalar.Family.NUMBER);
    numbers.forEach(number -> values.add(Scalar.INTEGER, number.toString(), Use.COMPARED));
    values.assign(List::copyOf, NOW);
    return numbers.stream()
        .map(number -> values.standIn(Scalar.INTEGER, number.toString(), Use.COMPARED))
        .toList();
  }

  private static boolean like(String text, String pattern) {
    return text.matches(pattern.replace("%", ".*").replace('_', '.'));
  }
}
