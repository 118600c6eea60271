package amaze.lab;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.stream.IntStream;

/** Columns of one table that refer to the key of another, as in "lines a,b > orders c,d". */
public record Reference(String table, List<String> columns, String parent, List<String> key) {
  static Reference parse(String line) {
    List<String> words = List.of(line.strip().split("\\s+"));
    return new Reference(
        words.get(0),
        List.of(words.get(1).split(",")),
        words.get(3),
        List.of(words.get(4).split(",")));
  }

  String condition() {
    return IntStream.range(0, key.size())
        .mapToObj(i -> table + "." + columns.get(i) + " = " + parent + "." + key.get(i))
        .collect(joining(" AND "));
  }

  List<String> columnsOf(String name) {
    return table.equals(name) ? columns : key;
  }
}
