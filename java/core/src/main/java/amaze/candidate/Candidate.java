package amaze.candidate;

import static java.util.stream.Collectors.joining;

import amaze.index.Index;
import java.util.List;
import java.util.stream.Stream;

/**
 * An index that some plan would use.
 *
 * @param id what a model calls it
 * @param origin the rule that proposed it
 * @param partners indexes that are added with it, because they help only together
 */
public record Candidate(String id, Index index, String origin, List<Index> partners) {
  /** Whether it is the selection agent's to choose, as opposed to the combination agent's. */
  public boolean isSingleColumn() {
    return index.keys().size() == 1 && partners.isEmpty();
  }

  public List<Index> indexes() {
    return Stream.concat(Stream.of(index), partners.stream()).toList();
  }

  @Override
  public String toString() {
    return indexes().stream().map(Index::definition).collect(joining(" with "));
  }
}
