package amaze.lab.trap;

import amaze.catalog.Table;
import amaze.drift.perturb.ReferenceTree;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;

/** The words of one database's statements, numbered. */
final class Vocabulary {
  /** What a decoder says to leave a slot as it is. */
  static final int KEEP = 0;

  private static final int UNKNOWN = 1;
  private static final String KEYWORDS =
      "select from where group order by having limit desc between in like is null update set delete over";

  private final Map<String, Integer> numbers = new HashMap<>();

  Vocabulary(Collection<Table> tables) {
    Stream.of(
            ReferenceTree.vocabulary(tables),
            tables.stream().map(Table::name),
            Stream.of(KEYWORDS.split(" ")))
        .flatMap(words -> words)
        .sorted()
        .forEach(word -> numbers.putIfAbsent(word, size()));
  }

  int size() {
    return numbers.size() + UNKNOWN + 1;
  }

  int number(String word) {
    return numbers.getOrDefault(word, UNKNOWN);
  }

  int[] numbers(ReferenceTree tree) {
    return tree.words().stream().mapToInt(this::number).toArray();
  }
}
