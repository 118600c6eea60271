package amaze.candidate;

import amaze.index.Index;

/**
 * An index that some plan would use.
 *
 * @param id what a model calls it
 * @param origin the rule that proposed it
 */
public record Candidate(String id, Index index, String origin) {

  @Override
  public String toString() {
    return index.definition();
  }
}
