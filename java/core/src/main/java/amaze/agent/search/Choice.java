package amaze.agent.search;

import amaze.advisor.Worth;
import amaze.agent.search.Menu.Item;
import amaze.agent.search.Menu.Option;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.TreeMap;

/**
 * A set of a menu's items that can be changed quickly. Each statement takes the first plan that the
 * set allows, as the planner would, whether or not that is its fastest.
 */
final class Choice {
  /**
   * What a set is worth and takes.
   *
   * @param value the milliseconds that it saves, less upkeep and fees
   */
  record Score(double value, long bytes, int count) {}

  private final Menu menu;
  private final BitSet pinned;
  private final BitSet items = new BitSet();
  private final int[] taken;
  private final int[] users;

  /** Items whose last user has left since this was last cleared. */
  private final BitSet released = new BitSet();

  private double value;
  private long bytes;
  private int count;

  /** It starts with the pinned items, which never leave. */
  Choice(Menu menu, BitSet pinned) {
    this.menu = menu;
    this.pinned = pinned;
    this.taken = menu.statements().stream().mapToInt(options -> options.size() - 1).toArray();
    this.users = new int[menu.items().size()];
    pinned.stream().forEach(this::add);
  }

  Score score() {
    return new Score(value, bytes, count);
  }

  BitSet items() {
    return (BitSet) items.clone();
  }

  double valueOf(BitSet set) {
    become(set);
    return value;
  }

  void become(BitSet wanted) {
    BitSet different = items();
    different.xor(wanted);
    for (int item = different.nextSetBit(0); item >= 0; item = different.nextSetBit(item + 1)) {
      if (items.get(item)) {
        remove(item);
      } else {
        add(item);
      }
    }
  }

  /** Its items take the place of their rivals. */
  void add(int[] bundle) {
    for (int item : bundle) {
      if (!items.get(item)) {
        BitSet rivals = menu.items().get(item).rivals();
        if (rivals.intersects(items)) {
          rivals.stream().filter(items::get).forEach(this::remove);
        }
        add(item);
      }
    }
  }

  /** The score with a bundle more, and without the items that it leaves idle. Nothing changes. */
  Score scoreWith(int[] bundle) {
    BitSet start = items();
    double before = value;
    released.clear();
    add(bundle);
    for (int item : bundle) {
      released.set(item);
    }
    released.and(items);

    double worth = value;
    long size = bytes;
    int number = count;
    for (int item = released.nextSetBit(0); item >= 0; item = released.nextSetBit(item + 1)) {
      if (users[item] == 0 && !pinned.get(item)) {
        Item idle = menu.items().get(item);
        worth += idle.fee() + idle.upkeep();
        size -= idle.bytes();
        number--;
      }
    }
    become(start);
    value = before;
    return new Score(worth, size, number);
  }

  /**
   * Takes out the items that are not worth having, one at a time: two may stand in for each other.
   */
  void tidy() {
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

  /**
   * Takes out the item that loses least for its size, if there is one outside those to be kept.
   *
   * @param itemBytes what each item counts as, on top of its size
   */
  boolean dropWeakest(int[] kept, double itemBytes) {
    int weakest = -1;
    double least = Double.POSITIVE_INFINITY;
    for (int item = items.nextSetBit(0); item >= 0; item = items.nextSetBit(item + 1)) {
      if (!pinned.get(item) && Arrays.binarySearch(kept, item) < 0) {
        double before = value;
        remove(item);
        double loss = (before - value) / ((double) menu.items().get(item).bytes() + itemBytes);
        add(item);
        value = before;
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

  /**
   * The item whose plans most keep the planner from faster ones. No step that adds something finds
   * those: the item must go first.
   */
  OptionalInt mostInTheWay() {

    Map<Integer, Double> losses = new TreeMap<>();
    for (int statement = 0; statement < taken.length; statement++) {
      List<Option> options = menu.statements().get(statement);
      Option now = options.get(taken[statement]);
      for (int item : now.needs()) {
        double fastest =
            options.subList(taken[statement], options.size()).stream()
                .filter(option -> Arrays.binarySearch(option.needs(), item) < 0)
                .mapToDouble(option -> option.burden().milliseconds())
                .min()
                .orElseThrow();
        if (fastest < now.burden().milliseconds() && !pinned.get(item)) {
          losses.merge(item, now.burden().milliseconds() - fastest, Double::sum);
        }
      }
    }
    return losses.entrySet().stream().max(Map.Entry.comparingByValue()).stream()
        .mapToInt(Map.Entry::getKey)
        .findAny();
  }

  private boolean isWorthHaving(int item) {
    Item own = menu.items().get(item);
    Worth.Tally tally = new Worth.Tally(own.bar());
    int[] pairs = menu.optionsUsing()[item];
    items.clear(item);
    for (int i = 0; i < pairs.length; i += 2) {
      if (taken[pairs[i]] == pairs[i + 1]) {
        List<Option> options = menu.statements().get(pairs[i]);
        tally.add(
            options.get(firstAllowed(options, pairs[i + 1])).burden(),
            options.get(pairs[i + 1]).burden());
      }
    }
    items.set(item);
    return tally.saved() > own.upkeep() + own.fee() && tally.isEnough(own.upkeep());
  }

  private void add(int item) {
    items.set(item);
    account(item, 1);
    int[] pairs = menu.optionsUsing()[item];
    for (int i = 0; i < pairs.length; i += 2) {
      if (pairs[i + 1] < taken[pairs[i]]
          && allows(menu.statements().get(pairs[i]).get(pairs[i + 1]))) {
        take(pairs[i], pairs[i + 1]);
      }
    }
  }

  private void remove(int item) {
    items.clear(item);
    account(item, -1);
    int[] pairs = menu.optionsUsing()[item];
    for (int i = 0; i < pairs.length; i += 2) {
      if (taken[pairs[i]] == pairs[i + 1]) {
        take(pairs[i], firstAllowed(menu.statements().get(pairs[i]), pairs[i + 1]));
      }
    }
  }

  private void account(int item, int sign) {
    Item own = menu.items().get(item);
    value -= sign * (own.fee() + own.upkeep());
    bytes += sign * own.bytes();
    count += sign;
  }

  private int firstAllowed(List<Option> options, int from) {
    int option = from;
    while (!allows(options.get(option))) {
      option++;
    }
    return option;
  }

  private boolean allows(Option option) {
    for (int item : option.needs()) {
      if (!items.get(item)) {
        return false;
      }
    }
    return true;
  }

  private void take(int statement, int option) {
    Option left = menu.statements().get(statement).get(taken[statement]);
    Option next = menu.statements().get(statement).get(option);
    taken[statement] = option;
    value += left.burden().milliseconds() - next.burden().milliseconds();
    for (int item : next.needs()) {
      users[item]++;
    }
    for (int item : left.needs()) {
      if (--users[item] == 0) {
        released.set(item);
      }
    }
  }
}
