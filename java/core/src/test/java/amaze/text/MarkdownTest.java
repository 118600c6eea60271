package amaze.text;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class MarkdownTest {
  @Test
  void textHasNoMarkupMentionOrQuickAction() {
    assertThat(Markdown.text("/close\n<b>*a*|[x](y)"))
        .isEqualTo("\\/close \\<b\\>\\*a\\*\\|\\[x\\](y)");
    assertThat(Markdown.text("@all #12 https://x")).doesNotContain("@all", "#12", "://");
    assertThat(Markdown.text("1. It saves 41% (a = ?).")).isEqualTo("1\\. It saves 41% (a = ?).");
  }

  @Test
  void codeCannotCloseItsOwnFence() {
    assertThat(Markdown.code("`a\nb")).isEqualTo("`` `a b ``");
    assertThat(Markdown.block("sql", "a\n```\nb")).isEqualTo("````sql\na\n```\nb\n````\n");
  }
}
