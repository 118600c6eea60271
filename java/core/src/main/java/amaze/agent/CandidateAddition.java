package amaze.agent;

import amaze.candidate.Candidate;
import amaze.index.Index;
import amaze.whatif.ConfigurationDelta;
import java.util.List;

/**
 * Adding one candidate to the chosen indexes.
 *
 * @param result the set afterwards, without the indexes that have given way
 * @param score the time that it saves for the part of the limits that it uses up
 */
record CandidateAddition(
    Candidate candidate, List<Index> result, ConfigurationDelta effect, double score) {}
