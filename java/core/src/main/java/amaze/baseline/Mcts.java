package amaze.baseline;

import amaze.index.Index;
import amaze.text.Phrases;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.Set;

/**
 * Wu, Wang, Siddiqui, Wang, Narasayya, Chaudhuri and Bernstein, "Budget-aware Index Tuning with
 * Reinforcement Learning" (SIGMOD 2022), in the UCT version that the TRAP paper evaluates. A tree
 * of sets grows by one node at a time, from which random moves fill the budget. The best set that
 * was costed is the answer.
 *
 * <p>Departures:
 *
 * <ul>
 *   <li>The search has 200 rollouts and costs every statement in each, where the paper counts
 *       planner calls and derives most costs. TRAP's authors do the same.
 *   <li>As in their version, a coin decides between a new child and a known one, and a node is
 *       worth its best rollout and not their mean.
 *   <li>The candidates are those of each statement's best plan with single columns, and with wider
 *       indexes. Their version takes every order of a statement's columns.
 *   <li>The budget binds as well as the count, a wider index replaces its prefix, and an index that
 *       no plan uses is left out of the answer.
 * </ul>
 */
final class Mcts implements Heuristic {
  private static final int ROLLOUTS = 200;
  private static final double EXPLORATION = Math.sqrt(2);

  /** A set, and what is known of the sets that hold it. */
  private static final class Node {
    private final Episode state;
    private final List<Index> untried;
    private final List<Node> children = new ArrayList<>();
    private int visits;
    private double worth;

    Node(Episode state, List<Index> candidates) {
      this.state = state;
      untried = new ArrayList<>(candidates.stream().filter(state::allows).toList());
    }

    Node mostPromising() {
      return Collections.max(
          children,
          Comparator.comparingDouble(
              child -> child.worth + EXPLORATION * Math.sqrt(Math.log(visits) / child.visits)));
    }
  }

  @Override
  public String name() {
    return "mcts";
  }

  @Override
  public Set<Index> choose(HeuristicRun run) {
    Set<Index> found = run.ideals();
    run.queries().forEach(query -> found.addAll(run.offer(query, query.singles()).used()));
    Episode best = Episode.start(run);
    List<Index> candidates = best.admitted(found);
    run.note("searches among " + Phrases.indexes(candidates.size()));
    Node root = new Node(best, candidates);
    Random random = new Random(1);
    for (int rollout = 1; rollout <= ROLLOUTS; rollout++) {
      List<Node> path = descend(root, candidates, random);
      Episode end = fill(path.get(path.size() - 1).state, candidates, random);
      for (Node node : path) {
        node.visits++;
        node.worth = Math.max(node.worth, end.saving());
      }
      if (end.cost() < best.cost() - HeuristicRun.NOISE) {
        best = end;
        run.note("does better in rollout " + rollout, end.cost());
      }
    }
    return run.used(best.chosen());
  }

  /** The way to a new node, or to one that has no budget left. */
  private static List<Node> descend(Node root, List<Index> candidates, Random random) {
    List<Node> path = new ArrayList<>(List.of(root));
    Node node = root;
    while (!node.children.isEmpty() && (node.untried.isEmpty() || random.nextBoolean())) {
      node = node.mostPromising();
      path.add(node);
    }
    if (!node.untried.isEmpty()) {
      Index move = node.untried.remove(random.nextInt(node.untried.size()));
      Node child = new Node(node.state.with(move), candidates);
      node.children.add(child);
      path.add(child);
    }
    return path;
  }

  private static Episode fill(Episode start, List<Index> candidates, Random random) {
    List<Index> moves = new ArrayList<>(candidates);
    Collections.shuffle(moves, random);
    Episode state = start;
    for (Index move : moves) {
      state = state.allows(move) ? state.with(move) : state;
    }
    return state;
  }
}
