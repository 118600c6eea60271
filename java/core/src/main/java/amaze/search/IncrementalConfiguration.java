package amaze.search;

import amaze.search.PlanCostMatrix.Item;
import amaze.search.PlanCostMatrix.Option;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * A configuration of a matrix's items that can be changed quickly. Each statement takes the first
 * plan that the configuration allows, as the planner would, whether or not that is its fastest.
 */
final class IncrementalConfiguration {
  private final PlanCostMatrix matrix;
  private final BitSet pinned;
  private final Option[] options;
  private final int[][] needs;
  private final int[] statementOf;

  private final int[][][] optionsUsing;

  private final BitSet items = new BitSet();
  private final boolean[] has;
  private final int[] firstOptions;
  private final int[] taken;
  private final int[] users;

  /**
   * An item has one of 64 bits, which it shares with others. An option is ruled out at once if it
   * has a bit that no present item has.
   */
  private final long[] bitsNeeded;

  private final int[] itemsOfBit = new int[Long.SIZE];
  private long bitsPresent;

  /** Items whose last user has left since this was last cleared. */
  private final BitSet released = new BitSet();

  /** The options that a trial has left, in their order. */
  private int[] trail = new int[64];

  private int trailLength;
  private boolean onTrial;
  private final BitSet itemsBefore = new BitSet();
  private Score scoreBefore = new Score(0, 0, 0, 0);

  private double objective;
  private double predicted;
  private long bytes;
  private int count;

  /** It starts with the pinned items, which never leave. */
  IncrementalConfiguration(PlanCostMatrix matrix, BitSet pinned) {
    this.matrix = matrix;
    this.pinned = pinned;
    NumberedOptions numbered = NumberedOptions.of(matrix);
    this.options = numbered.options();
    this.needs = Arrays.stream(options).map(Option::needs).toArray(int[][]::new);
    this.bitsNeeded = numbered.bitsNeeded();
    this.statementOf = numbered.statementOf();
    this.firstOptions = numbered.firstOptions();
    this.optionsUsing = numbered.using();
    this.taken = Arrays.stream(firstOptions).skip(1).map(next -> next - 1).toArray();
    this.has = new boolean[optionsUsing.length];
    this.users = new int[optionsUsing.length];
    pinned.stream().forEach(this::add);
  }

  Score score() {
    return new Score(objective, predicted, bytes, count);
  }

  BitSet items() {
    return (BitSet) items.clone();
  }

  int[] itemNumbers() {
    int[] numbers = new int[count];
    int place = 0;
    for (int item = items.nextSetBit(0); item >= 0; item = items.nextSetBit(item + 1)) {
      numbers[place++] = item;
    }
    return numbers;
  }

  Option taken(int statement) {
    return options[taken[statement]];
  }

  /** The place of that option among the statement's. */
  int placeTaken(int statement) {
    return taken[statement] - firstOptions[statement];
  }

  /** Starts a trial, whose changes can be taken back quickly. */
  void begin() {
    itemsBefore.clear();
    itemsBefore.or(items);
    scoreBefore = score();
    released.clear();
    onTrial = true;
  }

  void commit() {
    onTrial = false;
    trailLength = 0;
  }

  void rollBack() {
    onTrial = false;
    while (trailLength > 0) {
      take(trail[--trailLength]);
    }
    itemsBefore.xor(items);
    for (int item = itemsBefore.nextSetBit(0); item >= 0; item = itemsBefore.nextSetBit(item + 1)) {
      hold(item, !has[item]);
    }
    restore(scoreBefore);
  }

  void dropUnused() {
    for (int item = items.nextSetBit(0); item >= 0; item = items.nextSetBit(item + 1)) {
      if (users[item] == 0 && !pinned.get(item)) {
        remove(item);
      }
    }
  }

  /** It becomes that configuration. */
  Score scoreOf(BitSet wanted) {
    become(wanted);
    return score();
  }

  void become(BitSet wanted) {
    BitSet different = items();
    different.xor(wanted);
    for (int item = different.nextSetBit(0); item >= 0; item = different.nextSetBit(item + 1)) {
      if (has[item]) {
        remove(item);
      } else {
        add(item);
      }
    }
  }

  /** Its items replace those that they exclude, and those that the write limit has no room for. */
  void add(int[] atomic) {
    for (int item : atomic) {
      if (!has[item]) {
        BitSet excluded = matrix.items().get(item).excluded();
        for (int exclusive = excluded.nextSetBit(0);
            exclusive >= 0;
            exclusive = excluded.nextSetBit(exclusive + 1)) {
          if (has[exclusive]) {
            remove(exclusive);
          }
        }
        add(item);
      }
    }
    for (int item : atomic) {
      keepWriteLimit(matrix.items().get(item).writeLimit(), atomic);
    }
  }

  /** Takes out the items that lose least for their writes, and those just added only if it must. */
  private void keepWriteLimit(TableWriteLimit limit, int[] added) {
    for (int[] excess = limit.excess(items); excess.length > 0; excess = limit.excess(items)) {
      Optional<Integer> weakest =
          Arrays.stream(excess)
              .filter(item -> !pinned.get(item))
              .boxed()
              .min(
                  Comparator.<Integer, Boolean>comparing(
                          item -> Arrays.binarySearch(added, item) >= 0)
                      .thenComparingDouble(
                          item ->
                              loss(item) / Math.max(1e-9, matrix.items().get(item).maintenance())));
      if (weakest.isEmpty()) {
        return;
      }
      remove(weakest.get());
    }
  }

