package amaze.cost;

/**
 * Counts some of the work that a node does itself, without its children. {@link TimeModel} has the
 * list.
 */
interface WorkRule {
  void count(NodeExecution execution, QueryProfile query, Work work);
}
