package amaze.sql;

import static org.assertj.core.api.Assertions.assertThat;

import amaze.RandomSql;
import java.util.List;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Assume;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LexerTest {
  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
          a<=-1                  => a|<=|-|1
          a?|b#>>c               => a|?||b|#>>|c
          a*/* x /* y */ z */b   => a|*|b
          'it''s' E'\\'' '\\' x  => 'it''s'|E'\\''|'\\'|x
          $q$ $$ ; $q$ $12 a$1   => $q$ $$ ; $q$|$12|a$1
          "a""b".U&"c"::x[1.5e3] => "a""b"|.|U&"c"|::|x|[|1.5e3|]
          a 'open ; b            => a|'open ; b
          """)
  void splitsAsPostgresDoes(String sql, String expected) {
    assertThat(String.join("|", texts(sql))).isEqualTo(expected);
  }

  @Test
  void aStringGoesOnAfterALineBreakWithItsEscapes() {
    assertThat(texts("E'a' -- c\n'\\'; b' ;")).containsExactly("E'a' -- c\n'\\'; b'", ";");
  }

  @Property(seed = "1", tries = 2000)
  void renderedTextHasTheSameTokens(@ForAll("sql") String sql) {
    Tokens tokens = Tokens.of(sql);
    Assume.that(tokens.list().stream().noneMatch(token -> token.kind() == Token.Kind.META_COMMAND));

    assertThat(texts(tokens.text())).isEqualTo(texts(sql));
  }

  @Property(seed = "1")
  void quotedTextIsOneToken(@ForAll("sql") String text) {
    assertThat(texts(Quoting.literal(text))).hasSize(1);
    assertThat(Tokens.of(Quoting.name(text)).list())
        .singleElement()
        .extracting(Token::name)
        .isEqualTo(text);
    assertThat(Quoting.oneLine(Quoting.name(text))).doesNotContain("\n");
  }

  @Provide
  Arbitrary<String> sql() {
    return RandomSql.any();
  }

  private static List<String> texts(String sql) {
    return Tokens.of(sql).list().stream().map(Token::text).toList();
  }
}
