package amaze.migration;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import amaze.sql.Tokens;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;

/**
 * An index on plain columns of the app's own model becomes part of the model's state. Any other is
 * raw SQL, which the state does not know of, so that makemigrations leaves it alone.
 */
final class DjangoWriter {
  static final int LONGEST_NAME = 30;

  /** No project can add a migration to these. */
  private static final Set<String> CONTRIB =
      Set.of("admin", "auth", "contenttypes", "flatpages", "redirects", "sessions", "sites");

  private static final Map<String, String> CLASSES =
      Map.of(
          "btree",
          "BTreeIndex",
          "brin",
          "BrinIndex",
          "gin",
          "GinIndex",
          "gist",
          "GistIndex",
          "hash",
          "HashIndex");

  private final Draft draft;

  /** The last migration of each app. */
  private final SortedMap<String, String> leaves;

  private final Set<String> imports = new TreeSet<>();
  private boolean addsIndex;

  DjangoWriter(Draft draft) {
    this.draft = draft;
    leaves = leaves(draft.project().applied());
    leaves.putAll(leaves(draft.project().after()));
  }

  Migration write() {
    List<Optional<String>> owners =
        draft.changes().stream()
            .flatMap(change -> Stream.concat(change.up().stream(), change.down().stream()))
            .flatMap(step -> step instanceof Step.Drop it ? Stream.of(it.index()) : Stream.empty())
            .map(index -> appOf(index.tableName()))
            .toList();
    Optional<String> app =
        Stream.concat(
                draft.project().after().stream().map(DjangoWriter::appOfMigration),
                owners.stream().flatMap(Optional::stream).filter(it -> !CONTRIB.contains(it)))
            .findFirst();
    // A table whose app is not known may come from any.
    boolean needsAll =
        owners.isEmpty()
            || owners.contains(Optional.empty())
            || app.isEmpty()
            || draft.has(step -> step.sql().startsWith("DROP INDEX IF"));
    String dependencies =
        leaves.keySet().stream()
            .filter(
                it -> needsAll || owners.contains(Optional.of(it)) || app.equals(Optional.of(it)))
            .map(it -> "(%s, %s),\n".formatted(Code.python(it), Code.python(leaf(it))))
            .collect(joining());
    draft.note(
        leaves.isEmpty()
            ? "Add your app's last migration to the dependencies, or name it with --after APP.NAME."
            : app.map(it -> "It belongs in the migrations of the app " + it + ".")
                .orElse("It belongs in the migrations of one of your own apps."));
    if (draft.project().applied().isEmpty()
        && !leaves.isEmpty()
        && owners.contains(Optional.empty())) {
      draft.note("If a table is another app's, add that app's last migration to the dependencies.");
    }
    String operations =
        draft.changes().stream()
            .map(change -> Code.comment("#", change.comment()) + operation(change, app))
            .collect(joining());
    String code =
        String.join("", imports)
            + "from django.db import migrations"
            + (operations.contains("index=models.Index(") ? ", models\n" : "\n")
            + Draft.helper(draft.has(Step::isQuery), "django-run.py", "\n\n")
            + Draft.helper(addsIndex, "django-add-index.py", "\n\n")
            + "\n\nclass Migration(migrations.Migration):\n    atomic = False\n\n"
            + Code.indent(4, "dependencies = [\n" + Code.indent(4, dependencies) + "]\n\n")
            + Code.indent(4, "operations = [\n" + Code.indent(4, operations) + "]\n");
    long number = app.map(it -> number(leaf(it))).orElse(0L) + 1;
    return draft.finish(String.format(Locale.ROOT, "%04d_%s.py", number, draft.title()), code);
  }

  private String operation(Change change, Optional<String> app) {
    if (change.up().isEmpty() && change.down().isEmpty()) {
      return "";
    }
    if (change.up().size() == 1 && change.up().get(0) instanceof Step.Build build) {
      Optional<String> added = app.flatMap(label -> addIndex(build.index(), label));
      if (added.isPresent()) {
        return added.get();
      }
    }
    if (change.up().size() == 1 && change.up().get(0) instanceof Step.Drop drop) {
      draft.note(
          "If a model declares %s, remove it there. Django's own drop then finds it gone."
              .formatted(drop.index().name()));
    }
    boolean queries =
        Stream.concat(change.up().stream(), change.down().stream()).anyMatch(Step::isQuery);
    return queries
        ? "migrations.RunPython(\n%s%s),\n"
            .formatted(list("run(", change.up(), ")"), list("run(", change.down(), ")"))
        : "migrations.RunSQL(\n%s%s),\n"
            .formatted(list("sql=[", change.up(), "]"), list("reverse_sql=[", change.down(), "]"));
  }

