package amaze.command;

import amaze.advisor.TuningProblem;
import amaze.candidate.Candidate;
import amaze.candidate.CandidateSearch;
import amaze.candidate.IndexWidthLimit;
import amaze.candidate.SafeForms;
import amaze.catalog.Table;
import amaze.spi.Deadline;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/**
 * A problem that has been given its candidates, with their sizes.
 *
 * @param hurried whether the time limit has left some out
 */
public record ProblemBuilder(TuningProblem problem, boolean hurried) {
  /** The share of the time limit by which sampling must end. */
  static final double SAMPLING_BY = 0.78;

  private static final double CANDIDATES_BY = 0.68;

  public static ProblemBuilder of(
      TuningProblem bare,
      Predicate<Table> wanted,
      IndexWidthLimit width,
      UnaryOperator<List<Candidate>> sieve) {
    Deadline deadline = bare.deadline();
    CandidateSearch search =
        new CandidateSearch(bare.server(), bare.whatIf(), wanted, width, bare.limits().minSaving());
    SafeForms forms = new SafeForms(bare.server(), bare.whatIf());
    Deadline trying = deadline.share(CANDIDATES_BY);
    List<Candidate> found = sieve.apply(forms.addTo(search.run(trying, bare.events()), trying));
    bare.sizes().prepare(found.stream().map(Candidate::index).toList(), bare.events());
    List<Candidate> sized =
        found.stream().filter(each -> bare.sizes().hasSized(each.index())).toList();
    return new ProblemBuilder(
        bare.with(forms.prefer(sized, index -> bare.sizes().size(index).expected())),
        search.wasCutShort()
            || sized.size() < found.size()
            || deadline.share(SAMPLING_BY).passed());
  }
}
