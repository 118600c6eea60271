package amaze.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the shipped workflows' commands in a repository, all but those that install packages. */
class ReviewWorkflowsIT {
  private static final Pattern VARIABLE =
      Pattern.compile("(?m)^ +([A-Z_0-9]+): \"?([^\"\\n]*)\"?$");
  private static final Pattern SCRIPT =
      Pattern.compile("(?m)^( +)(?:run:|-) \\|\\n((?:\\1 .*\\n)+)");

  /** A deployed migration, and a branch that adds a column and a test which searches it. */
  private static final String REPOSITORY =
      """
      mkdir -p db/migration archive/amaze/bin bin
      printf '#!/bin/sh\\nexec "%s" "$@"\\n' "$ROOT/scripts/amaze" >archive/amaze/bin/amaze
      printf '#!/bin/sh\\necho "$*" >>gh.log\\n' >bin/gh
      chmod +x archive/amaze/bin/amaze bin/gh
      tar -czf amaze.tar.gz -C archive amaze
      commit() { git add db && git -c user.name=a -c user.email=a@example.org commit -qm "$1"; }
      git init -q
      echo 'CREATE TABLE orders (id int, coupon int);' >db/migration/V1__orders.sql
      commit deployed
      git rev-parse HEAD >db/production.commit
      cp "$FILE" db/production.amaze
      echo 'ALTER TABLE orders ADD gift int;' >'db/migration/V2__a gift.sql'
      echo "$MORE" >db/migration/V10__more.sql
      commit change
      sha256sum amaze.tar.gz | cut -d' ' -f1
      """;

  @TempDir private Path folder;
  private final Map<String, String> variables = new HashMap<>();

  @BeforeEach
  void describeTheProject() throws IOException {
    try (Client any = new Client(Cluster.shared(), "postgres", "postgres")) {
      variables.put("POSTGRES", Integer.toString(any.serverVersion()));
    }
    String debian = "type pg_virtualenv curl git && test -d /usr/lib/postgresql/$POSTGRES/bin";
    assumeTrue(
        Cluster.IMAGE.isEmpty() && run(debian).exitCode() == 0,
        "it needs Debian's PostgreSQL, curl and git");
    variables.putAll(QuickJava.ENVIRONMENT);
    variables.putAll(
        Map.of(
            "ROOT",
            Cluster.ROOT.toString(),
            "FILE",
            Shop.snapshot().toString(),
            "PATH",
            folder + "/bin:" + System.getenv("PATH"),
            "PGPORT",
            Integer.toString(Cluster.freePort()),
            "AMAZE_URL",
            folder.resolve("amaze.tar.gz").toUri().toString(),
            "PREPARE_TESTS",
            "cat db/migration/V[12]_* | psql -Xq; psql -Xqc 'UPDATE orders SET id = 1 WHERE coupon = 1'",
            "RUN_TESTS",
            "psql -Xqc 'SELECT * FROM orders WHERE gift = 1'",
            "GITHUB_STEP_SUMMARY",
            "summary.md",
            "GITHUB_REPOSITORY",
            "shop/shop",
            "NUMBER",
            "7"));
  }

  @Test
  void githubFailsOnAnUnindexedQueryAndComments() throws IOException {
    List<String> steps = scripts("github.yml", "");

    List<Outcome> outcomes = steps.stream().map(this::run).toList();

    assertThat(outcomes.stream().map(Outcome::exitCode))
        .as(outcomes.toString())
        .containsExactly(0, 0, 0, 3, 0);
    assertThat(folder.resolve("summary.md"))
        .content()
        .contains("review: 1 finding", "ON public.orders (gift)");
    assertThat(folder.resolve("gh.log"))
        .content()
        .endsWith("repos/shop/shop/issues/7/comments -F body=@review.md\n");
  }

  @Test
  void gitlabPassesOnceTheIndexIsThere() throws IOException {
    Outcome outcome =
        run(String.join("", scripts("gitlab.yml", "CREATE INDEX CONCURRENTLY ON orders (gift);")));

    assertThat(outcome.text()).endsWith("## amaze review: no finding");
    assertThat(outcome.err()).contains("reviewed 2 statements of the migration, 13 of production");
  }

  private List<String> scripts(String name, String migration) throws IOException {
    String workflow = Files.readString(Cluster.ROOT.resolve("docs/ci").resolve(name));
    VARIABLE
        .matcher(workflow)
        .results()
        .forEach(found -> variables.putIfAbsent(found.group(1), found.group(2)));
    variables.put("MORE", migration);
    variables.put("AMAZE_SHA256", run(REPOSITORY).text());
    return SCRIPT
        .matcher(workflow)
        .results()
        .map(found -> found.group(2).replaceAll("(?m)^" + found.group(1) + "  ", ""))
        .filter(script -> !script.contains("apt-get"))
        .toList();
  }

  private Outcome run(String script) {
    return Outcome.of(
        List.of("bash", "-eo", "pipefail", "-c", "cd \"$0\"\n" + script, folder.toString()),
        variables,
        "");
  }
}
