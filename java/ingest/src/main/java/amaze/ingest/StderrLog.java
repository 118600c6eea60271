package amaze.ingest;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads log_destination = stderr or syslog. An entry is a line with a severity, and the labelled
 * lines after it. Each of them goes on in lines that start with a tab, behind the {@link
 * SharedPrefix} that a log shipper may have added. Lines of other processes may come in between.
 */
final class StderrLog {
  /** How many entries stay open for more lines, and with how many characters. */
  private static final int MOST_OPEN = 48;

  private static final int MOST_CHARACTERS = 4_000_000;

  private static final String TAB_AS_SPACES = " ".repeat(8);
  private static final Pattern INDENTED = Pattern.compile("\t|#011|\\\\t| {8}");
  private static final Pattern SYSLOG_TAG =
      Pattern.compile("[^\\[]{0,200}?([\\w.@-]+)\\[[\\w.]+\\]: ");

  /** A line break in a message that syslog has not split. */
  private static final Pattern ESCAPED_BREAK =
      Pattern.compile("#012(?=#011|[^#']{0,300}[A-Z]{4}:  )");

  private static final String CLAUSE =
      "(?i:from|where|and|or|on|set|values|join|(?:left|right|inner|full|cross)(?: outer)? join|order by"
          + "|group by|having|limit|offset|returning|union|select|for update)\\b(?![:\\[-])";
  private static final Pattern STARTS_AS_SQL = Pattern.compile(CLAUSE + "|[,()]");
  private static final Pattern ENDS_TOO_EARLY =
      Pattern.compile("(?:\\b" + CLAUSE + "|[,(=<>])\\s*$");
  private static final Pattern INDENTED_CLAUSE = Pattern.compile("(?:\t|#011| {8})\\s*" + CLAUSE);
  private static final Pattern OTHER_PROGRAM =
      Pattern.compile("\\S+: |\\d{4}[-/]\\d\\d|[-=\\[{<#]");
  private static final Pattern SERVERS_PREFIX = Pattern.compile("[<\\[]? ?\\d|$");

  private record Match(StderrEntry entry, SharedPrefix shared, boolean continues) {
    int rank() {
      return (continues ? 1 << 30 : 0)
          + (shared.exact() ? 1 << 29 : 0)
          + (continues ? 0 : shared.end());
    }
  }

  private final Consumer<LogEntry> entries;
  private final Consumer<SkipReason> skipped;

  /** The newest comes first. */
  private final Deque<StderrEntry> open = new ArrayDeque<>();

  private final LinePrefix prefixes = new LinePrefix();
  private int characters;
  private boolean hasTwoSpaces;
  private boolean hasTabs;
  private boolean lostTabs;

  /** Whether the last line was another program's. journalctl indents the rest of its message. */
  private boolean inOtherOutput;

  StderrLog(Consumer<LogEntry> entries, Consumer<SkipReason> skipped) {
    this.entries = entries;
    this.skipped = skipped;
  }

  /** The share of a text's lines that a server has written, of those that are not indented. */
  static double shareOfLines(String head) {
    return head.lines()
        .filter(line -> !line.isBlank() && !line.startsWith("\t") && !line.startsWith("--"))
        .mapToInt(
            line ->
                Label.isCertainIn(line)
                    ? 1
                    : line.startsWith(" ") || INDENTED.matcher(line).find() ? -1 : 0)
        .filter(verdict -> verdict >= 0)
        .average()
        .orElse(0);
  }

  void add(String line) {
    if (line.contains("#01")
        && !line.startsWith("\t")
        && (line.contains(" #011")
            || line.contains("#012#011")
            || SYSLOG_TAG.matcher(line).lookingAt())) {
      for (String each : ESCAPED_BREAK.splitAsStream(line).toList()) {
        addUnescaped(each.replace("#011", "\t").replace("#015", ""));
      }
    } else {
      addUnescaped(line);
    }
  }

  /** Whether a place in a line is within a message, where a statement may look like anything. */
  boolean isText(String line, int place) {
    if (line.startsWith("\t")
        || line.lastIndexOf("#011", place) >= 0
        || Label.isCertainIn(line.substring(0, place))) {
      return true;
    }
    Match match = bestMatch(line);
    return match != null && match.continues();
  }

  /** The characters that it holds on to. */
  int size() {
    return characters;
  }

  void finish() {
    while (!open.isEmpty()) {
      closeOldest();
    }
  }

  private void addUnescaped(String line) {
    if (line.startsWith("\t") && !open.isEmpty()) {
      hasTabs = true;
      extend(open.getFirst(), "", "\n" + line.substring(1), 0);
      return;
    }
    Label label = Label.in(line).orElse(null);
    if (label != null && label.certain() && line.lastIndexOf('\t', label.start()) < 0) {
      addLabelled(line, label);
      return;
    }
    Match match = bestMatch(line);
    if (inOtherOutput
        && line.startsWith(" ")
        && label == null
        && match != null
        && match.shared().end() == 0) {
      return;
    }
    inOtherOutput = true;
    boolean labelled = label != null && (label.certain() || !hasTwoSpaces);
    if (match != null && match.continues() && !(labelled && isPart(line, label, match))) {
      String text = line.substring(match.shared().end());
      hasTabs |= text.startsWith("\t");
      extend(match.entry(), "", continuation(text, match.shared().chunk()), match.shared().chunk());
    } else if (label != null && labelled) {
      addLabelled(line, label);
    } else if (match != null && label == null) {
      addUnindented(line, match);
    }
  }

