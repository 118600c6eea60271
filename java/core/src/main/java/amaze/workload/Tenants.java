package amaze.workload;

import amaze.catalog.Table;
import amaze.catalog.TableCopy;
import amaze.text.Phrases;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** For whom the statements and tables of a workload stand, where tenants were planned in groups. */
public final class Tenants {
  public static final Tenants NONE = new Tenants(Map.of(), Map.of());

  private static final String MARK = "/* for a group of ";
  private static final Pattern MARKED =
      Pattern.compile("/\\* for a group of \\d+ tenants?, planned in [^*]* \\*/ ");

  /** One tenant's part of a statement. Over its group, each adds up to 1. */
  public record Share(double calls, double time) {}

  private final Map<Table, List<TableCopy>> copies;

  /** By a statement's origin, and then by schema. */
  private final Map<Object, Map<String, Share>> shares;

  Tenants(Map<Table, List<TableCopy>> copies, Map<Object, Map<String, Share>> shares) {
    this.copies = copies;
    this.shares = shares;
  }

  /** Whether amaze has made this text for a group of tenants. No application has run it so. */
  public static boolean isOfGroup(String text) {
    return MARKED.matcher(text).lookingAt();
  }

  static String ofGroup(String text, int tenants, String representative) {
    String name = Phrases.line(representative, Integer.MAX_VALUE).replace('*', '?');
    return MARK
        + Phrases.count(tenants, "tenant", "tenants")
        + ", planned in "
        + name
        + " */ "
        + text;
  }

  public boolean isEmpty() {
    return copies.isEmpty();
  }

  /** The tables that one stands for, itself first. There are none for a table of no group. */
  public List<TableCopy> copiesOf(Table table) {
    return copies.getOrDefault(table, List.of());
  }

  /** The pages of all tables that one stands for. */
  public long pagesOf(Table table) {
    return Math.max(
        table.storage().pages(), copiesOf(table).stream().mapToLong(TableCopy::pages).sum());
  }

  /** By schema, for a statement that uses a representative's table. */
  public Map<String, Share> sharesOf(PlannedStatement statement, Table table) {
    Map<String, Share> known = shares.get(statement.origin());
    if (known != null) {
      return known;
    }
    if (!statement.statement().isForeignKeyCheck()) {
      return Map.of(table.schema(), new Share(1, 1));
    }
    // It was derived from the whole group's writes.
    Map<String, Share> bySize = new LinkedHashMap<>();
    double pages = (double) Math.max(1, pagesOf(table));
    for (TableCopy copy : copiesOf(table)) {
      double share = (double) copy.pages() / pages;
      bySize.put(copy.schema(), new Share(share, share));
    }
    return bySize;
  }
}
