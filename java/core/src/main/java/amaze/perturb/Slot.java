package amaze.perturb;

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
  private final List<Span> places;
  private final Span context;
  private final Function<Walk, Stream<Change>> rule;

  /**
   * @param places more than one where they must change together, as a grouped column's do
   * @param context what is shown of an edit here
   * @param rule what may stand here instead, after the changes to the slots before it
   */
  Slot(
      Type type,
      String word,
      List<Span> places,
      Span context,
      Function<Walk, Stream<Change>> rule) {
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

  List<Span> places() {
    return places;
  }

  Span context() {
    return context;
  }

  Stream<Change> changes(Walk walk) {
    return walk.constraint().allows(type) ? rule.apply(walk) : Stream.of();
  }
}
