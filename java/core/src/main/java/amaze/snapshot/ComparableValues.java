package amaze.snapshot;

import static java.util.stream.Collectors.toSet;

import amaze.snapshot.Scalar.Family;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Collection;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * The scalars of some columns that are compared with each other, and of the constants that they are
 * compared with. Equal ones get the same stand-in, and their order stays.
 */
final class ComparableValues {
  /** What the planner does with a value. */
  enum Use {
    COMPARED,
    /** A bound of a histogram in which a constant is looked up. */
    BOUND,
    INTERPOLATED,
    PATTERN,
    /** A constant of the schema, which stays. */
    FIXED
  }

  private static final int STEP = 1000;

  private record Value(Scalar type, String text, Use use) {}

  private final Family family;
  private final Set<Value> values = new HashSet<>();
  private final Set<Scalar> types = EnumSet.noneOf(Scalar.class);
  private final Set<Scalar> stored = EnumSet.noneOf(Scalar.class);
  private Map<BigDecimal, BigDecimal> ordinals = Map.of();
  private final Map<String, Integer> ranks = new HashMap<>();
  private Optional<TextStandIns> texts = Optional.empty();

  ComparableValues(Family family) {
    this.family = family;
  }

  /** Every stand-in must fit a column of this type. */
  void store(Scalar type) {
    stored.add(type);
  }

  void add(Scalar type, String text, Use use) {
    types.add(type);
    values.add(new Value(type, text, use));
  }

  /** After the last value has been added. The sorter gives the server's order. */
  void assign(Function<Collection<String>, List<String>> sorter, Instant now) {
    switch (family) {
      case TEXT -> {
        Set<String> all = keys(EnumSet.complementOf(EnumSet.of(Use.PATTERN)));
        texts =
            Optional.of(
                new TextStandIns(all, keys(Set.of(Use.PATTERN)), keys(Set.of(Use.FIXED)), sorter));
      }
      case RANKED ->
          sorter
              .apply(keys(EnumSet.complementOf(EnumSet.of(Use.FIXED))))
              .forEach(text -> ranks.put(text, ranks.size() + 1));
      case LABEL, OTHER -> {}
      default -> assignOrdinals(now);
    }
  }

  String standIn(Scalar type, String text, Use use) {
    return switch (family) {
      case TEXT ->
          use == Use.PATTERN
              ? texts.orElseThrow().ofPattern(key(text))
              : texts.orElseThrow().of(key(text));
      case RANKED -> type.text(BigDecimal.valueOf(ranks.getOrDefault(text, 0)));
      case LABEL -> text;
      case OTHER -> throw new IllegalArgumentException("no stand-in for a value of this type");
      default -> {
        if (text.matches("(?i)-?infinity|nan")) {
          yield text;
        }
        Optional<BigDecimal> real = type.toNumber(text);
        BigDecimal standIn = real.map(ordinals::get).orElse(BigDecimal.ZERO);
        yield real.filter(value -> value.compareTo(standIn) == 0).isPresent()
            ? text
            : type.text(standIn);
      }
    };
  }

  /** A number keeps its sign, and a moment its side of the present. */
  private void assignOrdinals(Instant now) {
    Set<BigDecimal> fixed = ordinals(Set.of(Use.FIXED));
    Set<Scalar> fitted = stored.isEmpty() ? types : stored;
    OrdinalStandIns scale;
    if (family == Family.MOMENT) {
      fixed.add(BigDecimal.valueOf(now.getEpochSecond()).stripTrailingZeros());
      scale =
          new OrdinalStandIns(
              BigDecimal.valueOf(fitted.contains(Scalar.DATE) ? Scalar.DAY : 1),
              (double) STEP * Scalar.DAY,
              1000 * 365.0 * Scalar.DAY);
    } else {
      fixed.add(BigDecimal.ZERO);

      double beyond =
          fixed.stream().mapToDouble(value -> value.abs().doubleValue()).max().orElse(0);
      double most =
          fitted.contains(Scalar.SMALLINT) || types.contains(Scalar.SMALLINT)
              ? Short.MAX_VALUE
              : Integer.MAX_VALUE;
      scale =
          new OrdinalStandIns(
              fitted.equals(Set.of(Scalar.FRACTION)) ? BigDecimal.ZERO : BigDecimal.ONE,
              STEP,
              beyond < most ? most - beyond : most);
    }
    Set<BigDecimal> all = ordinals(EnumSet.allOf(Use.class));
    Set<BigDecimal> bounds = ordinals(Set.of(Use.BOUND));
    ordinals =
        scale.of(all, fixed, bounds.isEmpty() ? all : bounds, ordinals(Set.of(Use.INTERPOLATED)));
  }

  private Set<BigDecimal> ordinals(Set<Use> uses) {
    Set<BigDecimal> found = new HashSet<>();
    values.stream()
        .filter(value -> uses.contains(value.use()))
        .forEach(value -> value.type().toNumber(value.text()).ifPresent(found::add));
    return found;
  }

  private Set<String> keys(Set<Use> uses) {
    return values.stream()
        .filter(value -> uses.contains(value.use()))
        .map(value -> key(value.text()))
        .collect(toSet());
  }

  /** The same for texts that the columns take for equal. */
  private String key(String text) {
    String unpadded = types.contains(Scalar.PADDED_TEXT) ? text.stripTrailing() : text;
    return types.contains(Scalar.CASELESS_TEXT) ? unpadded.toLowerCase(Locale.ROOT) : unpadded;
  }
}
