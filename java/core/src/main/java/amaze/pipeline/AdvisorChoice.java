package amaze.pipeline;

import amaze.advisor.Advisor;
import amaze.agent.AgentAdvisor;
import amaze.baseline.BaselineAdvisor;
import amaze.baseline.Heuristic;
import amaze.baseline.LlmIdxAdvis;
import amaze.baseline.SizeSource;
import amaze.catalog.Table;
import amaze.llm.LlmSettings;
import amaze.llm.ModelSource;
import amaze.search.SearchAdvisor;
import amaze.spi.AmazeException;
import amaze.text.Arguments;
import amaze.text.Phrases;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** The argument advisor, with the options that only some advisors take. */
public record AdvisorChoice(
    String name, SizeSource sizes, boolean interaction, boolean driftAware, ModelOptions model) {
  public static final List<String> OPTIONS = List.of("sizes", "interaction", "drift_aware");

  private static final String AMAZE = "amaze";

  public static List<String> names() {
    List<String> names = new ArrayList<>(List.of(AMAZE));
    Heuristic.ALL.forEach(heuristic -> names.add(heuristic.name()));
    names.add(LlmIdxAdvis.NAME);
    return names;
  }

  /** The advisor that the arguments name, as amaze spells it. */
  public static String name(Arguments arguments) {
    String given = arguments.text("advisor").orElse(AMAZE);
    String hint = "The advisors are " + String.join(", ", names()) + ".";
    return names().stream()
        .filter(given.strip()::equalsIgnoreCase)
        .findFirst()
        .orElseThrow(
            () -> AmazeException.invalid("unknown advisor " + Phrases.quoted(given), hint));
  }

  static AdvisorChoice parse(Arguments arguments, Arguments options, LlmSettings llm) {
    String name = name(arguments);
    boolean baseline = !name.equals(AMAZE);
    ModelOptions model = new ModelOptions(options, llm);
    if (baseline) {
      model.checkBaseline(name);
    }
    SizeSource sizes =
        options
            .text("sizes")
            .map(SizeSource::parse)
            .orElse(baseline ? SizeSource.HYPOPG : SizeSource.AMAZE);
    if (!baseline && sizes == SizeSource.HYPOPG) {
      throw AmazeException.invalid(
          "the advisor amaze cannot count its budget in HypoPG's sizes",
          "Leave the option sizes out, or choose a baseline such as the advisor extend.");
    }
    String hint = "Leave it out for " + name + ".";
    boolean driftAware = options.flag("drift_aware");
    if (driftAware && baseline) {
      throw AmazeException.invalid("the option drift_aware is for the advisor amaze", hint);
    }
    boolean interaction = options.flag("interaction", true);
    if (!interaction && Heuristic.named(name).isEmpty()) {
      throw AmazeException.invalid(
          "the option interaction is for a heuristic such as extend", hint);
    }
    return new AdvisorChoice(name, sizes, interaction, driftAware, model);
  }

  /** amaze, without a language model. */
  public static AdvisorChoice builtIn(boolean driftAware) {
    ModelOptions none = new ModelOptions(Arguments.NONE, ModelOptions.NO_MODEL);
    return new AdvisorChoice(AMAZE, SizeSource.AMAZE, true, driftAware, none);
  }

  boolean isBaseline() {
    return !name.equals(AMAZE);
  }

  Advisor create(Pipeline pipeline) {
    Predicate<Table> tables = pipeline.scope().tables();
    Optional<ModelSource> source = model.source(pipeline.server().session(), pipeline.events());
    if (!isBaseline()) {
      ProposalCheck check = new ProposalCheck(pipeline.scope(), pipeline.options().width());
      return source
          .<Advisor>map(its -> new AgentAdvisor(its, model.ablation(), check))
          .orElse(new SearchAdvisor());
    }
    int width = pipeline.options().maxColumns().orElse(BaselineAdvisor.USUAL_WIDTH);
    return Heuristic.named(name)
        .<Advisor>map(
            heuristic -> new BaselineAdvisor(heuristic, tables, width, sizes, interaction))
        .orElseGet(() -> new LlmIdxAdvis(source.orElseThrow(), tables, width, sizes));
  }
}
