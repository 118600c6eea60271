package amaze.bench;

import java.util.Locale;

/** The benchmarks whose data can be generated. */
public enum Benchmark {
  TPCH,
  TPCDS;

  Generator generator() {
    return this == TPCH ? new Tpch() : new Tpcds();
  }

  String title() {
    return this == TPCH ? "TPC-H" : "TPC-DS";
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
