package amaze.bench;

import amaze.text.Json;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * Replies that somebody writes from the prompts alone. The nth question goes into NN.prompt.txt,
 * and its answer is read from NN.reply.json. One that is there already is replayed.
 */
final class WrittenAnswers implements StubLlmServer.Answers {
  private static final Pattern LISTED = Pattern.compile("(?m)^([im]\\d+)\\|([^|\\n]+)");

  private final Path folder;
  private final String name;
  private final boolean waits;
  private int number;

  /**
   * @param waits whether it waits for a missing reply. If not, the model stops there
   */
  WrittenAnswers(Path folder, String name, boolean waits) {
    this.folder = folder;
    this.name = name;
    this.waits = waits;
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public String answer(String instructions, String prompt, JsonNode schema) throws IOException {
    String stem = String.format(Locale.ROOT, "%02d", ++number);
    Path question = folder.resolve(stem + ".prompt.txt");
    Path reply = folder.resolve(stem + ".reply.json");
    if (waits && !(Files.exists(reply) && Files.exists(question))) {
      Files.createDirectories(folder);
      Files.writeString(question, instructions + "\n\n" + prompt + "\n\n" + schema + "\n");
    }
    if (!Files.exists(reply)) {
      if (!waits) {
        return "{\"action\": \"Stop\", \"suggestion\": \"NONE\", \"indexes\": [], \"remove\": []}";
      }
      Log.say("waiting for %s, the reply to %s", reply, question.getFileName());
      while (!Files.exists(reply) || Json.tryParse(Files.readString(reply)).isEmpty()) {
        LockSupport.parkNanos(Duration.ofMillis(200).toNanos());
      }
    }
    // Ids are numbered anew in each run, so each gives way to the definition that it stood for.
    String text = Files.readString(reply);
    for (MatchResult listed : LISTED.matcher(Files.readString(question)).results().toList()) {
      text = text.replace('"' + listed.group(1) + '"', new TextNode(listed.group(2)).toString());
    }
    return text;
  }
}
