package amaze.ingest;

import amaze.spi.EventListener;
import amaze.text.Json;
import amaze.text.Phrases;
import com.fasterxml.jackson.databind.node.ArrayNode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.ToDoubleFunction;

/**
 * The statements that took most time, in bounded memory.
 *
 * <p>When twice the wanted number have gathered, those with most time stay. That alone would never
 * admit a quick statement, however frequent. So half as many again stay by the time that they may
 * have had, counting what could have been dropped before: Manku and Motwani's lossy counting.
 */
final class TopStatements {
  static final int MOST_STATEMENTS = 10_000;
  static final int MOST_CHARACTERS = 12_000_000;

  /**
   * @param unseen the most time that the statement can have lost before it was taken in
   */
  private record Entry(ImportedTotals totals, double unseen) {
    double weight() {
      return totals.weight();
    }

    double possibleWeight() {
      return unseen + weight();
    }
  }

  private final int mostStatements;
  private final int mostCharacters;
  private final Map<ImportedTotals.Key, Entry> entries = new LinkedHashMap<>();
  private final Map<SkipReason, Long> skipped = new EnumMap<>(SkipReason.class);
  private long characters;
  private double mostDropped;
  private double allDropped;
  private boolean overflowed;

  TopStatements(int mostStatements, int mostCharacters) {
    this.mostStatements = mostStatements;
    this.mostCharacters = mostCharacters;
  }

  void add(ImportedTotals.Key key, Consumer<ImportedTotals> change) {
    Entry entry = entries.get(key);
    if (entry == null) {
      entry = new Entry(new ImportedTotals(key), mostDropped);
      entries.put(key, entry);
    } else {
      characters -= entry.totals().size();
    }
    change.accept(entry.totals());
    characters += entry.totals().size();
    if (entries.size() > 2 * mostStatements || characters > 2L * mostCharacters) {
      prune(true);
    }
  }

  /** Adds to a statement only if it is known. */
  void update(ImportedTotals.Key key, Consumer<ImportedTotals> change) {
    if (entries.containsKey(key)) {
      add(key, change);
    }
  }

  void skip(SkipReason why) {
    skipped.merge(why, 1L, Long::sum);
  }

  /** The statements, most time first. It says what was left out. */
  ArrayNode finish(EventListener events) {
    prune(false);
    skipped.forEach((why, count) -> why.report(count, events));
    if (overflowed) {
      double kept = entries.values().stream().mapToDouble(Entry::weight).sum();
      events.notice(
          "the workload has too many different statements, so amaze keeps the "
              + entries.size()
              + " with most time. They take "
              + Phrases.percent(allDropped > 0 ? kept / (kept + allDropped) : 1)
              + " of the time",
          "The limits are "
              + mostStatements
              + " statements and "
              + mostCharacters
              + " characters. A shorter log, or one of a single database, may fit.");
    }
    ArrayNode statements = Json.array();
    entries.values().forEach(entry -> statements.addAll(entry.totals().json()));
    return statements;
  }

  private void prune(boolean moreToCome) {
    List<Entry> rest = new ArrayList<>(entries.values());
    if (characters > mostCharacters) {
      rest.forEach(entry -> entry.totals().keepOnlyTypical());
    }
    entries.clear();
    characters = 0;
    rest = keep(rest, Entry::weight, 1);
    if (moreToCome) {
      rest = keep(rest, Entry::possibleWeight, 1.5);
    }
    for (Entry dropped : rest) {
      mostDropped = Math.max(mostDropped, dropped.possibleWeight());
      allDropped += dropped.weight();
      overflowed = true;
    }
  }

  /** Takes the heaviest in until this multiple of a limit is reached, and gives the others. */
  private List<Entry> keep(List<Entry> offered, ToDoubleFunction<Entry> weight, double multiple) {
    offered.sort(Comparator.comparingDouble(weight).reversed());
    List<Entry> rest = new ArrayList<>();
    for (Entry entry : offered) {
      int size = entry.totals().size();
      if (entries.size() < multiple * mostStatements
          && characters + size <= multiple * mostCharacters) {
        entries.put(entry.totals().key(), entry);
        characters += size;
      } else {
        rest.add(entry);
      }
    }
    return rest;
  }
}
