package amaze.drift;

import amaze.advisor.Advisor;
import amaze.index.Index;
import amaze.spi.Deadline;
import amaze.whatif.WhatIf;
import java.util.function.Predicate;

/** An advisor that can be asked again, about another workload within the same limits. */
public interface Readvisor {
  /** Only candidates that pass the test may be chosen, by an advisor that takes candidates. */
  Advisor.Advice advise(WhatIf whatIf, Predicate<Index> allowed, Deadline deadline);
}
