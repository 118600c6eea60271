package amaze.ingest;

import amaze.text.Json;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads a log line by line, whatever has shipped it. It takes the server's lines out of JSON
 * records, joins those that a container runtime has split, and keeps each service's lines apart.
 * Each line then goes to the reader of its format.
 */
final class LogLines {
  /** The service in "db-1 | " from compose, and the pod in "[pod/db-0/postgres] " from kubectl. */
  private static final Pattern SERVICE =
      Pattern.compile("([A-Za-z][\\w.@-]*+) *+\\| ?|\\[([a-z]+/[\\w./-]+)\\] ?");

  /** Kubernetes's log files. With P in place of F, the stream's next line has more of this one. */
  private static final Pattern CRI = Pattern.compile("\\S++ (std(?:out|err)) ([FP])(?: |$)");

  private static final char NO_BREAK_SPACE = 0xa0;

  /** In a line that was copied from a web page, no-break spaces follow the severity. */
  private static final Pattern PASTED_LABEL = Pattern.compile("^[^']*[A-Z]{3}: ?\\xa0");

  private static final int MOST_SOURCES = 1000;
  private static final int MOST_CHARACTERS = 16_000_000;

  /** Records can hold records, as when Docker ships a jsonlog, but not without end. */
  private static final int DEEPEST = 4;

  private final Consumer<LogEntry> entries;
  private final Consumer<SkipReason> skipped;

  /** The one that wrote last comes last. */
  private final Map<String, Source> sources = new LinkedHashMap<>(16, 0.75f, true);

  private Source last;
  private long characters;
  private String messageName = "";
  private boolean hasJson;

  private LogLines(Consumer<LogEntry> entries, Consumer<SkipReason> skipped) {
    this.entries = entries;
    this.skipped = skipped;
    this.last = new Source("");
    sources.put("", last);
  }

  static boolean isIn(String head) {
    return StderrLog.shareOfLines(head) > 0 || isIn(head.lines().toList());
  }

  static boolean isIn(List<String> lines) {
    List<LogEntry> found = new ArrayList<>();
    LogLines log = new LogLines(found::add, any -> {});
    lines.forEach(log::add);
    log.finish();
    return found.stream().anyMatch(entry -> entry.severity().equals("LOG"));
  }

  static void read(
      Input input, InputFormat kind, Consumer<LogEntry> entries, Consumer<SkipReason> skipped)
      throws IOException {
    LogLines log = new LogLines(entries, skipped);
    boolean download = kind == InputFormat.JSON_DOWNLOAD || kind == InputFormat.CSV_DOWNLOAD;
    String head = input.head();
    if (NewestFirst.isOrderOf(download ? Downloads.sample(kind, head) : head.lines().toList())) {
      try (NewestFirst reversed = new NewestFirst(input)) {
        lines(input, kind, reversed::add, skipped);
        reversed.replay(log::add);
      }
    } else {
      lines(input, kind, log::add, skipped);
    }
    log.finish();
  }

  private static void lines(
      Input input, InputFormat kind, Consumer<String> lines, Consumer<SkipReason> skipped)
      throws IOException {
    switch (kind) {
      case JSON_DOWNLOAD -> Downloads.readJson(input.head(), input.text(), lines, skipped);
      case CSV_DOWNLOAD -> Downloads.readCsv(input, lines);
      default -> Lines.read(input.text(), lines);
    }
  }

  private void add(String line) {
    add("", line, 0);
  }

  private void add(String origin, String written, int depth) {
    if (written.startsWith("\t") && depth == 0 && !last.csv.isInsideRecord()) {
      last.add(written, depth);
      return;
    }
    String line =
        written.indexOf('\033') < 0 ? written : SqlFiles.COLOURS.matcher(written).replaceAll("");
    line = line.startsWith("\uFEFF") ? line.substring(1) : line;
    if (line.indexOf(NO_BREAK_SPACE) >= 0 && PASTED_LABEL.matcher(line).find()) {
      line = line.replace(NO_BREAK_SPACE, ' ');
    }
    String name = origin;
    Matcher service = SERVICE.matcher(line);
    if (service.lookingAt() && !(depth > 0 && source(origin).csv.isInsideRecord())) {
      name += service.group(service.group(1) == null ? 2 : 1);
      line = line.substring(service.end());
    }
    Matcher cri = CRI.matcher(line);
    if (line.startsWith(" std", line.indexOf(' ')) && cri.lookingAt()) {
      source(name + cri.group(1))
          .join(line.substring(cri.end()), cri.group(2).equals("P"))
          .ifPresent(whole -> last.add(whole, depth));
    } else {
      source(name).add(line, depth);
    }
  }

