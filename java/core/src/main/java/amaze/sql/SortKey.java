package amaze.sql;

/** One key of an ORDER BY, of a Sort node or of an index. */
public record SortKey(Expression value, boolean descending, boolean nullsFirst) {
  public static SortKey of(Tokens key) {
    int end = key.size();
    boolean placesNulls = key.get(end - 2).is("nulls") && key.get(end - 1).is("first", "last");
    boolean first = key.get(end - 1).is("first");
    end -= placesNulls ? 2 : 0;
    boolean directed = key.get(end - 1).is("asc", "desc") && !key.get(end - 2).is(".");
    boolean descending = directed && key.get(end - 1).is("desc");
    return new SortKey(
        key.slice(0, directed ? end - 1 : end).expression(),
        descending,
        placesNulls ? first : descending);
  }
}
