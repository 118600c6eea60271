package amaze.perturb;

import java.util.List;
import java.util.Optional;

/** One token that a slot may be given. */
public final class Change {
  private final String word;
  private final String sql;
  private final Edit.Kind kind;
  private Optional<Field> field = Optional.empty();
  private Optional<Values.Value> value = Optional.empty();
  private List<Slot> forces = List.of();

  Change(String word, String sql, Edit.Kind kind) {
    this.word = word;
    this.sql = sql;
    this.kind = kind;
  }

  static Change to(Field field, Edit.Kind kind) {
    return to(field, field.sql(), kind);
  }

  static Change to(Field field, String sql, Edit.Kind kind) {
    Change change = new Change(field.word(), sql, kind);
    change.field = Optional.of(field);
    return change;
  }

  static Change to(Values.Value value, String sql) {
    Change change = new Change(value.word(), sql, Edit.Kind.LARGER_RESULT);
    change.value = Optional.of(value);
    return change;
  }

  /** Names later slots that cannot stay as they are after it. */
  Change forcing(List<Slot> slots) {
    forces = slots;
    return this;
  }

  /** The token in the vocabulary of a generator. */
  public String word() {
    return word;
  }

  String sql() {
    return sql;
  }

  Edit.Kind kind() {
    return kind;
  }

  Optional<Field> field() {
    return field;
  }

  Optional<Values.Value> value() {
    return value;
  }

  List<Slot> forces() {
    return forces;
  }
}
