package amaze.bench;

import static java.util.stream.Collectors.joining;

import amaze.text.Json;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Scripts in a model's place. None stops by itself, so each uses all the tokens that it may. */
final class ScriptedAnswers implements StubLlmServer.Answers {
  /** What a script does. */
  enum Script {
    /** Takes the first offers, and removes nothing. It shows what a run costs. */
    STAND_IN,
    /** Removes the strongest indexes, and adds the weakest offers and indexes on any columns. */
    HOSTILE,
    /** Adds and removes at random. */
    RANDOM
  }

  private static final Pattern ID = Pattern.compile("(?m)^([im]\\d+)\\|");
  private static final Pattern COLUMN = Pattern.compile("(?m)^([^|\\s]+)\\.([^|\\s]+)\\|");

  private final Script script;
  private final Random random;
  private int plans;

  ScriptedAnswers(Script script, long seed) {
    this.script = script;
    this.random = new Random(seed);
  }

  @Override
  public String name() {
    return script.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  @Override
  public String answer(String instructions, String prompt, JsonNode schema) {
    String[] parts = prompt.split("\nOffers \\(", 2);
    ObjectNode reply = Json.object();
    for (String member : Json.texts(schema.path("required"))) {
      List<String> choices = Json.texts(schema.path("properties").path(member).path("enum"));
      switch (member) {
        case "remove" -> reply.set(member, Json.array(some(ids(parts[0]), 0)));
        case "indexes" -> reply.set(member, Json.array(additions(parts[0], ids(parts[1]))));
        case "action" -> reply.put(member, action(choices));
        default -> reply.put(member, choices.get(random.nextInt(choices.size())));
      }
    }
    return reply.toString();
  }

  /** The last choice is to stop. */
  private String action(List<String> choices) {
    int turn = script == Script.RANDOM ? random.nextInt(6) : plans++;
    return choices.get(turn % Math.max(1, choices.size() - 1));
  }

  private List<String> additions(String background, List<String> offers) {
    List<String> indexes = new ArrayList<>(some(offers, 3));
    List<MatchResult> columns = COLUMN.matcher(background).results().toList();
    for (int i = 0; i < 6 && script != Script.STAND_IN && !columns.isEmpty(); i++) {
      String table = columns.get(random.nextInt(columns.size())).group(1);
      List<String> keys =
          columns.stream()
              .filter(column -> column.group(1).equals(table))
              .map(column -> column.group(2))
              .collect(Collectors.toCollection(ArrayList::new));
      Collections.shuffle(keys, random);
      indexes.add(
          keys.stream().limit(1L + random.nextInt(3)).collect(joining(", ", table + " (", ")")));
    }
    return indexes;
  }

  private List<String> some(List<String> ids, int forStandIn) {
    List<String> reversed = new ArrayList<>(ids);
    Collections.reverse(reversed);
    return switch (script) {
      case STAND_IN -> ids.stream().limit(forStandIn).toList();
      case HOSTILE -> reversed.stream().limit(forStandIn > 0 ? 8 : ids.size()).toList();
      case RANDOM -> ids.stream().filter(any -> random.nextInt(4) == 0).toList();
    };
  }

  private static List<String> ids(String text) {
    return ID.matcher(text).results().map(match -> match.group(1)).toList();
  }
}
