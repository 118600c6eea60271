package amaze.candidate;

import static org.assertj.core.api.Assertions.assertThat;

import amaze.Tables;
import amaze.plan.TableAccess;
import org.junit.jupiter.api.Test;

class SortOrderTest {
  @Test
  void putsTheOrderBehindWhatFixesTheRows() {
    assertThat(Rules.keys(new SortOrder(), Rules.EVERY_USE))
        .contains("[e]", "[b, e]", "[a, e]", "[b, d]");
  }

  @Test
  void leavesListsOutOfWhatFixesTheRows() {
    TableAccess access =
        Tables.access(
            "`Node Type`: `Sort`, `Sort Key`: [`t.e`]",
            "`Filter`: `((t.a = ANY ('{1,2}'::integer[])) AND (t.b = 1) AND (t.c = 2) AND (t.d = 3))`");

    assertThat(Rules.keys(new SortOrder(), access)).contains("[b, c, d, e]", "[b, c, e]");
  }
}
