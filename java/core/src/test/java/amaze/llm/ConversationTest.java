package amaze.llm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import amaze.llm.ChatModel.Ending;
import amaze.llm.ChatModel.Reply;
import amaze.llm.ChatModel.Usage;
import amaze.spi.EventListener;
import amaze.text.Json;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConversationTest {
  private final List<String> notices = new ArrayList<>();
  private final EventListener events =
      new EventListener() {
        @Override
        public void progress(String phase, int done, int total) {}

        @Override
        public void notice(String message, String hint) {
          notices.add(message);
        }

        @Override
        public void warning(String message, String hint) {
          notices.add(message);
        }
      };
  private final List<Integer> sizes = new ArrayList<>();
  private int lastLimit;

  @Test
  void anOverflowShortensThisPromptAndTheNext() {
    Conversation conversation =
        with(
            Settings.of(),
            size -> new Reply("{}", size > 3000 ? Ending.OVERFLOW : Ending.COMPLETE, Usage.NONE));

    conversation.ask(ConversationTest::filling);
    int tries = sizes.size();
    conversation.ask(ConversationTest::filling);

    assertThat(sizes).hasSize(tries + 1).isSortedAccordingTo(Comparator.reverseOrder());
    assertThat(notices)
        .hasSize(tries - 1)
        .isNotEmpty()
        .allMatch(notice -> notice.contains("did not fit"));
  }

  @Test
  void aReplyMayUseWhatThePromptLeavesOfTheContext() {
    with(Settings.of("context", "64000"), size -> new Reply("{}", Ending.COMPLETE, Usage.NONE))
        .ask(room -> filling(1000));

    assertThat(lastLimit).isEqualTo(64_000 - sizes.get(0));
  }

  @Test
  void endlessOverflowEnds() {
    Conversation conversation =
        with(Settings.of(), size -> new Reply("", Ending.OVERFLOW, Usage.NONE));

    assertThatThrownBy(() -> conversation.ask(ConversationTest::filling))
        .hasMessageContaining("too small");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void theCapHoldsWhetherOrNotTheServiceCounts(boolean counts) {
    Conversation conversation =
        with(
            Settings.of("max_tokens", "20000"),
            size -> new Reply("{}", Ending.COMPLETE, counts ? new Usage(size, 1) : Usage.NONE));

    assertThatThrownBy(
            () ->
                IntStream.range(0, 10).forEach(any -> conversation.ask(ConversationTest::filling)))
        .hasMessageContaining("cap on tokens");
    assertThat(sizes.stream().mapToInt(size -> size).sum()).isBetween(14_000, 20_000);
  }

  @Test
  void anObjectInACutOffThoughtIsNoAnswer() {
    Conversation conversation =
        with(Settings.of(), size -> new Reply("<think>{}", Ending.CUT_OFF, Usage.NONE));

    assertThatThrownBy(() -> conversation.ask(ConversationTest::filling))
        .hasMessage("its answer was cut off");
    assertThat(conversation.take().orElseThrow().reply()).contains("<think>{}");
  }

  @Test
  void aReplayTakesEachIdToTodaysIdOfItsIndex() {
    ReplayChatModel.Stored then =
        new ReplayChatModel.Stored(
            "selection",
            "other",
            Map.of("i7", "t (a)", "i1", "t (b)"),
            Optional.of("{\"indexes\": [\"i7\", \"i1\"]}"));

    try (Conversation conversation =
        new Conversation(new ReplayChatModel("m", List.of(then), events), Settings.of(), events)) {
      assertThat(Json.texts(conversation.ask(ConversationTest::filling).path("indexes")))
          .containsExactly("i1", "gone");
      assertThatThrownBy(() -> conversation.ask(ConversationTest::filling))
          .hasMessageContaining("no such question");
    }
    assertThat(notices).singleElement().asString().contains("another prompt");
  }

  private static Prompt filling(int room) {
    return Settings.prompt(" word".repeat(room - 200));
  }

  private Conversation with(LlmSettings settings, IntFunction<Reply> replyToSize) {
    ChatModel model =
        new ChatModel() {
          @Override
          public String name() {
            return "m";
          }

          @Override
          public Reply ask(Prompt prompt, int limit) {
            lastLimit = limit;
            sizes.add(prompt.estimatedTokens());
            return replyToSize.apply(prompt.estimatedTokens());
          }
        };
    return new Conversation(model, settings, events);
  }
}