  private static String list(String open, List<Step> steps, String close) {
    String items = steps.stream().map(step -> Code.python(step.sql()) + ",\n").collect(joining());
    return Code.indent(
        4, open + (items.isEmpty() ? "" : "\n" + Code.indent(4, items)) + close + ",\n");
  }

  private Optional<String> addIndex(IndexStatement index, String app) {
    String model = index.tableName().substring(index.tableName().lastIndexOf('_') + 1);
    Set<String> models = draft.project().models();
    boolean fits =
        !draft.project().rawSql()
            && index.schema().equals("public")
            && index.tableName().equals(app + "_" + model)
            && (models.isEmpty() || models.contains(app + "." + model))
            && IndexStatement.isSimple(index.name())
            && index.name().length() <= LONGEST_NAME
            && !index.unique()
            && index.predicate().isEmpty()
            && (index.storage().size() == 0 || index.fillFactor().isPresent())
            && CLASSES.containsKey(index.method())
            && index.included().stream().allMatch(IndexStatement::isSimple);
    List<String> fields = new ArrayList<>();
    List<String> classes = new ArrayList<>();
    for (Tokens key : index.keys()) {
      boolean descending = key.get(key.size() - 1).is("desc");
      int words = key.size() - (descending ? 1 : 0);
      fits &= words <= 2 && key.list().stream().allMatch(it -> it.isName() && !it.is("asc"));
      fits &= IndexStatement.isSimple(key.get(0).name());
      fields.add((descending ? "-" : "") + key.get(0).name());
      classes.addAll(words == 2 ? List.of(key.get(1).text()) : List.of());
    }
    if (!fits || (!classes.isEmpty() && classes.size() < fields.size())) {
      return Optional.empty();
    }
    boolean usual = index.method().equals("btree") && index.fillFactor().isEmpty();
    String type = usual ? "models.Index" : CLASSES.get(index.method());
    String declaration =
        "%s(fields=%s, name=%s%s%s%s)"
            .formatted(
                type,
                Code.python(fields),
                Code.python(index.name()),
                classes.isEmpty() ? "" : ", opclasses=" + Code.python(classes),
                index.included().isEmpty() ? "" : ", include=" + Code.python(index.included()),
                index.fillFactor().map(it -> ", fillfactor=" + it).orElse(""));
    addsIndex = true;
    imports.add("from django.contrib.postgres.operations import AddIndexConcurrently\n");
    if (!usual && imports.add("from django.contrib.postgres.indexes import " + type + "\n")) {
      draft.note(
          type
              + " is in django.contrib.postgres.indexes. From Django 6.0 on it needs django.contrib.postgres in INSTALLED_APPS.");
    }
    draft.note(
        "Add to Meta.indexes of %s.%s, or makemigrations will remove it: %s"
            .formatted(app, model, declaration));
    return Optional.of(
        "AddIndexOnce(\n    model_name=%s,\n    index=%s,\n),\n"
            .formatted(Code.python(model), declaration));
  }

  /** By default a table's name starts with its app's label. */
  private Optional<String> appOf(String table) {
    return leaves.keySet().stream()
        .filter(app -> table.startsWith(app + "_"))
        .max(Comparator.comparing(String::length));
  }

  private String leaf(String app) {
    return requireNonNull(leaves.get(app));
  }

  private static SortedMap<String, String> leaves(List<String> migrations) {
    SortedMap<String, String> leaves = new TreeMap<>();
    BinaryOperator<String> later =
        BinaryOperator.maxBy(Comparator.comparing(DjangoWriter::number).thenComparing(it -> it));
    migrations.forEach(
        it -> leaves.merge(appOfMigration(it), it.substring(it.indexOf('.') + 1), later));
    return leaves;
  }

  private static String appOfMigration(String migration) {
    return migration.substring(0, migration.indexOf('.'));
  }

  /** A squashed migration stands for the last of those that it replaces. */
  private static long number(String name) {
    return Long.parseLong("0" + name.replaceFirst("^(?:.*_squashed_)?(\\d{0,18}).*", "$1"));
  }
}
