package amaze.sql;

import static org.assertj.core.api.Assertions.assertThat;

import amaze.RandomSql;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

class ScriptTest {
  @Test
  void leavesOutWhatIsNoSql() {
    String script =
        """
        \\set x 'a;b'
        -- first; of all
        SELECT 1 /* ; */ + 1;;
        COPY t FROM stdin;
        it's data; not SQL
        \\.
        SELECT $$;$$ \\gx
        SELECT 3 -- no semicolon
        """;

    assertThat(Script.statements(script.replace("\n", "\r\n")))
        .containsExactly("SELECT 1 /* ; */ + 1", "COPY t FROM stdin", "SELECT $$;$$", "SELECT 3");
  }

  @Property(seed = "1", tries = 2000)
  void noStatementHoldsAnother(@ForAll("sql") String text) {
    assertThat(Script.statements(text))
        .allSatisfy(
            statement ->
                assertThat(Tokens.of(statement).list())
                    .isNotEmpty()
                    .noneMatch(token -> token.is(";")));
  }

  @Provide
  Arbitrary<String> sql() {
    return RandomSql.any();
  }
}
