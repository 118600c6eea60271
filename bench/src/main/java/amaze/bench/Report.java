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
 * @param cpuTime whether the times are the backend's CPU time, and not wall time
 * @param otherValues whether the advisors are compared on queries that they have not seen
 * @param score those queries without new indexes
 * @param seen the advisors' own, if those are others
 */
record Report(
    String title,
    Snapshot database,
    double capSeconds,
    int runs,
    boolean cpuTime,
    boolean otherValues,
    @Nullable Noise noise,
    @Nullable Score score,
    @Nullable Score seen,
    List<Row> rows,
    Summary summary,
    List<String> remarks) {

  static Report of(String title, Store store, Workload workload, String build) {
    Set<String> remarks = new LinkedHashSet<>();
    for (Queries queries : workload.timed()) {
      store
          .measurement(Advice.NONE, queries)
          .map(Measurement::queries)
          .orElse(Map.of())
          .forEach(
              (name, query) -> {
                if (query.timed().failure() != null) {
                  remarks.add("Skipped " + name + ": " + query.timed().failure());
                }
              });
    }
    Optional<Queries> seen = workload.timed().stream().skip(1).findFirst();
    List<Row> rows = new ArrayList<>();
    for (Advice advice : store.advice()) {
      // Another advisor may have the same set, but this one has seen the values.
      Optional<Queries> headline =
          Optional.of(workload.headline())
              .filter(any -> !new BenchmarkedAdvisor(advice.advisor()).seesAllValues());
      Optional<Measurement> measured = headline.flatMap(each -> store.measurement(advice, each));
      remarks.addAll(remarks(advice, measured, build));
      rows.add(
          Row.of(
              advice,
              store.snapshot().budget(advice.budget()),
              measured.filter(known -> known.failure() == null),
              headline.flatMap(queries -> score(store, advice, queries)),
              headline.flatMap(any -> seen).flatMap(queries -> score(store, advice, queries))));
    }
    rows.sort(
        Comparator.comparingLong(Row::budgetBytes)
            .thenComparing(row -> row.advice().budget())
            .thenComparingInt(row -> row.benchmarkedAdvisor().place())
            .thenComparing(row -> row.advice().advisor()));
    TimingPolicy policy = store.timingPolicy();
    return new Report(
        title,
        store.snapshot(),
        policy.capSeconds(),
        policy.runs(),
        policy.cpu(),
        workload.unseen().isPresent(),
        Noise.of(store.repeats()).orElse(null),
        score(store, Advice.NONE, workload.headline()).orElse(null),
        seen.flatMap(queries -> score(store, Advice.NONE, queries)).orElse(null),
        rows,
        Summary.of(rows),
        List.copyOf(remarks));
  }

  private static Optional<Score> score(Store store, Advice advice, Queries queries) {
    return store
        .measurement(advice, queries)
        .filter(with -> with.failure() == null)
        .flatMap(
            with ->
                store.measurement(Advice.NONE, queries).map(without -> Score.of(without, with)));
  }

  private static List<String> remarks(Advice advice, Optional<Measurement> measured, String build) {
    List<String> remarks = new ArrayList<>();
    String row = advice.label();
    Advice.AdviceCost effort = advice.effort();
    if (effort != null) {
      effort.remarks().forEach(remark -> remarks.add("For " + advice.advisor() + ", " + remark));
      if (new BenchmarkedAdvisor(advice.advisor()).isAmaze() && !effort.build().equals(build)) {
        remarks.add("The advice of " + row + " is from another build");
      }
    }
    if (measured.isEmpty() && !new BenchmarkedAdvisor(advice.advisor()).seesAllValues()) {
      remarks.add(
          "Rows without a time have not been timed with these queries, this clock, this cap and this number of runs");
    }
    measured
        .map(Measurement::failure)
        .ifPresent(why -> remarks.add("The set of " + row + " could not be built: " + why));
    return remarks;
  }
}
