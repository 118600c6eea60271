package amaze.bench;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import amaze.advisor.Budget;
import amaze.spi.AmazeException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one advisor chose for one budget.
 *
 * @param effort null for a set from a file
 * @param trial tells one amaze_apply from another. Its indexes may be hidden from some statements,
 *     so its measurement holds for no other advice
 */
record Advice(
    String advisor,
    String budget,
    List<Item> indexes,
    @Nullable AdviceCost effort,
    @Nullable String trial) {
  static final Advice NONE = new Advice("no new indexes", "", List.of(), null, null);

  private static final Pattern FILE_FLAG = Pattern.compile("(?s)(?:([^@=]+)@)?([^@=]+)=(.+)");

  record Item(String ddl, @Nullable Long predictedBytes, @Nullable Double predictedSavingPct) {}

  /**
   * How the advice was got.
   *
   * @param build the build of amaze that gave it
   * @param terms what else it was given: a time limit, or how the queries were recorded
   * @param cutShort whether it reached its time limit
   * @param remarks what the report must say about it
   */
  record AdviceCost(
      String build,
      String terms,
      double seconds,
      long plannerCalls,
      boolean cutShort,
      List<String> remarks,
      @Nullable ModelUse llm,
      @Nullable Double trainingSeconds) {}

  /**
   * What a model did, and how much of it had to be put right.
   *
   * @param notTaken the questions that got no answer of which anything could be used
   * @param corrected those, and the answers of which the guards left out a part
   * @param builtInSteps the changes to the set that the built-in policy made
   * @param safetyNet whether the built-in policy's set was returned in place of the model's
   */
  record ModelUse(
      String model,
      int questions,
      int notTaken,
      int corrected,
      int builtInSteps,
      boolean safetyNet,
      long inputTokens,
      long outputTokens) {}

  /** Reads the set that a --set flag names. */
  static Advice ofFile(String flag) throws IOException {
    Matcher parts = FILE_FLAG.matcher(flag);
    if (!parts.matches() || !Files.isRegularFile(Path.of(parts.group(3)))) {
      throw AmazeException.invalid(
          "--set " + flag + " names no budget and file",
          "Write it as in --set 20%=indexes.sql, or with a name as in --set mine@20%=indexes.sql.");
    }
    Path file = Path.of(parts.group(3));
    String name =
        requireNonNullElse(
            parts.group(1), file.getFileName().toString().replaceFirst("\\.sql$", ""));
    return new Advice(
        name + " (file)",
        spelled(parts.group(2)),
        Queries.statements(file).stream()
            .map(ddl -> new Item(IndexDefinition.of(ddl).sql(), null, null))
            .toList(),
        null,
        null);
  }

  /** A budget in one spelling. A bare number is a percentage. */
  static String spelled(String budget) {
    Budget parsed = Budget.parse(budget.strip().matches("[\\d.]+") ? budget.strip() + "%" : budget);
    return parsed.percent()
        ? parsed.amount().stripTrailingZeros().toPlainString() + "%"
        : budget.replace(" ", "").toUpperCase(Locale.ROOT);
  }

  String label() {
    return budget.isEmpty() ? advisor : advisor + " at " + budget;
  }

  /** After amaze_apply, which took so long and left these indexes. */
  Advice applied(List<Item> standing, double seconds, List<String> remarks) {
    AdviceCost cost = requireNonNull(effort);
    return new Advice(
        advisor,
        budget,
        standing,
        new AdviceCost(
            cost.build(),
            cost.terms(),
            cost.seconds() + seconds,
            cost.plannerCalls(),
            cost.cutShort(),
            Stream.concat(cost.remarks().stream(), remarks.stream()).toList(),
            cost.llm(),
            cost.trainingSeconds()),
        UUID.randomUUID().toString());
  }

  Set<IndexDefinition> set() {
    Set<IndexDefinition> set = new LinkedHashSet<>();
    indexes.forEach(item -> set.add(IndexDefinition.of(item.ddl())));
    return set;
  }
}
