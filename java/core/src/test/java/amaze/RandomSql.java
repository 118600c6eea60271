package amaze;

import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;

/** Random text that is dense in what SQL's lexical rules turn on. */
public final class RandomSql {
  private static final String[] PIECES = {
    "'",
    "''",
    "\"",
    "\\",
    "$$",
    "$a$",
    "$1",
    "$2",
    "--",
    "/*",
    "*/",
    "\n",
    " ",
    " ",
    ";",
    "(",
    ")",
    "[",
    "]",
    ",",
    ".",
    "::",
    "E",
    "U&",
    "1",
    "1.5e",
    "+",
    "-",
    "=",
    "<",
    "?",
    "\u00e9",
    "\uD83D\uDE00",
    " a ",
    "t.a",
    " date ",
    " interval ",
    " day ",
    " and ",
    " or ",
    " not ",
    " is ",
    " any ",
    " cast ",
    " as ",
    " now() ",
    " group by ",
    " distinct on ",
    " extract ",
    " from ",
    " for ",
    " row ",
    " array ",
    " where ",
    " include ",
    " nulls ",
    " desc ",
    " operator ",
    " with time zone "
  };

  private RandomSql() {}

  public static Arbitrary<String> any() {
    return Arbitraries.of(PIECES).list().ofMaxSize(25).map(pieces -> String.join("", pieces));
  }
}
