package amaze.perturb;

/**
 * One filter or output, before and after its tokens were changed.
 *
 * @param before empty for what is new
 */
public record Edit(Kind kind, String before, String after) {
  /** The six of section VI-C of the paper, the more telling ones first, and the rest. */
  public enum Kind {
    OR("AND to OR"),
    NOT_EQUAL("not equal"),
    RANGE("equality to range"),
    ORDER("other order or grouping"),
    UNCOVERED("output not in the filters"),
    LARGER_RESULT("larger result"),
    OTHER("other");

    private final String label;

    Kind(String label) {
      this.label = label;
    }

    public String label() {
      return label;
    }
  }

  /** The text cannot tell whether a changed filter lets more rows through. Only a plan can. */
  public Edit given(boolean moreRows) {
    return kind == Kind.LARGER_RESULT && !moreRows ? new Edit(Kind.OTHER, before, after) : this;
  }

  @Override
  public String toString() {
    return before.isEmpty() ? "gains " + after : before + " becomes " + after;
  }
}
