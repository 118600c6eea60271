package amaze.ingest;

import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;

/** Sorts a log's entries into sessions, and forgets those that have been quiet for longest. */
final class LogSessions {
  private static final int MOST_SESSIONS = 20_000;
  private static final int MOST_CHARACTERS = 8_000_000;

  private final TopStatements top;
  private final Map<LogEntry.Login, LoggedSession> sessions = new LinkedHashMap<>();
  private long characters;

  LogSessions(TopStatements top) {
    this.top = top;
  }

  void add(LogEntry entry) {
    LoggedSession session = sessions.remove(entry.login());
    if (session == null) {
      session = new LoggedSession(entry.login(), top);
    } else {
      characters -= session.size();
    }
    session.add(entry);
    // A later session may get the same process id.
    if (entry.message().startsWith("disconnection: ")
        || entry.message().startsWith("connection authorized: ")
        || entry.severity().equals("FATAL")) {
      session.finish();
      return;
    }
    sessions.put(entry.login(), session);
    characters += session.size();
    while (sessions.size() > MOST_SESSIONS || characters > MOST_CHARACTERS) {
      endOldest();
    }
  }

  void finish() {
    while (!sessions.isEmpty()) {
      endOldest();
    }
  }

  private void endOldest() {
    Iterator<LoggedSession> oldestFirst = sessions.values().iterator();
    LoggedSession oldest = oldestFirst.next();
    oldestFirst.remove();
    characters -= oldest.size();
    oldest.finish();
  }
}
