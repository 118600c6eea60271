package amaze.llm;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.constraints.StringLength;

class TokenBoundedTextTest {
  @Property(seed = "1", tries = 200)
  void aListKeepsToItsRoomAndSaysWhatItLeavesOut(
      @ForAll @Size(max = 60) List<@StringLength(max = 40) String> items,
      @ForAll @IntRange(min = 30, max = 1000) int room) {
    TokenBoundedText text = new TokenBoundedText(room);

    List<String> listed = text.list("Items", items, item -> item, 1, 0);

    assertThat(TokenCount.of(text.text())).isLessThanOrEqualTo(room);
    assertThat(listed).isEqualTo(items.subList(0, listed.size()));
    assertThat(text.isCut())
        .isEqualTo(listed.size() < items.size())
        .isEqualTo(
            text.text().endsWith("(" + (items.size() - listed.size()) + " more are left out)\n"));
  }
}
