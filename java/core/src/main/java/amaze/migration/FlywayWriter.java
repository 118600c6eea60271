package amaze.migration;

import static java.util.stream.Collectors.joining;

import amaze.sql.Token;
import amaze.sql.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A versioned script and its undo script. Flyway runs a script outside a transaction by itself only
 * if none of its statements could run inside one. Any other script needs a .conf file.
 */
final class FlywayWriter {
  private static final String CONFIGURATION = "executeInTransaction=false";

  /** Flyway replaces placeholders and line ends everywhere, also within quotes. */
  private static final Pattern REPLACED = Pattern.compile("\\$(?=\\{)|\\p{Cc}");

  private final Draft draft;

  FlywayWriter(Draft draft) {
    this.draft = draft;
  }

  Migration write() {
    Project project = draft.project();
    String name = Versions.next(project) + "__" + draft.title() + ".sql";
    List<Change> changes =
        draft.changes().stream()
            .filter(it -> isListed(it.up()) || isListed(it.down()) || it.up().equals(it.down()))
            .map(it -> new Change(it.comment(), listed(it.up()), listed(it.down())))
            .toList();
    List<Step> up = changes.stream().flatMap(change -> change.up().stream()).toList();
    // To build an index anew is safe unless an earlier try has dropped what it replaces.
    boolean standsAlone =
        !project.severalFiles()
            && (up.stream().allMatch(Step.Drop.class::isInstance)
                || up.stream().allMatch(it -> it instanceof Step.Build || isAnalyze(it)));
    if (project.earlier().isEmpty()) {
      draft.note("Give it your next version, or name the last one with --after.");
    }
    draft.note(
        "Set flyway.postgresql.transactional.lock=false, or a concurrent build waits for Flyway's own lock forever.");
    if (!project.severalFiles() && !standsAlone) {
      draft.note("Beside it, the file V%s.conf must hold %s.".formatted(name, CONFIGURATION));
    }
    String script =
        (draft.heading("--", "V" + name) + "\n").replace("${", "$ {")
            + Code.up(
                changes.stream()
                    .map(it -> new Change(it.comment().replace("${", "$ {"), it.up(), it.down()))
                    .toList(),
                "--",
                step -> code(step, standsAlone));
    String undo = Code.down(changes, step -> code(step, false));
    if (!project.severalFiles()) {
      script += "\n-- To take it back, run this outside a transaction:\n";
      script += undo.replaceAll("(?md)^(?=.)", "-- ");
    }
    List<Migration.File> files = new ArrayList<>();
    for (String kind : project.severalFiles() ? List.of("V", "U") : List.of("V")) {
      files.add(new Migration.File(kind + name, kind.equals("V") ? script : undo));
      if (project.severalFiles()) {
        files.add(new Migration.File(kind + name + ".conf", CONFIGURATION + "\n"));
      }
    }
    return draft.finish(files);
  }

  private static boolean isListed(List<Step> steps) {
    return !listed(steps).isEmpty();
  }

  private static List<Step> listed(List<Step> steps) {
    return steps.stream().flatMap(Step::listed).toList();
  }

  private static boolean isAnalyze(Step step) {
    return step.sql().startsWith("ANALYZE ");
  }

  private static String code(Step step, boolean standsAlone) {
    List<String> statements = new ArrayList<>();
    if (step instanceof Step.Build build) {
      // No block can drop concurrently, but it can give a failed build's index another name.
      IndexStatement index = build.index();
      IndexStatement failed = index.named(index.named("invalid").stableName(Changes.LONGEST_NAME));
      if (!standsAlone) {
        String rename = "ALTER INDEX " + index.qualifiedName() + " RENAME TO " + failed.name();
        statements.add(Step.ifInvalid(index, rename).sql());
      }
      statements.add(new Step.Drop(standsAlone ? index : failed).sql());
    }
    statements.add(
        standsAlone && isAnalyze(step)
            ? step.sql()
                .replaceFirst("ANALYZE", "VACUUM (ANALYZE, INDEX_CLEANUP off, TRUNCATE off)")
            : step.sql());
    return statements.stream().map(sql -> escaped(sql) + ";").collect(joining("\n"));
  }

  /** On one line, and without a placeholder. */
  static String escaped(String sql) {
    return Tokens.of(sql).text(FlywayWriter::escaped);
  }

  private static String escaped(Token token) {
    String text = token.text();
    if (!REPLACED.matcher(text).find()) {
      return text;
    }
    if (text.startsWith("$")) {
      int tag = text.indexOf('$', 1) + 1;
      text = "'" + text.substring(tag, text.length() - tag).replace("'", "''") + "'";
    }
    if (text.startsWith("'") || text.startsWith("\"")) {
      text = "U&" + text.replace("\\", "\\\\");
    }
    String format = text.matches("(?is)e'.*") ? "\\u%04X" : "\\%04X";
    return REPLACED
        .matcher(text)
        .replaceAll(
            found ->
                Matcher.quoteReplacement(
                    String.format(Locale.ROOT, format, (int) found.group().charAt(0))));
  }
}
