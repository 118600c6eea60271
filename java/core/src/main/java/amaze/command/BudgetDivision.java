package amaze.command;

import amaze.pipeline.Demand;
import amaze.pipeline.Demand.Use;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** Divides a budget among demands by saving per byte: a multiple-choice knapsack. */
final class BudgetDivision {
  private static final Use NOTHING = new Use(0, 0, 0);

  private final List<List<Use>> choices;
  private final List<Use> taken;
  private long room;
  private int indexesLeft;

  private BudgetDivision(List<List<Use>> choices, long room, int mostIndexes) {
    this.choices = choices;
    this.taken = new ArrayList<>(Collections.nCopies(choices.size(), NOTHING));
    this.room = room;
    this.indexesLeft = mostIndexes;
  }

  /**
   * For each demand, the sum of what it gets. That includes its fixed bytes, even past the budget.
   */
  static List<Use> of(List<Demand> demands, long budget, int mostIndexes) {
    List<List<Use>> choices = demands.stream().flatMap(each -> each.choices().stream()).toList();
    long room = budget - demands.stream().mapToLong(each -> each.fixed().value()).sum();
    ToDoubleFunction<Use> perByte = step -> step.saving() / (double) Math.max(1, step.bytes());
    ToDoubleFunction<Use> perIndex = step -> step.saving() / Math.max(1, step.indexes());
    // By bytes alone, one small index could keep out a large one that saves far more.
    BudgetDivision largestFirst = new BudgetDivision(choices, room, mostIndexes);
    largestFirst.step(Use::saving);
    List<Use> taken =
        Stream.of(
                new BudgetDivision(choices, room, mostIndexes).fill(perByte),
                new BudgetDivision(choices, room, mostIndexes).fill(perIndex),
                largestFirst.fill(perByte))
            .max(Comparator.comparingDouble(uses -> sum(NOTHING, uses).saving()))
            .orElseThrow();
    List<Use> parts = new ArrayList<>();
    int start = 0;
    for (Demand demand : demands) {
      int end = start + demand.choices().size();
      parts.add(sum(new Use(demand.fixed().value(), 0, 0), taken.subList(start, end)));
      start = end;
    }
    return parts;
  }

  private List<Use> fill(ToDoubleFunction<Use> worth) {
    boolean moved = true;
    while (moved) {
      moved = step(worth);
    }
    return taken;
  }

  /** Changes one choice to a use that saves more and fits, if there is one. */
  private boolean step(ToDoubleFunction<Use> worth) {
    int place = -1;
    Use best = NOTHING;
    double most = 0;
    for (int i = 0; i < choices.size(); i++) {
      Use now = taken.get(i);
      for (Use use : choices.get(i)) {
        Use step =
            new Use(
                use.bytes() - now.bytes(),
                use.indexes() - now.indexes(),
                use.saving() - now.saving());
        if (step.bytes() <= room
            && step.indexes() <= indexesLeft
            && worth.applyAsDouble(step) > most) {
          place = i;
          best = use;
          most = worth.applyAsDouble(step);
        }
      }
    }
    if (place >= 0) {
      Use before = taken.set(place, best);
      room -= best.bytes() - before.bytes();
      indexesLeft -= best.indexes() - before.indexes();
    }
    return place >= 0;
  }

  private static Use sum(Use first, List<Use> others) {
    return others.stream()
        .reduce(
            first,
            (a, b) ->
                new Use(a.bytes() + b.bytes(), a.indexes() + b.indexes(), a.saving() + b.saving()));
  }
}
