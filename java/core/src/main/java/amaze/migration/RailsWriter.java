package amaze.migration;

import static java.util.stream.Collectors.joining;

import amaze.sql.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** A migration for Rails 6.1 or later, whose add_index has if_not_exists. */
final class RailsWriter {
  private final Draft draft;

  RailsWriter(Draft draft) {
    this.draft = draft;
  }

  Migration write() {
    String name =
        Stream.of(draft.title().split("_"))
            .map(word -> word.substring(0, 1).toUpperCase(Locale.ROOT) + word.substring(1))
            .collect(joining());
    if (draft.has(
        step ->
            step instanceof Step.Build build
                ? build.index().storage().size() > 0 || !build.index().included().isEmpty()
                : step.sql().matches("(?s)CREATE (STATISTICS|(UNIQUE )?INDEX) .*"))) {
      draft.note(
          "schema.rb cannot hold all of this: it lacks storage parameters, statistics, partitions and, before Rails 7.1, INCLUDE. structure.sql has them.");
    }
    String code =
        "class %s < ActiveRecord::Migration[6.1]\n  disable_ddl_transaction!\n\n".formatted(name)
            + ("  def up\n" + Code.indent(4, Code.up(draft.changes(), "#", this::code)))
            + ("  end\n\n  def down\n" + Code.indent(4, Code.down(draft.changes(), this::code)))
            + "  end\n"
            + Draft.helper(draft.has(Step::isQuery), "rails-run.rb", "\n")
            + "end\n";
    String version = Versions.timestampAfter(draft.project());
    return draft.finish(version + "_" + draft.title() + ".rb", code);
  }

  private String code(Step step) {
    if (step instanceof Step.Build build && fits(build.index())) {
      return addIndex(build.index());
    }
    if (step instanceof Step.Drop drop && fits(drop.index())) {
      return "remove_index :%s, name: %s, algorithm: :concurrently, if_exists: true"
          .formatted(drop.index().tableName(), Code.ruby(drop.index().name()));
    }
    return (step.isQuery() ? "run_each(" : "execute(") + continued(Code.ruby(step.sql())) + ")";
  }

  private boolean fits(IndexStatement index) {
    return !draft.project().rawSql()
        && index.schema().equals("public")
        && IndexStatement.isSimple(index.tableName())
        && IndexStatement.isSimple(index.name())
        && index.included().isEmpty()
        && index.storage().size() == 0;
  }

  private static String addIndex(IndexStatement index) {
    List<Tokens> keys = index.keys();
    List<String> arguments = new ArrayList<>(List.of(":" + index.tableName()));
    // Rails takes a string that is more than a word as SQL.
    arguments.add(
        keys.stream().allMatch(key -> key.size() == 1 && key.text().matches("[a-z_][a-z0-9_]*"))
            ? keys.stream().map(key -> ":" + key.text()).collect(joining(", ", "[", "]"))
            : Code.ruby(keys.stream().map(Tokens::text).collect(joining(", "))));
    arguments.add("name: " + Code.ruby(index.name()));
    if (index.unique()) {
      arguments.add("unique: true");
    }
    if (!index.method().equals("btree")) {
      arguments.add("using: :" + index.method());
    }
    index.predicate().ifPresent(sql -> arguments.add("where: " + Code.ruby(sql)));
    arguments.add("algorithm: :concurrently, if_not_exists: true");
    return "add_index " + continued(String.join(", ", arguments));
  }

  private static String continued(String code) {
    return code.replace("\n", "\n  ");
  }
}
