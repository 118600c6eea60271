package amaze.cli;

import static org.assertj.core.api.Assertions.assertThat;

import amaze.command.Result;
import amaze.sql.Tokens;
import amaze.text.Json;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class TextTableTest {
  private static final String DDL =
      "CREATE INDEX CONCURRENTLY open_orders ON public.\"all  the orders\" (customer_id, placed_at) WHERE state = 'on  its way';";
  private static final Result ADVICE =
      new Result(
          List.of("ddl", "size_bytes", "saving_pct", "reason", "run_id"),
          List.of(
              Json.object()
                  .put("ddl", DDL)
                  .put("size_bytes", 2 << 20)
                  .put("saving_pct", 41.5)
                  .put("reason", "Replaces a scan of the table. ".repeat(9).strip())
                  .put("serves", "SELECT " + "o.name, ".repeat(60) + "o.id FROM o WHERE o.a = $1")
                  .put("run_id", 7)));

  @Property(tries = 40, seed = "1")
  void fitsATerminalAndLeavesTheSqlAsItIs(@ForAll @IntRange(min = 60, max = 220) int width) {
    String text = TextTable.render(ADVICE, width);
    assertThat(text.lines()).allMatch(line -> line.length() <= width);
    assertThat(Tokens.of(text.substring(text.indexOf("CREATE"), text.indexOf(';') + 1)).text())
        .isEqualTo(DDL);
    assertThat(text).contains("In all: 1 index of 2 MB to build", "amaze apply --run-id 7");
  }

  @Test
  void givesAPipeOneLineForEachRowAndSentence() {
    assertThat(TextTable.render(ADVICE, Wrapping.NONE))
        .hasLineCount(4)
        .contains("41.50  " + DDL, "    serves: SELECT ... FROM o WHERE o.a = $1\n");
  }
}
