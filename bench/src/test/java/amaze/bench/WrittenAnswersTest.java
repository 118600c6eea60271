package amaze.bench;

import static org.assertj.core.api.Assertions.assertThat;

import amaze.text.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WrittenAnswersTest {
  @TempDir private Path folder;

  @Test
  void aReplayNamesEachIndexAsTheFirstPromptDidAndStopsWhereTheRepliesEnd() throws IOException {
    Files.writeString(folder.resolve("01.reply.json"), "{\"remove\": [\"i7\"]}");
    new WrittenAnswers(folder, "m", true).answer("Choose.", "i7|t (a)|1 MB", Json.object());
    WrittenAnswers replay = new WrittenAnswers(folder, "m", false);

    assertThat(folder.resolve("01.prompt.txt")).content().startsWith("Choose.\n\ni7|t (a)");
    assertThat(replay.answer("", "i7|t (b)|1 MB", Json.object()))
        .isEqualTo("{\"remove\": [\"t (a)\"]}");
    assertThat(replay.answer("", "", Json.object())).contains("Stop");
  }
}
