package amaze.plan;

import static java.util.stream.Collectors.joining;

import amaze.index.Index;
import amaze.text.Phrases;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A plan's shape for a person to read. It has no conditions, and so no value from a table. */
public record PlanSummary(List<Line> lines) {
  private static final int MOST_LINES = 150;

  /**
   * One node.
   *
   * @param builtIndex the name of the real index that it reads, or the empty text
   * @param indexes those that it reads and that are not built
   * @param modelled whether it comes from amaze's own model, as opposed to the planner
   */
  public record Line(
      int depth,
      String type,
      String relation,
      String alias,
      String builtIndex,
      List<Index> indexes,
      double rows,
      boolean modelled) {}

  static PlanSummary of(Plan plan, Map<String, Index> hypothetical) {
    List<Line> lines = new ArrayList<>();
    add(plan.root(), 0, hypothetical, lines);
    return new PlanSummary(lines);
  }

  /** With the indexes that amaze's model has put into scans, by the scans' aliases. */
  public PlanSummary withSimulated(Map<String, List<Index>> indexes) {
    return new PlanSummary(
        lines.stream()
            .map(
                line ->
                    line.modelled()
                        ? new Line(
                            line.depth(),
                            line.type(),
                            line.relation(),
                            line.alias(),
                            "",
                            indexes.getOrDefault(line.alias(), List.of()),
                            line.rows(),
                            true)
                        : line)
            .toList());
  }

  /** As EXPLAIN would print it, with these names for the indexes that are not built. */
  public String text(Map<Index, String> names) {
    StringBuilder text = new StringBuilder();
    for (Line line : lines) {
      String used =
          line.builtIndex()
              + line.indexes().stream()
                  .map(index -> names.getOrDefault(index, "?"))
                  .collect(joining(", "));
      text.append(line.depth() == 0 ? "" : "  ".repeat(line.depth() - 1) + "-> ")
          .append(line.type())
          .append(used.isEmpty() ? "" : " using " + used)
          .append(line.relation().isEmpty() ? "" : " on " + line.relation())
          .append(
              "  (rows="
                  + Phrases.rounded(line.rows())
                  + (line.modelled() ? ", modelled)\n" : ")\n"));
    }
    return text + (lines.size() < MOST_LINES ? "" : "...\n");
  }

  /** A run keeps thousands of these, so they share their texts. */
  private static void add(
      PlanNode node, int depth, Map<String, Index> hypothetical, List<Line> lines) {
    if (lines.size() < MOST_LINES) {
      String name = node.source().index();
      Index index = hypothetical.get(name);
      lines.add(
          new Line(
              depth,
              node.typeName().intern(),
              node.source().relation().intern(),
              node.alias().intern(),
              index == null ? name.intern() : "",
              index == null ? List.of() : List.of(index),
              node.rows(),
              node.fetchedRows().isPresent()));
      node.children().forEach(child -> add(child, depth + 1, hypothetical, lines));
    }
  }
}
