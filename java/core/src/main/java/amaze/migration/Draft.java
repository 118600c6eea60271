package amaze.migration;

import static java.util.stream.Collectors.joining;

import amaze.text.Digest;
import amaze.text.Phrases;
import amaze.text.Resources;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A migration while one tool's writer works on it. */
final class Draft {
  private final List<Change> changes;
  private final Project project;
  private final List<String> notes = new ArrayList<>();

  Draft(List<Change> changes, Project project) {
    this.changes = changes;
    this.project = project;
  }

  List<Change> changes() {
    return changes;
  }

  Project project() {
    return project;
  }

  void note(String sentence) {
    notes.add(Phrases.line(sentence, Integer.MAX_VALUE));
  }

  boolean has(Predicate<Step> wanted) {
    return steps().anyMatch(wanted);
  }

  /** The same for the same changes. */
  String digest() {
    return Digest.of(steps().map(Step::sql).collect(joining("\n")));
  }

  /** It has no table's name, which a project's inflections could spell otherwise in a class. */
  String title() {
    return "tune_indexes_" + digest().substring(0, 6);
  }

  String heading(String sign, String fileName) {
    return Code.comment(sign, "Written by amaze. Save it as " + fileName + ".")
        + (isEmpty() ? Code.comment(sign, "There is nothing to change.") : "")
        + notes.stream().map(note -> Code.comment(sign, note)).collect(joining());
  }

  /** A function that the migration needs, from the resource of this name. */
  static String helper(boolean needed, String resource, String before) {
    return needed ? before + Resources.text(Draft.class, resource) : "";
  }

  Migration finish(List<Migration.File> files) {
    return new Migration(files, List.copyOf(notes), isEmpty());
  }

  /** For a language whose comments start with a number sign. */
  Migration finish(String fileName, String code) {
    return finish(List.of(new Migration.File(fileName, heading("#", fileName) + code)));
  }

  private boolean isEmpty() {
    return steps().findAny().isEmpty();
  }

  private Stream<Step> steps() {
    return changes.stream().flatMap(it -> Stream.concat(it.up().stream(), it.down().stream()));
  }
}