  /** What the objective would lose without an item. */
  private double loss(int item) {
    Score before = score();
    remove(item);
    double loss = before.objective() - objective;
    add(item);
    restore(before);
    return loss;
  }

  /**
   * The score with one more atomic configuration, and without the items that it leaves idle.
   * Nothing changes.
   */
  Score scoreWith(int[] atomic) {
    begin();
    add(atomic);
    for (int item : atomic) {
      released.set(item);
    }
    released.and(items);

    double objectiveThen = objective;
    double predictedThen = predicted;
    long size = bytes;
    int number = count;
    for (int item = released.nextSetBit(0); item >= 0; item = released.nextSetBit(item + 1)) {
      if (users[item] == 0 && !pinned.get(item)) {
        Item idle = matrix.items().get(item);
        objectiveThen += idle.penalty() + idle.maintenance();
        predictedThen += idle.maintenance();
        size -= idle.bytes();
        number--;
      }
    }

    rollBack();
    return new Score(objectiveThen, predictedThen, size, number);
  }

  /**
   * Takes out the items that are not worth having, one at a time: two may stand in for each other.
   * The unused go first, or the item that has replaced one would seem to add too little.
   */
  void tidy() {
    dropUnused();
    boolean changed = true;
    while (changed) {
      changed = false;
      for (int item = items.nextSetBit(0); item >= 0; item = items.nextSetBit(item + 1)) {
        if (!pinned.get(item) && !isWorthHaving(item)) {
          remove(item);
          changed = true;
        }
      }
    }
  }

  /** Takes out the item that loses least for its size, if there is one. */
  boolean dropWeakest() {
    int weakest = -1;
    double least = Double.POSITIVE_INFINITY;
    for (int item = items.nextSetBit(0); item >= 0; item = items.nextSetBit(item + 1)) {
      if (!pinned.get(item)) {
        double loss = loss(item) / (matrix.items().get(item).bytes() + 1.0);
        if (loss < least) {
          least = loss;
          weakest = item;
        }
      }
    }
    if (weakest >= 0) {
      remove(weakest);
      tidy();
    }
    return weakest >= 0;
  }

  /** The statement that the open trial has slowed most, if any. */
  OptionalInt mostSlowed() {
    OptionalInt worst = OptionalInt.empty();
    double most = 0;
    for (int i = 0; i < trailLength; i++) {
      int statement = statementOf[trail[i]];
      double loss = milliseconds(taken[statement]) - milliseconds(trail[i]);
      if (loss > most) {
        most = loss;
        worst = OptionalInt.of(statement);
      }
    }
    return worst;
  }

  /** After a change that was undone, so that its rounding does not pile up. */
  private void restore(Score before) {
    objective = before.objective();
    predicted = before.predicted();
  }

  private boolean isWorthHaving(int item) {
    Item own = matrix.items().get(item);
    BenefitThreshold.BenefitSum sum = own.threshold().sum();
    has[item] = false;
    for (int[] using : optionsUsing[item]) {
      int option = taken[statementOf[using[0]]];
      if (!allows(option)) {
        sum.add(options[firstAllowed(option)].cost(), options[option].cost());
      }
    }
    has[item] = true;
    return sum.saved() > own.maintenance() + own.penalty() && sum.isEnough(own.maintenance());
  }

  private void add(int item) {
    hold(item, true);
    long absent = ~bitsPresent;
    for (int[] using : optionsUsing[item]) {
      int now = taken[statementOf[using[0]]];
      for (int i = 0; i < using.length && using[i] < now; i++) {
        if ((bitsNeeded[using[i]] & absent) == 0 && allows(using[i])) {
          take(using[i]);
          break;
        }
      }
    }
  }

  void remove(int item) {
    hold(item, false);
    for (int[] using : optionsUsing[item]) {
      int option = taken[statementOf[using[0]]];
      if (!allows(option)) {
        take(firstAllowed(option));
      }
    }
  }

  private void hold(int item, boolean held) {
    items.set(item, held);
    has[item] = held;
    Item own = matrix.items().get(item);
    int sign = held ? 1 : -1;
    itemsOfBit[item % Long.SIZE] += sign;
    bitsPresent =
        itemsOfBit[item % Long.SIZE] > 0 ? bitsPresent | 1L << item : bitsPresent & ~(1L << item);
    objective -= sign * (own.penalty() + own.maintenance());
    predicted -= sign * own.maintenance();
    bytes += sign * own.bytes();
    count += sign;
  }

  private int firstAllowed(int from) {
    int option = from;
    while ((bitsNeeded[option] & ~bitsPresent) != 0 || !allows(option)) {
      option++;
    }
    return option;
  }

  private boolean allows(int option) {
    for (int item : needs[option]) {
      if (!has[item]) {
        return false;
      }
    }
    return true;
  }

  private void take(int option) {
    int left = taken[statementOf[option]];
    taken[statementOf[option]] = option;
    if (onTrial) {
      trail = trailLength < trail.length ? trail : Arrays.copyOf(trail, 2 * trailLength);
      trail[trailLength++] = left;
    }
    objective += milliseconds(left) - milliseconds(option);
    predicted += options[left].predicted() - options[option].predicted();
    for (int item : needs[option]) {
      users[item]++;
    }
    for (int item : needs[left]) {
      if (--users[item] == 0) {
        released.set(item);
      }
    }
  }

  private double milliseconds(int option) {
    return options[option].cost().milliseconds();
  }
}
