package amaze.agent;

/**
 * One finished turn of the loop, as the reflection agent sees it.
 *
 * @param changed whether the set of indexes is another than before
 * @param corrected whether some answer in it had to be replaced
 */
record LoopIteration(Action action, boolean changed, boolean corrected) {}
