package amaze.bench;

import amaze.sql.Token;
import amaze.sql.Tokens;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A workload of 20 times the queries, as in Table 6 of the AMAZe paper. Only an advisor sees it.
 */
final class Variants {
  private static final int COUNT = 20;

  private Variants() {}

  static Path write(Queries queries, Path file) throws IOException {
    return Files.write(
        file,
        IntStream.range(0, COUNT)
            .boxed()
            .flatMap(number -> queries.texts().stream().map(query -> variant(query, number) + ";"))
            .toList());
  }

  /** Its dates are so many days later. A comparison with a whole number gets another one. */
  static String variant(String query, int number) {
    Tokens tokens = Tokens.of(query);
    List<Token> changed = new ArrayList<>();
    for (int i = 0; i < tokens.size(); i++) {
      Token token = tokens.get(i);
      String text = token.text();
      if (text.matches("'\\d{4}-(0[1-9]|1[0-2])-(0[1-9]|1\\d|2[0-8])'")) {
        text = "'" + LocalDate.parse(token.value()).plusDays(number) + "'";
      } else if (tokens.get(i - 1).isComparison() && text.matches("\\d{1,9}")) {
        text = Integer.toString(Integer.parseInt(text) + number % 3);
      }
      changed.add(new Token(token.kind(), text, token.spaced()));
    }
    return Tokens.of(changed).text();
  }
}
