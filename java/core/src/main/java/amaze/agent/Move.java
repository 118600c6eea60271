package amaze.agent;

import amaze.candidate.Candidate;
import amaze.index.Index;
import amaze.whatif.Effect;
import java.util.List;

/**
 * Adding one candidate to the chosen indexes.
 *
 * @param result the set afterwards, without the indexes that have given way
 * @param score the time that it saves for the part of the limits that it uses up
 */
record Move(Candidate candidate, List<Index> result, Effect effect, double score) {}
