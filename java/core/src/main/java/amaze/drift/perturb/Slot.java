package amaze.drift.perturb;

import amaze.sql.Tokens;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** A place in a statement where a token may be exchanged, or one may be put in. */
public final class Slot {
  /** The types of token in Table I of the paper. */
  enum Type {
    COLUMN,
    OPERATOR,
    VALUE,
    CONJUNCTION,
    AGGREGATOR
  }

  private final Type type;
  private final String word;
  private final List<Tokens> places;
  private final Tokens context;
  private final Function<ReferenceTreeCursor, Stream<TokenEdit>> rule;

  /**
   * @param places more than one where they must change together, as a grouped column's do
   * @param context what is shown of an edit here
   * @param rule what may stand here instead, after the changes to the slots before it
   */
  Slot(
      Type type,
      String word,
      List<Tokens> places,
      Tokens context,
      Function<ReferenceTreeCursor, Stream<TokenEdit>> rule) {
    this.type = type;
    this.word = word;
    this.places = places;
    this.context = context;
    this.rule = rule;
  }

  /** What stands here today, in the vocabulary of a generator. */
  public String word() {
    return word;
  }

  List<Tokens> places() {
    return places;
  }

  Tokens context() {
    return context;
  }

  Stream<TokenEdit> changes(ReferenceTreeCursor walk) {
    return walk.constraint().allows(type) ? rule.apply(walk) : Stream.of();
  }
}
