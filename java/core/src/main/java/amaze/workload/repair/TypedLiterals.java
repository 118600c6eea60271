package amaze.workload.repair;

import amaze.sql.Tokens;

/**
 * Only a string may follow a type's name.
 *
 * <pre>
 * date $1          ->  CAST($1 AS date)
 * interval $2 day  ->  CAST($2 AS interval)
 * </pre>
 */
final class TypedLiterals implements TextRepair {
  /** The words that an expression can follow. Any other before a parameter names a type. */
  private static final String[] KEYWORDS =
      ("all and asymmetric between both by case content default distinct document else escape first"
              + " for from groups having ilike in leading like limit next not offset on or passing"
              + " placing range ref returning rows select similar symmetric then to trailing value"
              + " variadic when where zone")
          .split(" ");

  private static final String[] SIZED_TYPES = {
    "time", "timestamp", "timestamptz", "interval", "numeric", "decimal", "char", "varchar", "bit"
  };
  private static final String[] FIELDS = {"year", "month", "day", "hour", "minute", "second"};

  @Override
  public Tokens apply(Tokens statement) {
    Edits edits = new Edits(statement);
    for (int i = 0; i < statement.size(); i++) {
      int start = statement.get(i).isParameter() ? startOfType(statement, i) : i;
      if (start < i) {
        int end = statement.get(start).is("interval") ? afterFields(statement, i + 1) : i + 1;
        edits.replace(
            start, end, Edits.cast(statement.get(i).text(), statement.slice(start, i).text()));
      }
    }
    return edits.result();
  }

  private static int startOfType(Tokens statement, int parameter) {
    int last = parameter - 1;
    if (statement.reads(last - 1, "time", "zone")
        && statement.get(last - 2).is("with", "without")) {
      last -= 3;
    } else if (statement.get(last).is("precision", "varying")) {
      last--;
    }
    if (statement.get(last).is(")") && statement.get(statement.partner(last) - 1).is(SIZED_TYPES)) {
      last = statement.partner(last) - 1;
    }
    if (!statement.get(last).isName() || statement.get(last).is(KEYWORDS)) {
      return parameter;
    }
    return statement.get(last - 1).is(".") && statement.get(last - 2).isName() ? last - 2 : last;
  }

  private static int afterFields(Tokens statement, int from) {
    int end = from;
    while (statement.get(end).is(FIELDS) || (end > from && statement.get(end).is("to", "("))) {
      end = statement.after(end);
    }
    return end;
  }
}
