package amaze.advisor;

import amaze.candidate.Candidate;
import amaze.catalog.Bytes;
import amaze.host.Deadline;
import amaze.host.Events;
import amaze.index.Index;
import amaze.whatif.WhatIf;
import amaze.whatif.size.SizeModel;
import amaze.workload.Server;
import amaze.workload.Workload;
import java.util.Collection;
import java.util.List;

/** Everything that an advisor is given. */
public record Problem(
    Server server,
    WhatIf whatIf,
    SizeModel sizes,
    List<Candidate> candidates,
    Limits limits,
    Deadline deadline,
    Events events) {

  public Workload workload() {
    return whatIf.workload();
  }

  /** What a set is expected to take. */
  public Bytes size(Collection<Index> indexes) {
    return indexes.stream()
        .map(index -> sizes.size(index).expected())
        .reduce(Bytes.ZERO, Bytes::plus);
  }

  /** What a set takes from the budget. */
  public Bytes reserved(Collection<Index> indexes) {
    return indexes.stream()
        .map(index -> sizes.size(index).atMost())
        .reduce(Bytes.ZERO, Bytes::plus);
  }

  public boolean fits(Collection<Index> indexes) {
    return indexes.size() <= limits.maxIndexes() && !reserved(indexes).exceeds(limits.budget());
  }
}
