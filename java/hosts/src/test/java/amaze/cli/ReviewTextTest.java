package amaze.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import amaze.text.Json;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

class ReviewTextTest {
  private static final String HOSTILE =
      "x\n```\n@team <img src=y> [a](http://b.test) www.b.test #1 |`\u001b[2J\u202e\n::error::z";

  @Test
  void usersTextStaysText() {
    String markdown = ReviewText.markdown(List.of(finding(HOSTILE)), List.of(HOSTILE));

    String prose =
        markdown
            .replaceAll("(?ms)^(`{3,})\\w*\\n.*?^\\1$", "")
            .replaceAll("(?<![`\\\\])(`+)(?!`).*?(?<!`)\\1(?!`)", "");
    assertThat(markdown).contains("@team <img src=y>");
    assertThat(prose)
        .contains("Unused index", "team")
        .doesNotContain("@team", "://", "www.", "#1")
        .doesNotContainPattern("(?<!\\\\)[<\\[|`](?!!-- amaze)");
  }

  @Test
  void aTerminalOrAJobsLogGetsNoCommand() {
    assertThat(ReviewText.forTerminal(List.of(finding(HOSTILE)), Wrapping.NONE))
        .contains("@team")
        .doesNotContain("\u001b", "\u202e")
        .doesNotContainPattern("(?m)^\\s*::");
  }

  @Test
  void aFindingFitsTheTerminal() {
    assertThat(ReviewText.forTerminal(List.of(finding("some words ".repeat(30))), 60).lines())
        .contains("  key: unused_index:0123456789ab")
        .allMatch(line -> line.length() <= 60);
  }

  @Test
  void aCommentKeepsWithinItsLimit() {
    String wide = "\uD83D\uDE00".repeat(5_000);
    String markdown =
        ReviewText.markdown(
            Collections.nCopies(500, finding(wide)), Collections.nCopies(100, wide));

    assertThat(markdown.getBytes(UTF_8).length).isLessThan(65_536);
    assertThat(markdown)
        .contains("500 findings", "100 warnings", "### Unused index", "more do not fit here");
  }

  private static ObjectNode finding(String text) {
    ObjectNode finding =
        Json.object()
            .put("kind", "unused_index")
            .put("key", "unused_index:0123456789ab")
            .put("fix", "Leave it out.");
    List.of("table_name", "query", "location", "reason")
        .forEach(column -> finding.put(column, text));
    finding.putArray("advice").addObject().putArray("script").add(text);
    return finding;
  }
}
