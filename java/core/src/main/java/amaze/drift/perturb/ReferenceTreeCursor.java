package amaze.drift.perturb;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * One way through a reference tree, slot by slot. Whatever it offers leads to a valid statement
 * within the constraint and the limit of edits, so a generator needs to know no SQL.
 */
public final class ReferenceTreeCursor {
  private final ReferenceTree tree;
  private final Constraint constraint;
  private final Map<Slot, TokenEdit> changed = new LinkedHashMap<>();
  private final Set<Slot> forced = new HashSet<>();

  /** The edits that are neither made nor promised to a forced slot. */
  private int spare;

  private int place = -1;
  private List<TokenEdit> changes = List.of();

  ReferenceTreeCursor(ReferenceTree tree, Constraint constraint, int epsilon) {
    this.tree = tree;
    this.constraint = constraint;
    this.spare = epsilon;
    advance();
  }

  public boolean isDone() {
    return place >= tree.slots().size();
  }

  public Slot slot() {
    return tree.slots().get(place);
  }

  /** The mask of legal tokens for the slot. It is never empty. */
  public List<TokenEdit> changes() {
    return changes;
  }

  /** Whether the slot may stay as it is. */
  public boolean mayKeep() {
    return !forced.contains(slot());
  }

  public void keep() {
    if (!mayKeep()) {
      throw new IllegalStateException("an earlier change needs one of " + slot().word());
    }
    advance();
  }

  public void take(TokenEdit change) {
    if (!changes.contains(change)) {
      throw new IllegalArgumentException(change.word() + " is masked");
    }
    spare -= cost(change);
    changed.put(slot(), change);
    forced.addAll(change.forces());
    advance();
  }

  /** After the last slot. */
  public Perturbed result() {
    return tree.write(changed);
  }

  Constraint constraint() {
    return constraint;
  }

  Optional<TokenEdit> chosen(Slot slot) {
    return Optional.ofNullable(changed.get(slot));
  }

  private int cost(TokenEdit change) {
    return (mayKeep() ? slot().places().size() : 0)
        + (int) change.forces().stream().filter(slot -> !forced.contains(slot)).count();
  }

  private void advance() {
    do {
      place++;
      changes =
          isDone() || (spare == 0 && mayKeep())
              ? List.of()
              : slot().changes(this).filter(change -> cost(change) <= spare).toList();
    } while (!isDone() && changes.isEmpty());
  }
}
