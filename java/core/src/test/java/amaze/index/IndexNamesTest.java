package amaze.index;

import static org.assertj.core.api.Assertions.assertThat;

import amaze.Tables;
import amaze.catalog.Table;
import java.util.Map;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.StringLength;

class IndexNamesTest {
  @Property(seed = "1")
  void namesAreShortPlainAndDistinct(@ForAll @StringLength(min = 1, max = 80) String tableName) {
    Table table =
        new Table(
            1,
            "s",
            tableName,
            "s.t",
            "owner",
            true,
            Tables.T.storage(),
            Tables.T.columns(),
            Map.of());
    Index index = Index.on(table, table.columns().get(5));
    IndexNames names = new IndexNames((beside, name) -> name.endsWith("_2"));

    assertThat(Stream.generate(() -> names.next(index)).limit(3))
        .doesNotHaveDuplicates()
        .allMatch(name -> name.matches("amaze_[a-z0-9_]{1,57}") && !name.endsWith("_2"));
  }
}
