package amaze.bench;

import static java.util.stream.Collectors.joining;

import amaze.baseline.Heuristic;
import amaze.baseline.LlmIdxAdvis;
import amaze.spi.AmazeException;
import amaze.text.Json;
import amaze.text.Phrases;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** An advisor, and how the benchmark runs it. */
record BenchmarkedAdvisor(String name) {
  static final BenchmarkedAdvisor AMAZE = new BenchmarkedAdvisor("amaze");
  static final BenchmarkedAdvisor RECORDED = new BenchmarkedAdvisor("amaze+recorded");
  static final BenchmarkedAdvisor SAMPLED = new BenchmarkedAdvisor("amaze+sampled");
  static final BenchmarkedAdvisor TRIALS = new BenchmarkedAdvisor("amaze+trials");
  static final BenchmarkedAdvisor MEASURE = new BenchmarkedAdvisor("amaze+measure");
  static final BenchmarkedAdvisor QUARTER = new BenchmarkedAdvisor("amaze+quarter");
  static final BenchmarkedAdvisor VALUES = new BenchmarkedAdvisor("amaze+values");
  static final BenchmarkedAdvisor NO_INDICATOR = new BenchmarkedAdvisor("amaze+no-indicator");
  static final BenchmarkedAdvisor EXTEND = new BenchmarkedAdvisor("extend");
  static final BenchmarkedAdvisor EXTEND_VALUES = new BenchmarkedAdvisor("extend+values");

  /** amaze under a second ANALYZE, a third, and so on. */
  static final List<BenchmarkedAdvisor> REANALYZED =
      IntStream.rangeClosed(2, 9)
          .mapToObj(n -> new BenchmarkedAdvisor("amaze+analyze" + n))
          .toList();

  static final List<String> BASELINES = Heuristic.ALL.stream().map(Heuristic::name).toList();

  /** Those that the lab trains first. */
  static final List<String> LEARNED = List.of("swirl", "balance", "dqn", "drlindex");

  static final BenchmarkedAdvisor MULTIPLIED = new BenchmarkedAdvisor("amaze+llm+20x");

  /** Scripts answer in a model's place. */
  static final List<BenchmarkedAdvisor> SCRIPTED =
      Stream.of("amaze+hostile", "amaze+random", "amaze+hostile+measure", "amaze+random+measure")
          .map(BenchmarkedAdvisor::new)
          .toList();

  /** Those that ask a language model. */
  static final List<BenchmarkedAdvisor> WITH_MODEL =
      Stream.of(
              "amaze+llm",
              "amaze+llm+measure",
              "amaze+llm+alone",
              "amaze+llm+raw",
              "amaze+llm+one-call",
              "amaze+llm+raw+one-call",
              "amaze+llm+no-indicator",
              MULTIPLIED.name(),
              LlmIdxAdvis.NAME)
          .map(BenchmarkedAdvisor::new)
          .toList();

  private static final String SIZES = "+sizes";
  private static final Duration NO_PRACTICAL_LIMIT = Duration.ofHours(12);

  static List<BenchmarkedAdvisor> all() {
    return Stream.of(
            Stream.of(AMAZE, RECORDED, SAMPLED, TRIALS, MEASURE, NO_INDICATOR, QUARTER, VALUES),
            REANALYZED.stream(),
            BASELINES.stream()
                .flatMap(name -> Stream.of(name, name + SIZES))
                .map(BenchmarkedAdvisor::new),
            Stream.of(EXTEND_VALUES),
            LEARNED.stream().map(BenchmarkedAdvisor::new),
            SCRIPTED.stream(),
            WITH_MODEL.stream())
        .flatMap(some -> some)
        .toList();
  }

  /** amaze from files and from pg_stat_statements, and each baseline with both kinds of sizes. */
  static List<BenchmarkedAdvisor> standard() {
    return all().stream()
        .filter(
            each ->
                each.equals(AMAZE)
                    || each.equals(RECORDED)
                    || BASELINES.contains(each.name)
                    || each.hasOurSizes())
        .toList();
  }

