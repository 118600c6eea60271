package amaze.regression;

import amaze.plan.Sketch;
import java.util.List;

/** Plans for the indicator's tests: a scan of a table, and a search of it. */
final class Sketches {
  private static final float ROWS = 1_000_000;

  private Sketches() {}

  static Sketch scan(float rows) {
    return of("Seq Scan", Sketch.Trait.FILTERS.bit(), 20_000, rows, "");
  }

  static Sketch search(float rows) {
    int traits = Sketch.Trait.NEW_INDEX.bit() | Sketch.Trait.SEARCHES.bit();
    return of("Index Scan", traits, 4 + rows / 2, rows, "a");
  }

  /** A search for so many rows, which has taken this share of the scan's time. */
  static Outcome outcome(int rows, double ratio) {
    return new Outcome("q" + rows, scan(rows), search(rows), (24 + rows / 2.0) / 20_020, ratio);
  }

  private static Sketch of(String type, int traits, float cost, float rows, String column) {
    Sketch.Source source =
        column.isEmpty()
            ? new Sketch.Source("t", "", ROWS, 10_000, 0, 0, 0)
            : new Sketch.Source("t", column, ROWS, 10_000, ROWS / rows, 1, 1);
    return new Sketch(
        List.of(new Sketch.Node(0, type, traits, 1, cost, rows, rows, 1, 1, 1, cost, source)),
        0,
        0);
  }
}
