package amaze.plan;

import amaze.catalog.Column;
import amaze.catalog.Table;
import amaze.index.Key;
import amaze.sql.Expression;
import amaze.sql.SqlText;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The tables that a plan scans, under the aliases that its expressions use. */
public final class PlanRelations {
  /** One scan node. Each partition has its own, and all have the partitioned table. */
  public record Scan(String alias, Table table, PlanNode node) {}

  /** A column as one scan reads it. */
  public record ScanColumn(Scan scan, Column column) {}

  private static final Pattern NUMBERED = Pattern.compile("_\\d+$");

  private final List<Scan> all = new ArrayList<>();
  private final Map<String, List<Scan>> byAlias = new HashMap<>();
  private final Map<String, List<Scan>> byStem = new HashMap<>();

  public PlanRelations(Plan plan, BiFunction<String, String, Optional<Table>> tables) {
    for (PlanNode node : plan.nodes()) {
      String alias = node.alias();
      if (!alias.isEmpty() && !node.is(NodeType.MODIFY_TABLE)) {
        List<Scan> scan =
            table(node, tables).map(table -> new Scan(alias, table, node)).stream().toList();
        all.addAll(scan);
        byAlias.put(alias, scan);
        byStem.computeIfAbsent(stem(alias), any -> new ArrayList<>()).addAll(scan);
      }
    }
  }

  /** The table that a node reads or writes, if it can take an index. */
  public static Optional<Table> table(
      PlanNode node, BiFunction<String, String, Optional<Table>> tables) {
    return node.source().relation().isEmpty()
        ? Optional.empty()
        : tables.apply(node.source().schema(), node.source().relation());
  }

  public List<Scan> all() {
    return Collections.unmodifiableList(all);
  }

  public Set<Table> tables() {
    return all.stream().map(Scan::table).collect(Collectors.toCollection(LinkedHashSet::new));
  }

  /**
   * Its plan without the scans that only repeat, for another partition, an earlier one's
   * conditions. That is enough for a reader who asks what is tested, and not how often.
   */
  public Plan withoutRepeats(Plan plan) {
    Set<List<Object>> seen = new HashSet<>();
    Set<PlanNode> repeats = new HashSet<>();
    for (Scan scan : all) {
      List<String> conditions =
          Clause.CONDITIONS.stream()
              .map(clause -> scan.node().condition(clause).map(SqlText::text).orElse(""))
              .map(text -> text.replace(scan.alias() + ".", "."))
              .toList();
      if (scan.table().storage().partitioned()
          && !seen.add(List.of(scan.table(), stem(scan.alias()), conditions))) {
        repeats.add(scan.node());
      }
    }
    return new Plan(plan.nodes().stream().filter(node -> !repeats.contains(node)).toList());
  }

  /** Above an Append, expressions name the parent (visits) of the scans (visits_1, visits_2). */
  public List<ScanColumn> resolve(Operand.Reference reference) {
    String alias = reference.alias();
    return Optional.ofNullable(byAlias.get(alias))
        .orElseGet(() -> byStem.getOrDefault(stem(alias), List.of()))
        .stream()
        .flatMap(
            scan ->
                scan.table().column(reference.column()).map(c -> new ScanColumn(scan, c)).stream())
        .toList();
  }

  /** The scans' columns that an index on the bare column could serve this value with. */
  List<ScanColumn> indexable(Expression value) {
    // The outputs of a plan with one relation have no alias.
    return new Operand(value)
        .column(all.size() == 1 ? all.get(0).alias() : "").stream()
            .flatMap(column -> resolve(column).stream())
            .filter(target -> Key.plainColumn(value, target.scan().table()).isPresent())
            .toList();
  }

  /** The column that an operand is, whatever it is cast to. */
  public List<ScanColumn> resolve(Operand operand) {
    return operand.column().map(this::resolve).orElse(List.of());
  }

  /** The alias of the parent, if this is that of a partition. */
  public static String stem(String alias) {
    return NUMBERED.matcher(alias).replaceFirst("");
  }
}