  /** Syslog numbers the labelled lines as it does the others. */
  private static boolean isPart(String line, @Nullable Label label, Match match) {
    return label != null
        && label.isPart()
        && match.shared().chunk() > 0
        && !line.startsWith("\t", match.shared().end());
  }

  private void addLabelled(String line, Label label) {
    String prefix = line.substring(0, label.start());
    hasTwoSpaces |= line.startsWith(":  ", label.start() + label.name().length());
    if (label.isPart()) {
      ownerOfPart(prefix)
          .ifPresent(
              entry ->
                  extend(
                      entry,
                      label.name(),
                      label.textIn(line),
                      prefix.equals(entry.prefix())
                          ? 0
                          : SharedPrefix.of(prefix, entry.prefix()).chunk()));
      return;
    }
    StderrEntry entry = new StderrEntry(prefix, prefixes.read(prefix), label.name());
    open.addFirst(entry);
    characters += entry.size();
    extend(entry, "", label.textIn(line), 0);
  }

  /** The session's last entry. A prefix that names no session leaves only the very last. */
  private Optional<StderrEntry> ownerOfPart(String prefix) {
    StderrEntry newest = open.peekFirst();
    if (newest == null || prefix.equals(newest.prefix())) {
      return Optional.ofNullable(newest);
    }
    String session = prefixes.read(prefix).session();
    return open.stream()
        .filter(entry -> entry.session().equals(session))
        .findFirst()
        .or(
            () ->
                open.stream()
                    .filter(entry -> SharedPrefix.of(prefix, entry.prefix()).chunk() > 0)
                    .findFirst())
        .or(() -> Optional.of(newest));
  }

  private @Nullable Match bestMatch(String line) {
    Match best = null;
    for (StderrEntry entry : open) {
      SharedPrefix shared = SharedPrefix.of(line, entry.prefix());
      boolean continues =
          shared.chunk() > 0
              || line.startsWith("\t", shared.end())
              || line.startsWith("    ", shared.end())
              || (line.startsWith(" ", shared.end())
                  && (shared.end() == 0 || isWholePrefix(shared, entry)));
      Match match = new Match(entry, shared, continues);
      if (continues && shared.exact()) {
        return match;
      }
      best = best == null || match.rank() > best.rank() ? match : best;
    }
    return best;
  }

  /** Whether the rest of the entry's prefix can be the server's own. */
  private static boolean isWholePrefix(SharedPrefix shared, StderrEntry entry) {
    String prefix = entry.prefix();
    return prefix.startsWith(": ", shared.endInFirst() - 2)
        || SERVERS_PREFIX.matcher(prefix).region(shared.endInFirst(), prefix.length()).lookingAt();
  }

  /** Syslog also splits a long line, and then no line break belongs between the chunks. */
  private static String continuation(String text, int chunk) {
    if (text.startsWith("\t")) {
      return "\n" + text.substring(1);
    }
    if (text.startsWith(TAB_AS_SPACES)) {
      return "\n" + text.substring(TAB_AS_SPACES.length());
    }
    return chunk > 0 ? text : "\n" + text;
  }

  /**
   * Such a line is another program's, unless a shipper has trimmed the tab away. Where that cannot
   * be told, the entry may be cut short, and is left out.
   */
  private void addUnindented(String line, Match match) {
    StderrEntry entry = match.entry();
    String text = line.substring(match.shared().end());
    boolean sameWriter = isWholePrefix(match.shared(), entry);
    if (INDENTED_CLAUSE.matcher(text).find() && !(sameWriter && lostTabs)) {
      if (tag(line).equals(tag(entry.prefix()))) {
        skipped.accept(SkipReason.STRAY_LINE);
      }
      return;
    }
    if (hasTabs || text.isBlank() || OTHER_PROGRAM.matcher(text).lookingAt()) {
      return;
    }
    if (STARTS_AS_SQL.matcher(text).lookingAt()
        || (sameWriter && (lostTabs || ENDS_TOO_EARLY.matcher(entry.ending()).find()))) {
      lostTabs = true;
      extend(entry, "", "\n" + text, 0);
    } else if (sameWriter && !entry.ending().strip().endsWith(";")) {
      entry.markUncertain();
    }
  }

  private static String tag(String line) {
    Matcher tag = SYSLOG_TAG.matcher(line);
    return tag.lookingAt() ? tag.group(1) : "";
  }

  private void extend(StderrEntry entry, String label, String text, int chunk) {
    inOtherOutput = false;
    characters -= entry.size();
    entry.add(label, text, chunk);
    characters += entry.size();
    while (open.size() > MOST_OPEN || (characters > MOST_CHARACTERS && open.size() > 1)) {
      closeOldest();
    }
  }

  private void closeOldest() {
    StderrEntry oldest = open.removeLast();
    characters -= oldest.size();
    LogEntry entry = oldest.finish();
    if ((oldest.isUncertain() || oldest.lacksChunks())
        && Message.of(entry).filter(message -> !message.sql().isBlank()).isPresent()) {
      skipped.accept(oldest.lacksChunks() ? SkipReason.MISSING_CHUNK : SkipReason.UNINDENTED);
      // A duration on a later line must not go to the session's previous statement.
      entry = new LogEntry(entry.login(), entry.severity(), "statement: ", "", "", "");
    }
    entries.accept(entry);
  }
}
