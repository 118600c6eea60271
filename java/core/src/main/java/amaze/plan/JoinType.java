package amaze.plan;

/** EXPLAIN's "Join Type". */
public enum JoinType {
  INNER,
  LEFT,
  FULL,
  RIGHT,
  SEMI,
  ANTI,
  RIGHT_SEMI,
  RIGHT_ANTI,
  OTHER,
  /** Of a node that is no join. */
  NONE;

  public boolean isRight() {
    return this == RIGHT || this == RIGHT_SEMI || this == RIGHT_ANTI;
  }

  /** The same join with its sides swapped, if it is a right join. */
  public JoinType asLeft() {
    return switch (this) {
      case RIGHT -> LEFT;
      case RIGHT_SEMI -> SEMI;
      case RIGHT_ANTI -> ANTI;
      default -> this;
    };
  }

  public boolean isSemiOrAnti() {
    return asLeft() == SEMI || asLeft() == ANTI;
  }
}
