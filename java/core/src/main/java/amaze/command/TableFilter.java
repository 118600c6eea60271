package amaze.command;

import amaze.catalog.Catalog;
import amaze.catalog.Table;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** The options tables and skip_tables: which tables may get an index. */
final class TableFilter {
  private final Optional<List<String>> only;
  private final List<String> skipped;

  TableFilter(Arguments options) {
    only = options.texts("tables");
    skipped = options.texts("skip_tables").orElse(List.of());
  }

  Predicate<Table> resolve(Catalog catalog) {
    Optional<List<Table>> included = only.map(names -> names.stream().map(catalog::named).toList());
    List<Table> excluded = skipped.stream().map(catalog::named).toList();
    return table ->
        included.map(tables -> tables.contains(table)).orElse(true) && !excluded.contains(table);
  }
}
