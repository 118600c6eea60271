package amaze.lab;

import amaze.bench.Client;
import amaze.sql.Script;
import amaze.sql.Tokens;
import amaze.text.Resources;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A database's statements, in two pools that share none: one to train on, and one to test. */
public record Corpus(List<String> training, List<String> test) {
  private static final Pattern PLACE = Pattern.compile(":(\\w+\\.\\w+)");

  /**
   * TPC-H and TPC-DS get drawn queries, and the shop its transactions with drawn values. The
   * training has so many times the size of the test.
   */
  public static Corpus of(
      BenchmarkDatabase database,
      Client client,
      AdvisorSession session,
      int size,
      int pools,
      Random random) {
    Supplier<String> source;
    if (database == BenchmarkDatabase.SHOP) {
      List<String> templates = Script.statements(Resources.text(Corpus.class, "transactions.sql"));
      Map<String, List<String>> samples = new HashMap<>();
      Function<String, List<String>> sample =
          column -> samples.computeIfAbsent(column, any -> sample(column, client));
      source = () -> withDrawnValues(SeededRandom.of(templates, random), sample, random);
    } else {
      QueryGenerator generator = new QueryGenerator(client, database.references());
      source = () -> generator.plain(random);
    }
    List<String> all =
        Stream.generate(source)
            .distinct()
            .filter(session::canPlan)
            .limit((1L + pools) * size)
            .toList();
    List<String> test = all.subList(size, 2 * size);
    return new Corpus(
        Stream.concat(all.stream().limit(size), all.stream().skip(2L * size)).toList(), test);
  }

  public static <T> List<T> workload(List<T> pool, int least, int most, Random random) {
    return List.copyOf(SeededRandom.some(pool, least + random.nextInt(most - least + 1), random));
  }

  /** A place such as :orders.status takes the value of a drawn row. */
  private static String withDrawnValues(
      String template, Function<String, List<String>> sample, Random random) {
    return PLACE
        .matcher(Tokens.of(template).text())
        .replaceAll(
            place ->
                Matcher.quoteReplacement(SeededRandom.of(sample.apply(place.group(1)), random)));
  }

  private static List<String> sample(String column, Client client) {
    String table = column.substring(0, column.indexOf('.'));
    return client.column(
        ("SELECT quote_literal(" + column + ") FROM " + table)
            + (" WHERE " + column + " IS NOT NULL ORDER BY hashtid(ctid), ctid LIMIT 500"));
  }
}
