package amaze.migration;

import static java.util.stream.Collectors.joining;

import amaze.sql.Quoting;
import amaze.text.Digest;
import amaze.text.Phrases;
import java.util.ArrayList;
import java.util.List;

/** A revision for Alembic 1.8 or later. Its create_index has if_not_exists only from 1.12 on. */
final class AlembicWriter {
  private final Draft draft;

  AlembicWriter(Draft draft) {
    this.draft = draft;
  }

  Migration write() {
    List<String> heads = draft.project().earlier().stream().sorted().toList();
    if (heads.isEmpty()) {
      draft.note("Set down_revision to what \"alembic heads\" prints, or name that with --after.");
    } else if (heads.size() > 1) {
      draft.note(
          "It follows the first of the heads %s. Name another with --after."
              .formatted(Phrases.some(heads, 10)));
    }
    String parent = heads.isEmpty() ? "None" : Code.python(heads.get(0));
    String revision = Digest.of(parent + draft.digest()).substring(0, 12);
    for (Change change : draft.changes()) {
      Step first = change.up().isEmpty() ? null : change.up().get(0);
      if (first instanceof Step.Build build && fits(build.index())) {
        draft.note(
            "Add to the table %s in your models, or autogenerate will drop it: sa.Index(%s, %s%s)"
                .formatted(
                    build.index().table().text(),
                    Code.python(build.index().name()),
                    keys(build.index()),
                    options(build.index()).stream().map(it -> ", " + it).collect(joining())));
      } else if (first instanceof Step.Build build) {
        draft.note(
            "Declare " + build.index().name() + " in your models, or autogenerate drops it.");
      } else if (first instanceof Step.Drop drop) {
        draft.note("If a model declares " + drop.index().name() + ", remove it there.");
      }
    }
    boolean hasOperations = draft.has(step -> step instanceof Step.Drop it && fits(it.index()));
    String code =
        """
        \"""Tune indexes.\"""

        import sqlalchemy as sa
        from alembic import op

        revision = "%s"
        down_revision = %s
        branch_labels = None
        depends_on = None
        """
                .formatted(revision, parent)
            + function("upgrade", Code.up(draft.changes(), "#", this::code))
            + function("downgrade", Code.down(draft.changes(), this::code))
            + Draft.helper(draft.has(Step::isQuery), "alembic-run.py", "\n\n")
            + Draft.helper(hasOperations, "alembic-exists.py", "\n\n");
    return draft.finish(revision + "_tune_indexes.py", code);
  }

  private static String function(String name, String body) {
    boolean isEmpty = body.lines().allMatch(line -> line.isEmpty() || line.startsWith("#"));
    return "\n\ndef %s():\n    with op.get_context().autocommit_block():\n".formatted(name)
        + Code.indent(8, body + (isEmpty ? "pass\n" : ""));
  }

  private String code(Step step) {
    if (step instanceof Step.Build build && fits(build.index())) {
      IndexStatement index = build.index();
      List<String> arguments = new ArrayList<>(List.of("[" + keys(index) + "]"));
      arguments.addAll(options(index));
      return operation("if not exists(%s, if_offline=False)", "create_index", index, arguments);
    }
    if (step instanceof Step.Drop drop && fits(drop.index())) {
      return operation("if exists(%s, if_offline=True)", "drop_index", drop.index(), List.of());
    }
    return step.isQuery()
        ? "run_each(\n" + Code.indent(4, Code.python(step.sql())) + "\n)"
        : "op.execute(" + text(step.sql()) + ")";
  }

  private static String operation(
      String condition, String name, IndexStatement index, List<String> more) {
    List<String> arguments = new ArrayList<>(List.of(Code.python(index.name())));
    arguments.add((more.isEmpty() ? "table_name=" : "") + Code.python(index.tableName()));
    arguments.addAll(more);
    arguments.add("schema=" + Code.python(index.schema()));
    arguments.add("postgresql_concurrently=True");
    return condition.formatted(Code.python(Quoting.forRegclass(index.qualifiedName())))
        + ":\n    op.%s(\n".formatted(name)
        + Code.indent(8, arguments.stream().map(it -> it + ",\n").collect(joining()))
        + "    )";
  }

  /** Alembic splits a schema's name at its dots. */
  private boolean fits(IndexStatement index) {
    return !draft.project().rawSql()
        && IndexStatement.isSimple(index.schema())
        && (index.storage().size() == 0 || index.fillFactor().isPresent());
  }

  private static String keys(IndexStatement index) {
    return index.keys().stream()
        .map(
            key ->
                key.size() == 1
                    ? Code.python(key.get(0).name())
                    : "sa.text(" + text(key.text()) + ")")
        .collect(joining(", "));
  }

  private static List<String> options(IndexStatement index) {
    List<String> options = new ArrayList<>();
    if (index.unique()) {
      options.add("unique=True");
    }
    if (!index.method().equals("btree")) {
      options.add("postgresql_using=" + Code.python(index.method()));
    }
    if (!index.included().isEmpty()) {
      options.add("postgresql_include=" + Code.python(index.included()));
    }
    index.fillFactor().ifPresent(it -> options.add("postgresql_with={\"fillfactor\": " + it + "}"));
    index.predicate().ifPresent(sql -> options.add("postgresql_where=sa.text(" + text(sql) + ")"));
    return options;
  }

  /** SQLAlchemy takes ":name" for a parameter, but no cast. It doubles "%" by itself. */
  static String text(String sql) {
    boolean onlyCasts = !sql.contains("\\") && !sql.replace("::", "").contains(":");
    return Code.python(onlyCasts ? sql : sql.replace(":", "\\:"));
  }
}
