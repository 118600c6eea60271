package amaze.agent;

/** What the reflection agent can tell the planning agent: Figure 3(a) of the paper. */
enum Suggestion {
  NONE("carry on"),
  S1("the last steps changed nothing, so choose neither Revision nor Combination"),
  S2("the last answer was not valid, so choose one of the actions on offer"),
  S3("budget is left and useful indexes remain, so choose Selection or Combination");

  private final String advice;

  Suggestion(String advice) {
    this.advice = advice;
  }

  String advice() {
    return advice;
  }

  String describe() {
    return this == NONE ? advice : name() + ": " + advice;
  }
}
