package amaze.agent;

import amaze.candidate.Candidate;
import amaze.catalog.Column;
import amaze.catalog.Table;
import amaze.index.Condition;
import amaze.index.Index;
import amaze.index.Key;
import amaze.llm.ChatModel;
import amaze.sql.Quoting;
import amaze.sql.SortKey;
import amaze.sql.Tokens;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Reads an index as a model has written it: an id, or a definition such as {@code orders (shop,
 * placed DESC) INCLUDE (total) WHERE paid IS NULL}. Each part is only looked up, by the way that a
 * prompt spells it. So no text of a model's reaches SQL, and hidden names and values stay hidden.
 *
 * <p>An expression, an operator class or a comparison with a value must be one that some candidate
 * has. The rules have checked that those hold for all calls.
 */
record ProposalReader(AgentState state) {
  private static final int LONGEST = 1000;

  /** Throws with a reason that quotes nothing of the text. */
  Index read(String text) {
    Tokens all = Tokens.of(text.length() > LONGEST ? "" : text);
    all = all.get(0).is("create") ? all.from(all.find("on") + 1) : all;
    all = all.get(all.size() - 1).is(";") ? all.slice(0, all.size() - 1) : all;
    Tokens tokens = all.reads(0, "public", ".") ? all.from(2) : all;
    List<Index> known =
        Stream.concat(
                state.chosen().stream(),
                state.problem().candidates().stream().map(Candidate::index))
            .toList();
    return known.stream()
        .filter(index -> state.id(index).equalsIgnoreCase(text.strip()))
        .findFirst()
        .or(() -> find(tokens, known.stream(), Index::definition))
        .orElseGet(() -> compose(tokens, known));
  }

  private Index compose(Tokens tokens, List<Index> known) {
    int name = tokens.afterName(0);
    int open = tokens.reads(name, "using", "btree") ? name + 2 : name;
    if (state.ablation().paper() || !tokens.get(open).is("(") || tokens.partner(open) <= open) {
      throw ChatModel.nonsense("is not a candidate or a B-tree's definition");
    }
    Table table = table(tokens.slice(0, name));
    List<Index> models =
        known.stream().filter(index -> index.table().equals(table) && index.isBtree()).toList();
    List<Key> keys =
        tokens.inside(open).split(",").stream().map(key -> key(key, table, models)).toList();
    Tokens rest = tokens.from(tokens.after(open));
    List<Column> included = List.of();
    if (rest.reads(0, "include", "(")) {
      included = rest.inside(1).split(",").stream().map(each -> column(each, table)).toList();
      rest = rest.from(rest.after(1));
    }
    Index index =
        new Index(table, Index.BTREE, Index.btree(table, keys).keys(), included, Optional.empty());
    if (index.stored().map(Key::sql).distinct().count() < index.stored().count()
        || (rest.size() > 0 && !rest.get(0).is("where"))) {
      throw ChatModel.nonsense("repeats a column, or has more than keys, INCLUDE and WHERE");
    }
    return rest.size() == 0
        ? index
        : index.where(
            rest.from(1).unwrapped().split("and").stream()
                .flatMap(term -> conditions(term.unwrapped(), table, models).stream())
                .distinct()
                .toList());
  }

  /** Statements seldom name the schema, so it may be left out where only one table is meant. */
  private Table table(Tokens name) {
    List<Table> tables = state.problem().workload().tables();
    List<Table> bare =
        tables.stream().filter(each -> spells(name, Quoting.name(each.name()))).toList();
    return find(name, tables.stream(), Table::sql)
        .or(() -> bare.stream().findFirst().filter(any -> bare.size() == 1))
        .orElseThrow(() -> ChatModel.nonsense("names no table of the workload"));
  }

  private Key key(Tokens tokens, Table table, List<Index> models) {
    SortKey order = SortKey.of(tokens);
    Stream<Key> possible =
        Stream.concat(
            table.columns().stream().filter(Column::sortable).map(Key::of),
            models.stream().flatMap(index -> index.keys().stream()));
    Key key =
        find(
                tokens.slice(0, tokens.find("asc", "desc", "nulls")),
                possible,
                each -> each.sql() + " " + each.options())
            .orElseThrow(() -> ChatModel.nonsense("has a key that is no sortable column"));
    return new Key(key.sql(), key.column(), key.options(), order.descending(), order.nullsFirst());
  }

  private Column column(Tokens name, Table table) {
    return find(name, table.columns().stream(), Column::sql)
        .orElseThrow(() -> ChatModel.nonsense("includes what is no column of its table"));
  }

  /** Where values are hidden, one term may stand for several. */
  private List<Condition> conditions(Tokens term, Table table, List<Index> models) {
    Stream<List<Condition>> withoutValues =
        table.columns().stream()
            .flatMap(
                column ->
                    Stream.of("IS NULL", "IS NOT NULL", "", "NOT")
                        .filter(test -> test.startsWith("IS") || column.type().equals("boolean"))
                        .map(test -> List.of(new Condition(column, test, Optional.empty()))));
    return Stream.concat(withoutValues, models.stream().flatMap(each -> each.conditions().stream()))
        .map(all -> all.stream().filter(each -> spells(term, each.toString())).toList())
        .filter(found -> !found.isEmpty())
        .findFirst()
        .orElseThrow(() -> ChatModel.nonsense("has a condition that amaze does not offer"));
  }

  private <T> Optional<T> find(Tokens written, Stream<T> things, Function<T, String> sql) {
    return things.filter(each -> spells(written, sql.apply(each))).findFirst();
  }

  private boolean spells(Tokens written, String sql) {
    return words(written).equals(words(Tokens.of(state.redactor().sql(sql))));
  }

  private static List<String> words(Tokens tokens) {
    return tokens.list().stream().map(each -> each.isName() ? each.name() : each.text()).toList();
  }
}
