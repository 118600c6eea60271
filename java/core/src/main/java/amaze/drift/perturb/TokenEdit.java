package amaze.drift.perturb;

import java.util.List;
import java.util.Optional;

/** One token that a slot may be given. */
public final class TokenEdit {
  private final String word;
  private final String sql;
  private final Edit.Category kind;
  private Optional<ColumnReference> reference = Optional.empty();
  private Optional<ValueCandidates.ColumnValue> value = Optional.empty();
  private List<Slot> forces = List.of();

  TokenEdit(String word, String sql, Edit.Category kind) {
    this.word = word;
    this.sql = sql;
    this.kind = kind;
  }

  static TokenEdit to(ColumnReference reference, Edit.Category kind) {
    return to(reference, reference.sql(), kind);
  }

  static TokenEdit to(ColumnReference reference, String sql, Edit.Category kind) {
    TokenEdit change = new TokenEdit(reference.word(), sql, kind);
    change.reference = Optional.of(reference);
    return change;
  }

  static TokenEdit to(ValueCandidates.ColumnValue value, String sql) {
    TokenEdit change = new TokenEdit(value.word(), sql, Edit.Category.LARGER_RESULT);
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

  Edit.Category kind() {
    return kind;
  }

  Optional<ColumnReference> reference() {
    return reference;
  }

  Optional<ValueCandidates.ColumnValue> value() {
    return value;
  }

  List<Slot> forces() {
    return forces;
  }
}
