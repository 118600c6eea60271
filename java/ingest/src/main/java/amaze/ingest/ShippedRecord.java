package amaze.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;

import amaze.text.Json;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What a log service stores for a line or an entry: a JSON object or a row of CSV. Nesting, case
 * and punctuation of the names do not matter, so properties.errorLevel is errorLevel_s.
 */
final class ShippedRecord {
  private static final List<String> MESSAGE =
      names(
          "textpayload message log logentry logmessage logfiledata line msg body content text raw");
  private static final List<String> TIME =
      names("timestamp realtimetimestamp logtime time timegenerated timegeneratedutc ts date dt");

  /** What tells a server, a container or a stream from the others in a download. */
  private static final List<String> SOURCE =
      names(
          "databaseid logicalservername logstreamname logstream loggingpod podname pod containername"
              + " containerid service hostname syslogidentifier stream");

  private static final List<String> SEVERITY = names("errorseverity errorlevel");
  private static final List<String> PROCESS = names("sessionid processid pid");
  private static final List<String> ROLE = names("user username");
  private static final List<String> DATABASE = names("dbname databasename database");
  private static final List<String> STATEMENT = names("statement query");

  private static final Pattern BARE_MESSAGE =
      Pattern.compile("duration: \\d+[.,]\\d+ ms|statement: |execute \\S+: ");

  /** Docker splits a line at 16 kB. */
  private static final int SPLIT_BYTES = 16_000;

  private final Map<String, @Nullable String> members = new LinkedHashMap<>();

  static boolean namesMessage(String name) {
    return MESSAGE.contains(plain(name));
  }

  void put(String name, @Nullable String value) {
    members.putIfAbsent(plain(name), value);
  }

  /** Adds what a nested object has, and this one lacks. */
  void include(ShippedRecord nested) {
    nested.members.forEach(members::putIfAbsent);
  }

  /** The text in a member of a usual name, or else in the one where a line of a server's was. */
  Optional<String> message(String learnedName) {
    return first(MESSAGE).or(() -> Optional.ofNullable(members.get(learnedName)));
  }

  Optional<String> nameOfServersLine() {
    return members.entrySet().stream()
        .filter(member -> member.getValue() != null && Label.isCertainIn(member.getValue()))
        .map(Map.Entry::getKey)
        .findFirst();
  }

  /** journalctl writes null for a long message. */
  boolean lacksMessage() {
    return members.containsKey("cursor")
        && members.containsKey("message")
        && first(MESSAGE).isEmpty();
  }

  /** Whether the source's next record has more of the same line. */
  boolean isPartial(String message) {
    return text("logtag").equals("P")
        || text("containerpartialmessage").equals("true")
        || text("linebreak").equals("line-max")
        || (text("totalsplits").matches("\\d{1,9}")
            && !String.valueOf(Integer.parseInt(text("totalsplits")) - 1).equals(text("index")))
        || (members.containsKey("stream")
            && members.containsKey("log")
            && !members.containsKey("logtag")
            && !message.endsWith("\n")
            && Math.abs(message.getBytes(UTF_8).length - SPLIT_BYTES) < SPLIT_BYTES / 10);
  }

  String source() {
    return SOURCE.stream().map(this::text).collect(Collectors.joining(" ")).strip();
  }

  /** The prefix that syslog would have given the line. */
  String tag() {
    return text("pid").matches("\\d+") ? "postgres[" + text("pid") + "]: " : "";
  }

  Optional<String> time() {
    return first(TIME);
  }

  /** The entry, where the service has taken it apart. The message may still have its prefix. */
  Optional<LogEntry> entry() {
    String message = first(MESSAGE).orElse("");
    boolean bare = BARE_MESSAGE.matcher(message).lookingAt();
    // journald's message is a line of stderr, whatever it starts with.
    if (first(SEVERITY).isEmpty() && (!bare || members.containsKey("cursor"))) {
      return Optional.empty();
    }
    Optional<Label> label =
        bare ? Optional.empty() : Label.in(message.lines().findFirst().orElse(""));
    LogEntry.Login login =
        LinePrefix.login(
            label.map(its -> message.substring(0, its.start())).orElse(text("prefix")));
    return Optional.of(
        new LogEntry(
            new LogEntry.Login(
                first(PROCESS).orElse(login.session()),
                first(ROLE).orElse(login.role()),
                first(DATABASE).orElse(login.database())),
            first(SEVERITY).orElse("LOG"),
            label.map(its -> its.textIn(message).replace("\n\t", "\n")).orElse(message),
            text("detail"),
            text("context"),
            first(STATEMENT).orElse("")));
  }

  /** As one line of JSON, which gives the same record again. */
  String json() {
    ObjectNode json = Json.object();
    members.forEach(json::put);
    return json.toString();
  }

  private Optional<String> first(List<String> names) {
    return names.stream().map(this::text).filter(text -> !text.isEmpty()).findFirst();
  }

  String text(String name) {
    String text = members.get(name);
    return text == null ? "" : text;
  }

  private static String plain(String name) {
    int end = name.endsWith("_s") || name.endsWith("_d") ? name.length() - 2 : name.length();
    StringBuilder plain = new StringBuilder();
    for (int i = name.lastIndexOf('.', end) + 1; i < end; i++) {
      if (Character.isLetterOrDigit(name.charAt(i))) {
        plain.append(name.charAt(i));
      }
    }
    return plain.toString().toLowerCase(Locale.ROOT);
  }

  private static List<String> names(String names) {
    return List.of(names.split(" "));
  }
}
