package amaze.drift.perturb;

import amaze.catalog.Table;
import amaze.sql.Tokens;
import amaze.workload.DatabaseContext;
import amaze.workload.PlannedStatement;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The ways in which one statement may drift: the paper's constraint-aware reference tree, with its
 * leaves laid out as a row of slots. What is not understood has no slot, and stays as it is.
 */
public final class ReferenceTree {
  /** The paper's limit of edits to one statement. */
  public static final int USUAL_EPSILON = 5;

  private final Tokens statement;
  private final List<Slot> slots = new ArrayList<>();

  /** The tables are those that the statement's plan reads or writes. */
  public ReferenceTree(String sql, Collection<Table> tables, ValueCandidates values) {
    this(sql, tables, values, Definitions.NONE);
  }

  ReferenceTree(
      String sql, Collection<Table> tables, ValueCandidates values, Definitions definitions) {
    statement = Tokens.of(sql);
    for (QueryBlock block : QueryBlock.in(statement, tables, definitions)) {
      slots.addAll(SelectListSlots.slotsOf(block));
      slots.addAll(ConditionSlots.slotsOf(block, values, definitions));
    }
    slots.sort(Comparator.comparingInt(slot -> slot.places().get(0).start()));
  }

  public static ReferenceTree of(
      DatabaseContext server, PlannedStatement statement, ValueCandidates values) {
    return new ReferenceTree(
        statement.sql(),
        statement.tables().toList(),
        values,
        new ServerDefinitions(server, statement.actor()));
  }

  /** Every word that a slot or a change can have, in a statement on these tables. */
  public static Stream<String> vocabulary(Collection<Table> tables) {
    return Stream.of(
            Stream.of(
                "and", "or", "no filter", "no column", "no operator", "no value", "no output"),
            Filter.OPERATORS.stream(),
            Filter.ROLES.stream(),
            SelectListSlots.AGGREGATES.stream(),
            ValueCandidates.words(),
            tables.stream().flatMap(ColumnReference::allOf).map(ColumnReference::word))
        .flatMap(words -> words);
  }

  public ReferenceTreeCursor walk(Constraint constraint, int epsilon) {
    return new ReferenceTreeCursor(this, constraint, epsilon);
  }

  /** The statement as a generator reads it: the words of its slots, and the names between them. */
  public List<String> words() {
    Map<Integer, Slot> starts = new HashMap<>();
    slots.stream()
        .filter(slot -> slot.places().get(0).size() > 0)
        .forEach(slot -> starts.put(slot.places().get(0).start(), slot));
    List<String> words = new ArrayList<>();
    int i = 0;
    while (i < statement.size()) {
      Slot slot = starts.get(i);
      if (slot != null) {
        words.add(slot.word());
        i = slot.places().get(0).end();
      } else if (statement.get(i).isName()) {
        i = statement.afterName(i);
        words.add(statement.get(i - 1).name());
      } else {
        i++;
      }
    }
    return words;
  }

  List<Slot> slots() {
    return slots;
  }

  Perturbed write(Map<Slot, TokenEdit> changes) {
    return new Rewrite(statement, changes).result();
  }
}
