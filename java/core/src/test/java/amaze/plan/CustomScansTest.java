package amaze.plan;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CustomScansTest {
  private static final String CHUNK = "{\"Node Type\": \"Seq Scan\", \"Relation Name\": \"chunk\"}";

  @ParameterizedTest
  @ValueSource(strings = {"ChunkAppend", "ConstraintAwareAppend"})
  void anAppendOfChunksScansNoTableItself(String provider) {
    Plan plan = custom(provider, CHUNK + ", " + CHUNK);

    assertThat(plan.root().is(NodeType.APPEND)).isTrue();
    assertThat(plan.root().source().toString()).doesNotContain("readings");
    assertThat(plan.root().children())
        .extracting(PlanNode::relationship)
        .containsExactly(PlanNode.Relationship.MEMBER, PlanNode.Relationship.MEMBER);
  }

  @ParameterizedTest
  @ValueSource(strings = {"ColumnarScan", "DecompressChunk"})
  void aCompressedChunkTakesNoIndex(String provider) {
    Plan plan = custom(provider, CHUNK);

    assertThat(plan.nodes()).hasSize(1);
    assertThat(plan.whyUnindexable().orElseThrow()).contains("compressed chunks");
  }

  @Test
  void aColumnarTableOfCitusIsNoCompressedChunk() {
    assertThat(custom("ColumnarScan", "").whyUnindexable()).isEmpty();
  }

  @Test
  void aWriteToAHypertableIsAnOrdinaryOne() {
    Plan plan =
        custom("ModifyHypertable", "{\"Node Type\": \"ModifyTable\", \"Operation\": \"Update\"}");

    assertThat(plan.root().is(NodeType.MODIFY_TABLE)).isTrue();
  }

  private static Plan custom(String provider, String children) {
    return Plan.parse(
        """
        [{"Plan": {"Node Type": "Custom Scan", "Custom Plan Provider": "%s", "Relation Name": "readings", "Plans": [%s]}}]"""
            .formatted(provider, children));
  }
}
