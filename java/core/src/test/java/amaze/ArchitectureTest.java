package amaze;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final String[] PACKAGES =
      Stream.of(
              "spi text sql db catalog index plan cost indicator workload whatif candidate llm advisor search agent family baseline drift history trial apply measure diagnose pipeline snapshot autotune redesign review report migration command"
                  .split(" "))
          .map(name -> "amaze." + name + "..")
          .toArray(String[]::new);

  private static final JavaClasses ENGINE =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("amaze");

  @Test
  void eachPackageUsesOnlyThoseBeforeIt() {
    classes().should().resideInAnyPackage(PACKAGES).check(ENGINE);
    for (int i = 0; i < PACKAGES.length - 1; i++) {
      noClasses()
          .that()
          .resideInAPackage(PACKAGES[i])
          .should()
          .dependOnClassesThat()
          .resideInAnyPackage(Arrays.copyOfRange(PACKAGES, i + 1, PACKAGES.length))
          .check(ENGINE);
    }
  }

  /** What is shown or stored as a saving is a prediction. */
  @Test
  void onlyThoseWhoChooseIndexesSeeThePreferences() {
    noClasses()
        .that()
        .resideOutsideOfPackages(
            "amaze.search..", "amaze.agent..", "amaze.measure..", "amaze.redesign..")
        .should()
        .dependOnClassesThat()
        .haveSimpleName("RiskPolicy")
        .check(ENGINE);
  }

  @Test
  void onlyAHostTalksToADriver() {
    noClasses().should().dependOnClassesThat().resideInAPackage("java.sql").check(ENGINE);
  }

  @Test
  void onlyTheModelsClientUsesTheNetwork() {
    noClasses()
        .that()
        .resideOutsideOfPackage("amaze.llm")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("okhttp3..", "java.net..")
        .check(ENGINE);
  }
}
