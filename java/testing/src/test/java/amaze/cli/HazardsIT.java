package amaze.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import amaze.sql.Quoting;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Which indexes have which hazards, and that the server agrees. */
class HazardsIT {
  private static final String SCHEMA =
      """
      CREATE EXTENSION pg_trgm;
      CREATE DOMAIN slug AS text CHECK (length(VALUE) <= 40);
      CREATE FUNCTION tidy(text) RETURNS text LANGUAGE sql IMMUTABLE AS 'SELECT lower($1)';
      CREATE TABLE owners (name text PRIMARY KEY);
      CREATE TABLE t (id int, n int, divisor int CHECK (divisor > 0), at timestamp, zoned timestamptz,
        body text, short varchar(255), other varchar(255), third varchar(255), long varchar(2000), price numeric(12, 2),
        amount numeric, bytes bytea, slug slug, checked text CHECK (checked IS NULL OR char_length(checked) < 100),
        sometimes text CHECK (id > 0 OR length(sometimes) < 100), state text CHECK (state IN ('new', 'done')),
        email text UNIQUE, login text UNIQUE, partly text, owner text REFERENCES owners, digits text CHECK (digits::int >= 0),
        doc jsonb, raw json, tags text[], numbers int[], codes varchar(20)[], words tsvector, span tstzrange, amounts numrange);
      CREATE INDEX ON t (partly) WHERE id > 0;
      INSERT INTO t (id) VALUES (1);
      ANALYZE t
      """;

  private static final List<String> SAFE =
      List.of(
          "(id, at)",
          "(short, other)",
          "(price)",
          "(slug)",
          "(checked)",
          "(state, at)",
          "(email, id)",
          "(owner, at)",
          "(lower(email))",
          "(upper(short))",
          "(md5(body))",
          "(left(body, 100))",
          "((at::date))",
          "((n::bigint))",
          "((n::text))",
          "((n % 10))",
          "((n / divisor))",
          "((digits::int))",
          "(date_trunc('month', at))",
          "(extract(year FROM at))",
          "(((zoned AT TIME ZONE 'UTC')::date))",
          "(coalesce(short, ''))",
          "(id) WHERE body <> 'x'",
          "USING hash (body)",
          "USING hash ((doc ->> 'key'))",
          "USING hash (btrim(lower(body)))",
          "USING gin (doc)",
          "USING gin (doc jsonb_path_ops)",
          "USING gin (body gin_trgm_ops)",
          "USING gin (numbers)",
          "USING gin (codes)",
          "USING gin (words)",
          "USING gin (to_tsvector('simple', short))",
          "USING gist (span)");

  private static final List<String> TOO_LONG =
      List.of(
          "(body)",
          "(long)",
          "(short, other, third)",
          "(amount)",
          "(bytes)",
          "(sometimes)",
          "(partly)",
          "(email, login)",
          "(email, short)",
          "(id) INCLUDE (body)",
          "(body text_pattern_ops)",
          "(lower(body))",
          "((doc ->> 'key'))",
          "((short || body))",
          "(tags)",
          "(words)",
          "USING gin (tags)",
          "USING brin (body)",
          "USING gist (amounts)",
          "USING gist (body gist_trgm_ops)");

  private static final List<String> FAILING =
      List.of(
          "((short::int))",
          "(((doc ->> 'key')::uuid))",
          "((id / n))",
          "((id % n))",
          "((id + n))",
          "((id * 2))",
          "((price::smallint))",
          "(abs(n))",
          "(sqrt(n))",
          "((at + interval '1 day'))",
          "(jsonb_array_length(doc))",
          "USING hash ((raw ->> 'key'))",
          "USING gin (to_tsvector('simple', body))",
          "USING gin ((setweight(to_tsvector('simple', short), 'A') || to_tsvector('simple', body)))",
          "USING hash (regexp_replace(body, 'a', 'b'))",
          "USING gist (int4range(id, n))");

  @AutoClose private final Client dba = Client.withAmaze(SCHEMA);

  @Test
  void followFromTypesAndConstraints() {
    Map<String, String> expected = new LinkedHashMap<>();
    SAFE.forEach(index -> expected.put(index, ""));
    TOO_LONG.forEach(index -> expected.put(index, "entry_size"));
    FAILING.forEach(index -> expected.put(index, "failing_expression"));
    expected.put("(tidy(short))", "user_function");
    expected.put("(id) WHERE n / id > 1", "failing_expression");

    Map<String, String> found = new LinkedHashMap<>();
    reasons(List.copyOf(expected.keySet()))
        .forEach(
            (index, reason) ->
                found.put(index, String.join(" ", matches("Hazard (\\w+):", reason))));

    assertThat(found).containsAllEntriesOf(expected);
  }

  @Test
  void theSafeOnesTakeTheMostHostileRow() {
    SAFE.forEach(index -> dba.run("CREATE INDEX ON t " + index));
    dba.run(
        Hostile.FUNCTIONS,
        "INSERT INTO owners VALUES (noise(2000))",
        "INSERT INTO t (id, n, divisor, at, zoned, body, short, other, price, slug, checked, email, owner, doc, numbers, codes, words, span)"
            + " SELECT 2, -2147483648, 1, '294276-12-31 23:59', '4713-01-01 BC', noise(100000), wide(255), wide(255), 9999999999.99,"
            + " wide(40), wide(99), noise(2000), name, jsonb_build_object('key', noise(9000), noise(9000), 1), '{1, NULL}',"
            + " ARRAY[wide(20)], to_tsvector('simple', noise(2000)), '(,)' FROM owners");

    assertThat(dba.value("SELECT count(*) FROM t")).isEqualTo("2");
  }

