package amaze.drift.perturb;

import java.util.List;
import java.util.Optional;

/** One token that a slot may be given. */
public final class TokenEdit {
  private final String word;
  private final String sql;
  private final Edit.Kind kind;
  private Optional<ColumnReference> field = Optional.empty();
  private Optional<ValueCandidates.Value> value = Optional.empty();
  private List<Slot> forces = List.of();

  TokenEdit(String word, String sql, Edit.Kind kind) {
    this.word = word;
    this.sql = sql;
    this.kind = kind;
  }

  static TokenEdit to(ColumnReference field, Edit.Kind kind) {
    return to(field, field.sql(), kind);
  }

  static TokenEdit to(ColumnReference field, String sql, Edit.Kind kind) {
    TokenEdit change = new TokenEdit(field.word(), sql, kind);
    change.field = Optional.of(field);
    return change;
  }

  static TokenEdit to(ValueCandidates.Value value, String sql) {
    TokenEdit change = new TokenEdit(value.word(), sql, Edit.Kind.LARGER_RESULT);
    change.value = Optional.of(value);
    return change;
  }

  /** Names later slots that cannot stay as they are after it. */
  TokenEdit forcing(List<Slot> slots) {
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

  Optional<ColumnReference> field() {
    return field;
  }

  Optional<ValueCandidates.Value> value() {
    return value;
  }

  List<Slot> forces() {
    return forces;
  }
}
