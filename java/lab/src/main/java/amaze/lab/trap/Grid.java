package amaze.lab.trap;

import static java.util.Objects.requireNonNull;

import amaze.drift.perturb.Constraint;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/** The figures of every generator against every advisor, under every constraint. */
record Grid(
    List<String> advisors,
    List<Constraint> constraints,
    List<Method> methods,
    Map<Cell, IudrStatistics> cells) {
  IudrStatistics at(String advisor, Constraint constraint, Method method) {
    return requireNonNull(cells.get(new Cell(advisor, constraint, method)));
  }

  /** Those of all constraints, in the same order for every advisor. */
  List<Trial> trials(String advisor, Method method) {
    return constraints.stream()
        .flatMap(constraint -> at(advisor, constraint, method).trials().stream())
        .toList();
  }

  /** Over these advisors and all constraints. */
  double mean(List<String> some, Method method, ToDoubleFunction<IudrStatistics> figure) {
    return IudrStatistics.mean(
        some.stream()
            .flatMap(
                advisor -> constraints.stream().map(constraint -> at(advisor, constraint, method)))
            .toList(),
        figure);
  }
}
