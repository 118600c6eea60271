package amaze.advisor;

import amaze.index.Index;
import java.util.List;

/** Anything that advises: a workload and limits in, indexes out. */
public interface Advisor {
  /** The indexes, in no order, and how they were found. */
  record Advice(List<Index> indexes, List<Step> steps) {}

  Advice advise(Problem problem);
}
