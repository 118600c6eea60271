package amaze.bench;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * All that is stored for a database and its queries. It is also the form of report.json.
 *
 * @param seen the advisors' queries without new indexes
 * @param unseen the second folder's
 */
record Report(
    String title,
    Snapshot database,
    double capSeconds,
    int runs,
    @Nullable Noise noise,
    @Nullable Score seen,
    @Nullable Score unseen,
    List<Row> rows,
    Summary summary,
    List<String> remarks) {

  static Report of(
      String title, Store store, List<Queries> folders, TimingPolicy timingPolicy, String build) {
    Set<String> remarks = new LinkedHashSet<>();
    for (Queries queries : folders) {
      String which = queries.equals(folders.get(0)) ? "" : "unseen ";
      store
          .measurement(Set.of(), queries)
          .map(Measurement::queries)
          .orElse(Map.of())
          .forEach(
              (name, query) -> {
                if (query.timed().failure() != null) {
                  remarks.add("Skipped " + which + name + ": " + query.timed().failure());
                }
              });
    }
    List<Row> rows = new ArrayList<>();
    for (Advice advice : store.advice()) {
      Set<IndexDefinition> set = advice.set();
      Optional<Measurement> measured = store.measurement(set, folders.get(0));
      remarks.addAll(remarks(advice, measured, build));
      rows.add(
          Row.of(
              advice,
              store.snapshot().budget(advice.budget()),
              measured.filter(known -> known.failure() == null),
              score(store, set, folders, 0),
              score(store, set, folders, 1)));
    }
    rows.sort(
        Comparator.comparingLong(Row::budgetBytes)
            .thenComparing(row -> row.advice().budget())
            .thenComparingInt(
                row ->
                    Math.floorMod(
                        BenchmarkedAdvisor.all().indexOf(row.benchmarkedAdvisor()),
                        Integer.MAX_VALUE))
            .thenComparing(row -> row.advice().advisor()));
    return new Report(
        title,
        store.snapshot(),
        timingPolicy.capSeconds(),
        timingPolicy.runs(),
        Noise.of(store.repeats()).orElse(null),
        score(store, Set.of(), folders, 0).orElse(null),
        score(store, Set.of(), folders, 1).orElse(null),
        rows,
        Summary.of(rows),
        List.copyOf(remarks));
  }

  private static Optional<Score> score(
      Store store, Set<IndexDefinition> set, List<Queries> folders, int folder) {
    if (folder >= folders.size()) {
      return Optional.empty();
    }
    return store
        .measurement(set, folders.get(folder))
        .filter(with -> with.failure() == null)
        .flatMap(
            with ->
                store
                    .measurement(Set.of(), folders.get(folder))
                    .map(without -> Score.of(without, with)));
  }

  private static List<String> remarks(Advice advice, Optional<Measurement> measured, String build) {
    List<String> remarks = new ArrayList<>();
    String row = advice.advisor() + " at " + advice.budget();
    Advice.AdviceCost effort = advice.effort();
    if (effort != null) {
      effort.remarks().forEach(remark -> remarks.add("For " + advice.advisor() + ", " + remark));
      if (new BenchmarkedAdvisor(advice.advisor()).isAmaze() && !effort.build().equals(build)) {
        remarks.add("The advice of " + row + " is from another build");
      }
    }
    if (measured.isEmpty()) {
      remarks.add(
          "Rows without a time have not been timed with these queries, this cap and this number of runs");
    }
    measured
        .map(Measurement::failure)
        .ifPresent(why -> remarks.add("The set of " + row + " could not be built: " + why));
    return remarks;
  }
}
