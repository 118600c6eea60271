package amaze.review;

import amaze.sql.Quoting;
import amaze.sql.Token;
import amaze.sql.Tokens;
import amaze.text.Resources;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * One statement of a migration, and its file and line.
 *
 * @param generates whether it is a query whose values psql runs as statements
 */
record MigrationStep(String sql, Tokens tokens, String location, boolean generates) {
  /** No plan depends on these, and some would act on the whole cluster. */
  private static final Pattern PASSED_OVER =
      Pattern.compile(
          "(?is)(grant|revoke|reassign|copy|analy[sz]e|checkpoint|discard|security label|comment on extension"
              + "|(create|alter|drop) (role|user|group|publication|subscription|database|default privileges"
              + "|server|event trigger|foreign data wrapper)"
              + "|alter extension \\S+ update|(re)?set (?!(local |session )?(search_path|schema))\\S+)\\b.*"
              + "|alter [^,]* (owner to \\S+|(en|dis)able trigger all)");

  boolean starts(String... words) {
    return tokens.get(0).is(words);
  }

  /** No block or function can hold a concurrent build, so its own words tell. */
  boolean isConcurrent() {
    return generates
        ? sql.matches("(?is).*\\bindex concurrently\\b.*")
        : !starts("refresh") && has(tokens, "concurrently");
  }

  boolean changesRows() {
    return !generates && starts("insert", "update", "delete", "merge", "with");
  }

  /** Whether a table's rows may decide which DDL it runs, as in a loop over tenants. */
  boolean choosesDdlByRows() {
    if (generates) {
      return readsTable(tokens);
    }
    return starts("do")
        && tokens.list().stream()
            .filter(Token::isLiteral)
            .map(
                literal -> Tokens.of(literal.value().replaceAll("(?s)^(\\$\\w*\\$)(.*)\\1$", "$2")))
            .anyMatch(
                body ->
                    readsTable(body)
                        && has(body, "if", "loop", "execute")
                        && has(body, "create", "alter", "drop", "reindex", "execute"));
  }

  private static boolean readsTable(Tokens query) {
    return IntStream.range(1, query.size())
        .filter(i -> query.get(i - 1).is("from", "join") && !query.get(i + 1).is("("))
        .mapToObj(query::get)
        .anyMatch(name -> name.isName() && !name.name().matches("pg_.*|information_schema"));
  }

  private static boolean has(Tokens body, String... words) {
    return body.list().stream().anyMatch(token -> token.is(words));
  }

  /**
   * What has the same effect on the schema, and can run inside a function, with no rows, no other
   * role and no tablespace.
   */
  List<String> standIns() {
    if (generates) {
      return List.of(block("gexec.sql", ":query", tokens.text()));
    }
    // A log has the bound values apart.
    boolean bound = tokens.lastParameter() > 0 && (changesRows() || starts("select"));
    if (bound || PASSED_OVER.matcher(tokens.text()).matches()) {
      return List.of();
    }
    if (changesRows()) {
      return List.of("EXPLAIN " + sql);
    }
    Tokens rest = tokens.from(tokens.get(1).is("(") ? tokens.after(1) : 1);
    if (starts("reindex")) {
      Tokens name = rest.from(rest.get(1).is("concurrently") ? 2 : 1);
      return rest.get(0).is("database", "system")
          ? List.of(reindex(rest.from(rest.size()), ""))
          : List.of(reindex(name, rest.get(0).is("schema") ? "regnamespace" : "regclass"));
    }
    if (starts("vacuum")) {
      Tokens names = rest.from(rest.find(word -> !word.is("full", "freeze", "verbose", "analyze")));
      return tokens.names().contains("full")
          ? names.split(",").stream()
              .map(name -> reindex(name.slice(0, name.find("(")), "regclass"))
              .toList()
          : List.of();
    }
    return List.of(starts("create") ? created() : sql);
  }

  private String created() {
    Tokens kept = tokens;
    if (kept.get(1).is("temp", "temporary")) {
      int commit = kept.find("commit");
      kept =
          without(
              without(
                  kept,
                  commit - 1,
                  kept.get(commit + 1).is("drop") ? 3 : commit < kept.size() ? 4 : 0),
              1,
              1);
    }
    int role = kept.find("authorization");
    if (kept.get(1).is("schema") && role < kept.size()) {
      kept = without(kept, role, kept.get(role - 1).is("schema", "exists") ? 1 : 2);
    }
    int space = kept.find("tablespace");
    if (space > 2 && kept.get(space + 1).isName() && !kept.get(space + 1).is("from")) {
      kept = without(kept, space, 2);
    }
    return kept.size() == tokens.size() ? sql : kept.text();
  }

  private static Tokens without(Tokens all, int from, int count) {
    return Tokens.of(all.slice(0, from).text() + " " + all.from(from + count).text());
  }

  private static String reindex(Tokens name, String type) {
    String target =
        name.size() == 0 ? "NULL" : Quoting.literal(Quoting.forRegclass(name.text())) + "::" + type;
    return block("reindex.sql", ":target", target + "::oid");
  }

  private static String block(String file, String placeholder, String value) {
    return "DO "
        + Quoting.literal(Resources.sql(MigrationStep.class, file).replace(placeholder, value));
  }
}
