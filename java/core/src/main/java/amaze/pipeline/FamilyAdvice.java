package amaze.pipeline;

import static java.util.Objects.requireNonNull;

import amaze.advisor.Advisor;
import amaze.advisor.Explanation;
import amaze.advisor.Group;
import amaze.advisor.RankedIndex;
import amaze.advisor.TuningProblem;
import amaze.catalog.Table;
import amaze.family.Families;
import amaze.family.IndexCopy;
import amaze.index.CreateIndex;
import amaze.index.Index;
import amaze.index.IndexNames;
import amaze.whatif.size.FillFactors;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.stream.Stream;

/**
 * The rows of a run in which some planned indexes stand for families of tables.
 *
 * @param planned the indexes that the rows are copies of
 */
public record FamilyAdvice(List<Index> planned, List<IndexAdvice> rows) {
  /** None for a problem without families. */
  static Optional<FamilyAdvice> of(
      TuningProblem problem, Advisor.Advice advice, CandidateScope scope) {
    if (!problem.workload().isByFamily()) {
      return Optional.empty();
    }
    Families families = scope.familiesOf(problem);
    if (!families.matter()) {
      return Optional.empty();
    }
    List<Index> chosen = advice.indexes();
    List<Group> groups = new ArrayList<>(IndexAdvice.groups(problem, advice, false));
    groups.addAll(Group.of(families.beyondBudget(chosen), problem.whatIf(), false));
    return Optional.of(
        of(
            problem,
            families.members(groups, chosen),
            List.of(),
            problem.server().catalog().takenNames()));
  }

  /** The rows of further indexes, each by itself on top of those that are advised. */
  public static FamilyAdvice beside(
      List<Index> advised,
      List<RankedIndex> further,
      TuningProblem problem,
      CandidateScope scope,
      BiPredicate<Table, String> taken) {
    List<Group> groups = further.stream().map(each -> new Group(List.of(each), List.of())).toList();
    List<Families.Member> members =
        scope.familiesOf(problem).members(groups, advised).stream()
            .filter(each -> each.ranked().isPresent())
            .toList();
    return of(problem, members, advised, taken);
  }

  /**
   * @param beside the other planned indexes
   */
  private static FamilyAdvice of(
      TuningProblem problem,
      List<Families.Member> members,
      List<Index> beside,
      BiPredicate<Table, String> taken) {
    IndexNames free = new IndexNames(taken);
    Map<Index, String> names = new HashMap<>();
    members.forEach(
        each ->
            names.put(
                each.copy().index(),
                free.next(each.copy().index(), each.copy().planned().table())));
    List<Index> planned =
        members.stream()
            .flatMap(each -> each.ranked().stream())
            .map(RankedIndex::index)
            .distinct()
            .toList();
    List<Index> all = Stream.concat(beside.stream(), planned.stream()).toList();
    FillFactors fillFactors = problem.sizes().fillFactors();
    Map<Index, IndexAdvice> models = new HashMap<>();
    List<IndexAdvice> rows = new ArrayList<>();
    for (Families.Member member : members) {
      IndexCopy copy = member.copy();
      CreateIndex statement =
          fillFactors.statement(copy.index()).named(requireNonNull(names.get(copy.index())));
      Optional<IndexAdvice> model =
          member
              .ranked()
              .map(
                  ranked ->
                      models.computeIfAbsent(
                          ranked.index(),
                          any ->
                              IndexAdvice.of(
                                  statement, ranked, all, problem.whatIf(), problem.sizes())));
      String reason = model.map(IndexAdvice::reason).orElse("");
      if (copy.isOnPartition()) {
        reason =
            reason
                .replace(" " + Explanation.NOT_CONCURRENT, "")
                .replace(IndexAdvice.FULL_PAGES, "");
      }
      rows.add(
          new IndexAdvice(
              statement,
              Optional.of(copy.size().expected()),
              problem.workload().share(member.milliseconds()),
              model.flatMap(IndexAdvice::risk),
              (copy.sentence() + " " + reason).strip(),
              member.needs().stream().map(names::get).toList(),
              member.sharesSaving(),
              Optional.of(copy)));
    }
    return new FamilyAdvice(planned, rows);
  }
}
