package amaze.lab.learned;

import amaze.spi.AmazeException;
import amaze.text.Phrases;
import java.util.List;
import java.util.stream.Stream;

/**
 * A learning advisor as it was published, or with one of the switches of section VI-A of the TRAP
 * paper, as in "swirl+coarse". Without pruning a move must still be new, and fit.
 */
public final class AdvisorVariant {
  private static final List<RlAdvisorSpec> SPECS =
      List.of(new Swirl(), new Balance(), new Dqn(), new DrlIndex());

  private final String name;
  private final RlAdvisorSpec spec;

  private AdvisorVariant(RlAdvisorSpec spec, String change) {
    this.spec = spec;
    name = spec.name() + change;
  }

  public static List<String> published() {
    return SPECS.stream().map(RlAdvisorSpec::name).toList();
  }

  public static List<String> names() {
    return all().map(AdvisorVariant::name).toList();
  }

  public static AdvisorVariant named(String name) {
    return all()
        .filter(variant -> variant.name.equalsIgnoreCase(name.strip()))
        .findFirst()
        .orElseThrow(
            () ->
                AmazeException.invalid(
                    Phrases.quoted(name) + " is no advisor that learns",
                    "Those are " + String.join(", ", names()) + "."));
  }

  public String name() {
    return name;
  }

  RlAdvisorSpec spec() {
    return spec;
  }

  boolean seesPlans() {
    return spec.seesPlans() ? !name.endsWith("+coarse") : name.endsWith("+fine");
  }

  boolean prunes() {
    return spec.prunes() && !name.endsWith("+unpruned");
  }

  private static Stream<AdvisorVariant> all() {
    return SPECS.stream()
        .flatMap(
            spec ->
                Stream.concat(
                        Stream.of("", spec.seesPlans() ? "+coarse" : "+fine"),
                        Stream.of("+unpruned").filter(any -> spec.prunes()))
                    .map(change -> new AdvisorVariant(spec, change)));
  }
}
