package amaze.drift.perturb;

import java.util.EnumSet;
import java.util.List;

/**
 * One filter or output, before and after its tokens were changed.
 *
 * @param before empty for what is new
 */
public record Edit(Category kind, String before, String after) {
  /** The six of section VI-C of the paper, the more telling ones first, and the rest. */
  public enum Category {
    OR("AND to OR"),
    NOT_EQUAL("not equal"),
    RANGE("equality to range"),
    ORDER("other order or grouping"),
    UNCOVERED("output not in the filters"),
    LARGER_RESULT("larger result"),
    OTHER("other");

    private final String label;

    Category(String label) {
      this.label = label;
    }

    public String label() {
      return label;
    }
  }

  /**
   * Only a plan can tell whether a statement finds more rows. A changed filter is blamed for that
   * unless an edit that widens by its kind explains it.
   */
  public static List<Edit> classed(List<Edit> edits, boolean moreRows) {
    boolean blamed =
        moreRows
            && edits.stream()
                .noneMatch(
                    edit ->
                        EnumSet.of(Category.OR, Category.NOT_EQUAL, Category.RANGE)
                            .contains(edit.kind));
    return edits.stream()
        .map(
            edit ->
                edit.kind == Category.LARGER_RESULT && !blamed
                    ? new Edit(Category.OTHER, edit.before, edit.after)
                    : edit)
        .toList();
  }

  @Override
  public String toString() {
    return before.isEmpty() ? "gains " + after : before + " becomes " + after;
  }
}
