package amaze.lab.learned;

import java.util.BitSet;
import java.util.List;

/** One move, with what the advisor saw before it and what it earned. */
final class Transition {
  private final float[] state;
  private final BitSet legal;
  private final int move;
  private final double reward;

  Transition(float[] state, BitSet legal, int move, double reward) {
    this.state = state;
    this.legal = legal;
    this.move = move;
    this.reward = reward;
  }

  static List<float[]> states(List<Transition> transitions) {
    return transitions.stream().map(transition -> transition.state).toList();
  }

  BitSet legal() {
    return legal;
  }

  int move() {
    return move;
  }

  double reward() {
    return reward;
  }
}
