package amaze.diagnose;

import amaze.catalog.Column;
import amaze.diagnose.TableScan.ColumnTest;
import amaze.index.Index;
import amaze.plan.NodeType;
import amaze.plan.PlanNode;
import amaze.text.Phrases;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Whether a wrong row count has led the planner to a plan that it would not choose with the right
 * one. Each answer is a sentence of evidence. The function that finds a misestimate reads a sample,
 * so it is called only for a plan that could have such a mistake.
 */
record PlanMistakes(ExpensiveStatement statement) {
  /** The other plan must be better by this factor, which leaves room for the error of a sample. */
  private static final double CLEARLY = 4;

  /** About those of one lookup in an index. */
  private static final double LOOKUP_BLOCKS = 4;

  /** The planner does not take an index for a larger share of a table's rows for certain. */
  private static final double INDEXED_SHARE = 0.05;

  /** A scan that passes over a built index, which would spare most of the statement's blocks. */
  Optional<String> passesOverIndex(
      TableScan scan, Function<ColumnTest, Optional<Misestimate>> misestimate) {
    List<ColumnTest> tests = scan.tests();
    List<ColumnTest> indexed = tests.stream().filter(ColumnTest::indexed).toList();
    if (scan.hasIndexCondition() && indexed.isEmpty()) {
      return Optional.empty();
    }
    for (Index index : statement.server().existingIndexes().of(scan.table()).values()) {
      List<ColumnTest> served = served(index, tests);
      if (indexed.containsAll(served)) {
        continue;
      }
      for (ColumnTest test : Stream.concat(served.stream(), indexed.stream()).distinct().toList()) {
        Optional<String> found =
            misestimate
                .apply(test)
                .filter(wrong -> wrong.isTooLow() != served.contains(test))
                .flatMap(wrong -> otherIndex(wrong, served, indexed));
        if (found.isPresent()) {
          return found;
        }
      }
    }
    return Optional.empty();
  }

  /** A nested loop that runs for each row of a scan, which has far more rows than expected. */
  Optional<String> loopsTooOften(TableScan scan, Supplier<Optional<Misestimate>> misestimate) {
    List<PlanNode> loops =
        statement.plan().nodes().stream()
            .filter(
                node -> node.is(NodeType.NESTED_LOOP) && drives(scan.node(), node.inputs().get(0)))
            .toList();
    // Drawn values can have another plan than the calls, but only a loop reads the tables again and
    // again.
    double pages =
        statement.planned().accesses().stream()
            .mapToDouble(access -> (double) access.table().storage().pages())
            .sum();
    boolean rereads =
        statement.hasDrawnValues()
            && statement.plan().widestJoin() > 1
            && statement.recordedBlocks().orElse(0.0) >= CLEARLY * pages;
    if ((loops.isEmpty() && !rereads)
        || (statement.planned().traits().hasLimit() && !readsAllFirst())) {
      return Optional.empty();
    }
    return misestimate
        .get()
        .filter(Misestimate::isTooLow)
        .filter(wrong -> rereads || loops.stream().anyMatch(loop -> isTooExpensive(loop, wrong)))
        .map(
            wrong ->
                wrong.sentence()
                    + " So it joins in a nested loop, which runs about "
                    + Phrases.rounded(wrong.countedRows())
                    + " times. "
                    + statement.blocksSentence());
  }

  private Optional<String> otherIndex(
      Misestimate wrong, List<ColumnTest> served, List<ColumnTest> indexed) {
    TableScan scan = wrong.scan();
    Heap heap = scan.heap();
    String condition = ColumnTest.together(served);
    Heap.Count count = heap.count(condition).orElse(null);
    if (count == null) {
      return Optional.empty();
    }
    // With drawn values, the misestimate may be that of another value than the planned one.
    double counted = wrong.isTooLow() ? count.rows() : Math.min(count.rows(), wrong.countedRows());
    double rows = Math.max(counted, statement.planned().rowsFound().orElse(0.0));
    double blocks =
        LOOKUP_BLOCKS
            + Math.min(
                rows, Math.max(1, count.blocks()) * Math.max(1, rows / Math.max(1, count.rows())));
    double today =
        indexed.isEmpty()
            ? heap.pages()
            : wrong.isTooLow()
                ? Math.min(heap.pages(), wrong.countedRows())
                : heap.count(ColumnTest.together(indexed)).map(Heap.Count::blocks).orElse(0.0);
    boolean decides = scan.weight() >= 0.5 || today * scan.loops() >= statement.blocks() / 2;
    if (!decides
        || CLEARLY * blocks > Math.min(today, statement.recordedBlocks().orElse(today))
        || rows > INDEXED_SHARE * heap.liveRows().orElse(0.0)) {
      return Optional.empty();
    }
    return heap.indexFor(condition)
        .filter(name -> !scan.index().equals(Optional.of(name)))
        .map(
            name ->
                "%s So it passes over the index %s, which would lead to about %s blocks. %s"
                    .formatted(
                        wrong.sentence(),
                        Phrases.quoted(name),
                        Phrases.rounded(blocks),
                        statement.blocksSentence()));
  }

  /** With the counted rows, the loop costs far more than the whole plan does without any loop. */
  private boolean isTooExpensive(PlanNode loop, Misestimate wrong) {
    PlanNode inner = loop.inputs().get(1);
    double rows =
        loop.inputs().get(0).rows() * wrong.countedShare() / Math.max(1e-12, wrong.plannedShare());
    boolean stored = inner.is(NodeType.MATERIALIZE, NodeType.MEMOIZE);
    double each =
        stored ? inner.rows() * statement.server().costModel().costs().row() : inner.cost();
    return (stored || statement.touches(rows))
        && statement
            .planWithout("enable_nestloop")
            .filter(
                other -> other.nodes().stream().noneMatch(node -> node.is(NodeType.NESTED_LOOP)))
            .filter(other -> rows * each >= CLEARLY * other.cost())
            .isPresent();
  }

  /** Whether all rows are read before a LIMIT takes the first ones. */
  private boolean readsAllFirst() {
    return statement.plan().nodes().stream()
        .anyMatch(node -> node.is(NodeType.SORT, NodeType.AGGREGATE));
  }

  /** Whether each row of a scan leads to rows of this node, as opposed to groups of them. */
  private static boolean drives(PlanNode scan, PlanNode node) {
    return node.equals(scan)
        || (!node.is(NodeType.AGGREGATE, NodeType.LIMIT, NodeType.UNIQUE, NodeType.APPEND)
            && node.inputs().stream().anyMatch(input -> drives(scan, input)));
  }

  /** The tests on its first keys and on the columns of its predicate. */
  private static List<ColumnTest> served(Index index, List<ColumnTest> tests) {
    Set<Column> tested = tests.stream().map(ColumnTest::column).collect(Collectors.toSet());
    Set<Column> columns = new HashSet<>();
    index.keys().stream()
        .takeWhile(key -> key.column().filter(tested::contains).isPresent())
        .forEach(key -> columns.add(key.column().orElseThrow()));
    index.conditions().orElse(List.of()).forEach(condition -> columns.add(condition.column()));
    return tests.stream().filter(test -> columns.contains(test.column())).toList();
  }
}
