package amaze.drift.perturb;

import amaze.catalog.Column;
import amaze.catalog.ColumnStatistics;
import amaze.catalog.Table;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/** What a statement's text does not tell of its views and expressions. By default, nothing. */
interface Definitions {
  Definitions NONE = new Definitions() {};

  /** The query of the view that has this name, which may start with a schema. */
  default Optional<String> view(List<String> name) {
    return Optional.empty();
  }

  /** The values of an expression on these columns of one table. */
  default Optional<ColumnStatistics> distribution(
      Table table, Collection<Column> columns, String expression) {
    return Optional.empty();
  }
}
