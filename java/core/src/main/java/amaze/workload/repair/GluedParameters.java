package amaze.workload.repair;

import amaze.sql.Tokens;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A literal needs no space after a keyword, but a parameter does: {@code like$1 -> like $1}. */
final class GluedParameters implements TextRepair {
  private static final Pattern GLUED =
      Pattern.compile(
          "(?i)(date|time|timestamp|timestamptz|interval|zone|like|ilike|escape|between|and|or|when"
              + "|then|else|select|where|from)(\\$\\d{1,9})");

  @Override
  public Tokens apply(Tokens statement) {
    Edits edits = new Edits(statement);
    for (int i = 0; i < statement.size(); i++) {
      Matcher glued = GLUED.matcher(statement.get(i).text());
      if (glued.matches() && !statement.get(i - 1).is(".")) {
        edits.replace(i, glued.group(1) + " " + glued.group(2));
      }
    }
    return edits.result();
  }
}