  static List<BenchmarkedAdvisor> named(List<String> names) {
    Set<BenchmarkedAdvisor> chosen = new LinkedHashSet<>();
    for (String given : names) {
      String name = given.strip().toLowerCase(Locale.ROOT);
      if (name.equals("all")) {
        chosen.addAll(standard());
        chosen.addAll(List.of(SAMPLED, TRIALS, MEASURE, NO_INDICATOR, QUARTER));
      } else if (name.equals("learned")) {
        LEARNED.forEach(each -> chosen.add(new BenchmarkedAdvisor(each)));
      } else if (name.equals("llm")) {
        WITH_MODEL.stream().filter(each -> !each.measures()).forEach(chosen::add);
      } else if (all().contains(new BenchmarkedAdvisor(name))) {
        chosen.add(new BenchmarkedAdvisor(name));
      } else if (!name.equals("none")) {
        throw AmazeException.invalid(
            "unknown advisor " + Phrases.quoted(given),
            all().stream()
                .map(BenchmarkedAdvisor::name)
                .collect(joining(", ", "Use all, learned, llm, none, or some of ", ".")));
      }
    }
    return List.copyOf(chosen);
  }

  /** Its name for --advisor. */
  String algorithm() {
    return name.replaceFirst("\\+.*", "");
  }

  /** Its place in a report. Sets from files come last. */
  int place() {
    return Math.floorMod(all().indexOf(this), Integer.MAX_VALUE);
  }

  /** Without a language model. */
  boolean isAmaze() {
    return algorithm().equals(AMAZE.name) && !hasModel() && all().contains(this);
  }

  /** Whether it reads what the server has recorded, and no files. */
  boolean readsRecords() {
    return equals(RECORDED) || needsPreload();
  }

  boolean needsPreload() {
    return equals(SAMPLED) || equals(TRIALS);
  }

  boolean analyzesAgain() {
    return REANALYZED.contains(this);
  }

  /** Whether it changes the database. */
  boolean needsCopy() {
    return needsPreload() || analyzesAgain() || measures();
  }

  boolean measures() {
    return name.endsWith("+measure");
  }

  Optional<ScriptedAnswers.Script> script() {
    return Optional.of(
            name.contains("+hostile")
                ? ScriptedAnswers.Script.HOSTILE
                : ScriptedAnswers.Script.RANDOM)
        .filter(any -> SCRIPTED.contains(this));
  }

  /** Whether it gets the other values too. Then only the speed of its advice is of interest. */
  boolean seesAllValues() {
    return equals(VALUES) || equals(EXTEND_VALUES);
  }

  /** Whether the timing stage builds its indexes. Those of trials are timed where they stand. */
  boolean isTimedAsSet() {
    return !seesAllValues() && !equals(TRIALS);
  }

  boolean hasOurSizes() {
    return name.endsWith(SIZES);
  }

  boolean learns() {
    return LEARNED.contains(name);
  }

  boolean hasModel() {
    return WITH_MODEL.contains(this);
  }

  /**
   * Its --options. The paper's method and its ablations run alone, since the built-in policy would
   * hide what they change.
   */
  ObjectNode options() {
    ObjectNode options = Json.object();
    if (hasOurSizes()) {
      options.put("sizes", "amaze");
    }
    if (measures()) {
      options.put("measure", true);
    }
    if (name.startsWith("amaze+llm+") && !measures()) {
      options
          .put("paper", true)
          .put("fill", false)
          .put("safety_net", false)
          .put("raw_workload", name.contains("+raw"))
          .put("one_call", name.contains("+one-call"));
    }
    if (name.endsWith("+no-indicator")) {
      options.put("indicator", false);
    }
    return options;
  }

  /** A baseline as it was published, or a set from a file. */
  boolean isPeer() {
    return BASELINES.contains(name)
        || learns()
        || name.equals(LlmIdxAdvis.NAME)
        || !all().contains(this);
  }

  /** Empty for amaze, which runs with its defaults, and for those that only ask a network. */
  Optional<Duration> timeLimit(Duration forSearches) {
    if (hasModel()) {
      return Optional.of(NO_PRACTICAL_LIMIT);
    }
    if (learns()) {
      return Optional.empty();
    }
    return switch (algorithm()) {
      case "amaze" -> Optional.empty();
      case "extend", "db2advis" -> Optional.of(NO_PRACTICAL_LIMIT);
      default -> Optional.of(forSearches);
    };
  }

  String heap() {
    return algorithm().equals(AMAZE.name()) ? "-Xmx256m" : "-Xmx2g";
  }
}