  @Test
  void thePrintedConstraintMakesTheIndexSafe() {
    List<String> hazardous = Stream.concat(TOO_LONG.stream(), FAILING.stream()).toList();
    List<String> remedies =
        reasons(hazardous).values().stream()
            .flatMap(reason -> matches("(ALTER TABLE .*? NOT VALID;)", reason).stream())
            .toList();
    assertThat(remedies).hasSameSizeAs(hazardous);

    remedies.forEach(dba::run);

    assertThat(reasons(hazardous))
        .allSatisfy((index, reason) -> assertThat(reason).as(index).doesNotContain("Hazard"));
  }

  @Test
  void thePrintedConstraintRefusesNoRowThatTheIndexWouldTake() {
    List<String> indexes =
        List.of(
            "USING gin ((setweight(to_tsvector('simple', short), 'A') || to_tsvector('simple', body)))",
            "USING hash (regexp_replace(body, 'a', 'b'))",
            "(regexp_replace(left(body, 1500), 'a', 'b'))");
    reasons(indexes)
        .values()
        .forEach(reason -> matches("(ALTER TABLE .*? NOT VALID;)", reason).forEach(dba::run));
    indexes.forEach(index -> dba.run("CREATE INDEX ON t " + index));

    dba.run(
        "INSERT INTO t (id, short, body) SELECT 2, 'title', string_agg(md5(g::text), ' ') FROM generate_series(1, 500) g");

    assertThat(dba.value("SELECT count(*) FROM t")).isEqualTo("2");
  }

  @Test
  void aHazardThatASafeFormAvoidsDoesNotComeBackInANarrowerIndex() {
    dba.run(
        "CREATE TABLE jobs AS SELECT g AS id, 'queue ' || g % 60 AS queue, g % 4999 AS due, repeat('n', 60) AS body FROM generate_series(1, 60000) g",
        "ANALYZE jobs");

    List<String> advice =
        dba.advice(
            "'1GB', ARRAY['SELECT * FROM jobs WHERE queue = ''queue 7'' AND due < 100 ORDER BY due LIMIT 5']");

    assertThat(advice).isNotEmpty().doesNotContain("public.jobs (queue)");
  }

  @Test
  void aScriptHasThemAsCommentsAndBuildsPartitionByPartition() {
    dba.run(
        "CREATE TABLE p (id int, code text) PARTITION BY HASH (id)",
        "CREATE TABLE p0 PARTITION OF p FOR VALUES WITH (MODULUS 2, REMAINDER 0)",
        "CREATE TABLE p1 PARTITION OF p FOR VALUES WITH (MODULUS 2, REMAINDER 1) PARTITION BY RANGE (id)",
        "CREATE TABLE \"p1\nrest\" PARTITION OF p1 DEFAULT",
        "INSERT INTO p SELECT g, g FROM generate_series(1, 20000) g",
        "ANALYZE p");
    dba.repeat(5, "SELECT * FROM p WHERE code::int = %d");

    List<String> script =
        Cluster.shared()
            .amaze(dba.database(), "recommend", "--budget", "1GB", "--format", "sql")
            .text()
            .lines()
            .toList();

    assertThat(script.get(0)).startsWith("-- Hazard failing_expression");
    assertThat(script)
        .filteredOn(line -> line.startsWith("CREATE"))
        .hasSize(4)
        .allMatch(line -> line.matches(".*(CONCURRENTLY| ON ONLY ).*"));
    script.forEach(dba::run);
    assertThat(Builds.indexes(dba))
        .filteredOn(name -> name.startsWith("amaze_"))
        .hasSize(4)
        .noneMatch(name -> name.endsWith("INVALID"));
  }

  @Test
  void aMaterializedViewIsOfferedNoConstraint() {
    dba.run("CREATE MATERIALIZED VIEW m AS SELECT body FROM t");

    assertThat(dba.value("SELECT reason FROM amaze_evaluate(ARRAY['CREATE INDEX ON m (body)'])"))
        .contains("entry_size", "REFRESH")
        .doesNotContain("CHECK");
  }

  @Test
  void aFunctionThatNeedsTheSearchPathIsNotSaidToFailOnRows() {
    dba.run(
        Client.ORDERS,
        "CREATE FUNCTION key_of(int) RETURNS text LANGUAGE plpgsql IMMUTABLE AS 'BEGIN RETURN tidy($1::text); END'");
    String arguments = "'1GB', ARRAY['SELECT * FROM orders WHERE key_of(id) = ''7''']";

    assertThat(dba.advice(arguments)).isEmpty();
    assertThat(dba.messages().toString())
        .contains("needs the application's search_path")
        .doesNotContain("fails on some rows");

    dba.run("ALTER FUNCTION key_of SET search_path = public");
    assertThat(dba.advice(arguments)).containsExactly("public.orders (public.key_of(id))");
  }

  private Map<String, String> reasons(List<String> indexes) {
    String list =
        IntStream.range(0, indexes.size())
            .mapToObj(i -> Quoting.literal("CREATE INDEX i" + i + " ON t " + indexes.get(i)))
            .collect(joining(", "));
    Map<String, String> reasons = new LinkedHashMap<>();
    dba.rows(
            "SELECT index_name, reason FROM amaze_evaluate(ARRAY["
                + list
                + "], ARRAY['TABLE owners'])")
        .forEach(
            row ->
                reasons.put(
                    indexes.get(Integer.parseInt(row.get("index_name").substring(1))),
                    row.get("reason")));
    return reasons;
  }

  private static List<String> matches(String pattern, String text) {
    return Pattern.compile(pattern).matcher(text).results().map(found -> found.group(1)).toList();
  }
}
