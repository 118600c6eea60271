package amaze.pipeline;

import amaze.catalog.Catalog;
import amaze.catalog.Table;
import amaze.spi.AmazeException;
import amaze.text.Arguments;
import java.util.List;
import java.util.Optional;
import java.util.function.LongPredicate;
import java.util.function.Predicate;

/** The options tables and skip_tables: which tables a command is about. */
public final class TableFilter {
  private final Optional<List<String>> only;
  private final List<String> skipped;

  public TableFilter(Arguments options) {
    only = options.texts("tables");
    skipped = options.texts("skip_tables").orElse(List.of());
  }

  public boolean namesTables() {
    return only.isPresent() || !skipped.isEmpty();
  }

  public Predicate<Table> resolve(Catalog catalog) {
    LongPredicate wanted = resolveOids(catalog);
    return table -> wanted.test(table.oid());
  }

  public LongPredicate resolveOids(Catalog catalog) {
    Optional<List<Long>> included = only.map(names -> oids("tables", names, catalog));
    List<Long> excluded = oids("skip_tables", skipped, catalog);
    return oid -> included.map(oids -> oids.contains(oid)).orElse(true) && !excluded.contains(oid);
  }

  /** A table that is missing may have been renamed, and must not lose its protection unseen. */
  private static List<Long> oids(String option, List<String> names, Catalog catalog) {
    try {
      return names.stream().map(name -> catalog.named(name).oid()).toList();
    } catch (AmazeException failure) {
      throw failure.throwIfFatal().reworded(why -> option + ": " + why);
    }
  }
}
