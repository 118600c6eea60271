package amaze.migration;

import static org.assertj.core.api.Assertions.assertThat;

import amaze.text.Json;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MigrationToolTest {
  private static final String PLAIN = "CREATE INDEX CONCURRENTLY amaze_x ON public.shop_order (a);";

  @Test
  void aNameDependsOnTheDefinitionAloneAndSuitsDjango() {
    String start = "CREATE INDEX CONCURRENTLY amaze_2024_a_table_with_a_long_name_a_partial";
    String first = start + " ON public.t (a) WHERE b = 1";
    List<String> names = names(first, start + "_2 ON public.t (a) WHERE b = 2");

    assertThat(names)
        .hasSize(2)
        .doesNotHaveDuplicates()
        .allMatch(it -> it.matches("[a-z]\\w{1,29}"));
    assertThat(
            names(start + "_2 ON public.t (a) WHERE b = 2", first.replace("partial", "partial_2")))
        .containsExactlyInAnyOrderElementsOf(names);
  }

  @Test
  void djangoFollowsEachAppThatHasOneOfTheTables() {
    List<String> applied =
        List.of(
            "auth.0012_a",
            "blog.0001_a",
            "shop.0002_b",
            "shop.0003_c",
            "shop.0001_squashed_0002_b");
    String users = "CREATE INDEX CONCURRENTLY amaze_y ON public.auth_user (email);";
    Migration migration = write(MigrationTool.DJANGO, List.of(), applied, users, PLAIN);

    assertThat(migration.files().get(0).name()).startsWith("0004_");
    assertThat(migration.text())
        .contains("(\"auth\", \"0012_a\")", "(\"shop\", \"0003_c\")", "model_name=\"order\"")
        .doesNotContain("blog", "model_name=\"user\"");
    assertThat(write(MigrationTool.DJANGO, List.of("shop.0007_d"), applied, PLAIN).text())
        .contains("(\"shop\", \"0007_d\")")
        .doesNotContain("0003_c");
  }

  @ParameterizedTest
  @CsvSource({"9 10, V11_", "1_2 1.10, V1.11_", "20200101000000, V20270102030405_"})
  void flywayContinuesTheProjectsVersions(String applied, String next) {
    Migration migration =
        write(MigrationTool.FLYWAY, List.of(), List.of(applied.split(" ")), PLAIN);

    assertThat(migration.files().get(0).name()).startsWith(next);
  }

  @Test
  void aHypertableIsIndexedByChunkWithoutNamingOne() {
    String script =
        "CREATE INDEX amaze_m_a ON ONLY public.m (a) WHERE b;"
            + "CREATE INDEX CONCURRENTLY amaze_m_a_16500 ON _timescaledb_internal._hyper_1_1_chunk (a) WHERE b;";

    assertThat(write(MigrationTool.RAILS, List.of(), List.of(), script).text())
        .contains("ON public.m (a) WITH (timescaledb.transaction_per_chunk) WHERE b")
        .doesNotContain("_hyper_");
  }

  private static List<String> names(String... statements) {
    return Pattern.compile("(?<=IF NOT EXISTS )\\S+")
        .matcher(write(MigrationTool.DJANGO, List.of(), List.of(), statements).text())
        .results()
        .map(MatchResult::group)
        .toList();
  }

  private static Migration write(
      MigrationTool tool, List<String> after, List<String> applied, String... statements) {
    Instant now = Instant.parse("2027-01-02T03:04:05Z");
    return tool.write(
        Stream.of(statements).map(sql -> Json.object().put("ddl", sql)).toList(),
        new Project(after, applied, Set.of(), false, false, now));
  }
}