  private void add(String origin, ShippedRecord record, int depth) {
    String name = origin + "/" + record.source();
    Optional<LogEntry> entry = record.entry();
    if (entry.isPresent()) {
      entries.accept(entry.get().from(name));
      return;
    }
    if (record.lacksMessage()) {
      skipped.accept(SkipReason.NO_MESSAGE);
      return;
    }
    if (record.message(messageName).isEmpty()) {
      messageName = record.nameOfServersLine().orElse(messageName);
    }
    record
        .message(messageName)
        .flatMap(message -> source(name).join(message, record.isPartial(message)))
        .ifPresent(message -> addMessage(name, record.tag(), message, depth + 1));
  }

  /** A service that keeps an entry's lines together in one record may have dropped their tabs. */
  private void addMessage(String name, String tag, String message, int depth) {
    List<String> lines = message.lines().toList();
    boolean lostTabs =
        !lines.isEmpty() && Label.isCertainIn(lines.get(0)) && !message.contains("\n\t");
    for (String line : lines) {
      add(name, tag + (lostTabs && !Label.isCertainIn(line) ? "\t" : "") + line, depth);
    }
  }

  private Source source(String name) {
    if (!last.name.equals(name)) {
      characters += last.size();
      last = sources.computeIfAbsent(name, Source::new);
      characters -= last.size();
      Iterator<Source> leastRecent = sources.values().iterator();
      while (sources.size() > MOST_SOURCES || characters > MOST_CHARACTERS) {
        Source source = leastRecent.next();
        leastRecent.remove();
        characters -= source.size();
        source.finish();
      }
    }
    return last;
  }

  private void finish() {
    sources.values().forEach(Source::finish);
  }

  /** The lines of one service, container or stream. */
  private final class Source {
    final String name;
    final StderrLog stderr;
    final PrefixedCsvLog csv;
    final StringBuilder partial = new StringBuilder();

    Source(String name) {
      this.name = name;
      Consumer<LogEntry> own = entry -> entries.accept(entry.from(name));
      this.stderr = new StderrLog(own, skipped);
      this.csv = new PrefixedCsvLog(own, skipped);
    }

    /** Gives the whole line once its last piece has come. */
    Optional<String> join(String piece, boolean moreFollows) {
      if (!moreFollows && partial.isEmpty()) {
        return Optional.of(piece);
      }
      partial.append(piece, 0, Math.min(piece.length(), Lines.LONGEST - partial.length()));
      if (moreFollows) {
        return Optional.empty();
      }
      String whole = partial.toString();
      partial.setLength(0);
      return Optional.of(whole);
    }

    void add(String line, int depth) {
      if (csv.isInsideRecord() && csv.add(line)) {
        return;
      }
      int brace = line.indexOf('{');
      if (brace >= 0
          && depth < DEEPEST
          && !stderr.isText(line, brace)
          && addJson(line, brace, depth)) {
        return;
      }
      int fields = line.indexOf(",\"");
      if (fields < 0 || stderr.isText(line, fields) || !csv.add(line)) {
        stderr.add(line);
      }
    }

    private boolean addJson(String line, int brace, int depth) {
      Optional<JsonNode> json = Json.tryParse(line.substring(brace));
      if (json.isEmpty()) {
        boolean damaged =
            line.startsWith("{\"timestamp\":", brace)
                || (hasJson && brace == 0 && depth == 0 && name.isEmpty());
        if (damaged) {
          skipped.accept(line.length() < Lines.LONGEST ? SkipReason.DAMAGED : SkipReason.TOO_LONG);
        }
        return damaged;
      }
      hasJson = true;
      Optional<LogEntry> entry = JsonLog.entry(json.get());
      if (entry.isPresent()) {
        entries.accept(entry.get().from(name));
      } else {
        JsonRecords.of(json.get()).forEach(record -> LogLines.this.add(name, record, depth));
      }
      return true;
    }

    int size() {
      return stderr.size() + csv.size() + partial.length();
    }

    void finish() {
      if (!partial.isEmpty()) {
        skipped.accept(SkipReason.DAMAGED);
      }
      stderr.finish();
      csv.finish();
    }
  }
}
