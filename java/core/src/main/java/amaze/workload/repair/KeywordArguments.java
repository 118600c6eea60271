package amaze.workload.repair;

import amaze.sql.Tokens;

/**
 * The arguments of SQL's keyword functions, which do not parse or take the wrong type.
 *
 * <pre>
 * extract($1 FROM at)             ->  extract(epoch FROM at)
 * substring(code FROM $1 FOR $2)  ->  substring(code FROM CAST($1 AS integer) FOR CAST($2 AS integer))
 * </pre>
 *
 * Every type that extract() takes has an epoch, and no plan depends on the field.
 */
final class KeywordArguments implements TextRepair {
  @Override
  public Tokens apply(Tokens statement) {
    Edits edits = new Edits(statement);
    for (int i = 0; i < statement.size(); i++) {
      if (!statement.get(i).isParameter()) {
        continue;
      }
      if (statement.reads(i - 2, "extract", "(")) {
        edits.replace(i, "epoch");
      } else if (statement.get(i - 1).is("from")
          && statement.get(i + 1).is("for")
          && statement.get(i + 2).isParameter()) {
        edits.replace(i, Edits.cast(statement.get(i).text(), "integer"));
        edits.replace(i + 2, Edits.cast(statement.get(i + 2).text(), "integer"));
      }
    }
    return edits.result();
  }
}
