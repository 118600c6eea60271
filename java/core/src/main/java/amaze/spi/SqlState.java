package amaze.spi;

import java.util.Map;
import java.util.Set;

/** The SQLSTATEs that amaze raises or looks for. A class is the first two characters. */
public final class SqlState {
  public static final String CONNECTION_CLASS = "08";
  public static final String CANNOT_CONNECT = "08001";
  public static final String NOT_SUPPORTED = "0A000";
  public static final String DATA_CLASS = "22";
  public static final String BAD_ENCODING = "22021";
  public static final String INVALID_PARAMETER = "22023";
  public static final String ACTIVE_TRANSACTION = "25001";
  public static final String AUTHORIZATION_CLASS = "28";
  public static final String MODEL_NONSENSE = "38A01";
  public static final String MODEL_UNAVAILABLE = "38A02";
  public static final String MODEL_SPENT = "38A03";
  public static final String MODEL_NOT_ASKED = "38A04";
  public static final String UNDEFINED_DATABASE = "3D000";
  public static final String UNDEFINED_SCHEMA = "3F000";
  public static final String SERIALIZATION = "40001";
  public static final String DEADLOCK = "40P01";
  public static final String NO_PRIVILEGE = "42501";
  public static final String SYNTAX = "42601";
  public static final String GROUPING = "42803";
  public static final String UNDEFINED_COLUMN = "42703";
  public static final String UNDEFINED_OBJECT = "42704";
  public static final String DUPLICATE_OBJECT = "42710";
  public static final String AMBIGUOUS_FUNCTION = "42725";
  public static final String TYPE_MISMATCH = "42804";
  public static final String UNDEFINED_FUNCTION = "42883";
  public static final String UNDEFINED_TABLE = "42P01";
  public static final String DUPLICATE_SCHEMA = "42P06";
  public static final String AMBIGUOUS_PARAMETER = "42P08";
  public static final String UNTYPED_PARAMETER = "42P18";
  public static final String OUT_OF_MEMORY = "53200";
  public static final String TOO_MANY_CONNECTIONS = "53300";
  public static final String LIMIT_EXCEEDED = "54000";
  public static final String MISSING_PREREQUISITE = "55000";
  public static final String OBJECT_IN_USE = "55006";
  public static final String PUT_OFF = "55A01";
  public static final String NO_ROOM = "55A02";
  public static final String LOCK_NOT_AVAILABLE = "55P03";
  public static final String INTERVENTION_CLASS = "57";
  public static final String CANCELED = "57014";
  public static final String SYSTEM = "58000";
  public static final String FILE = "58030";
  public static final String INTERNAL = "XX000";

  /** The server's messages of these classes name objects, limits and resources, and no values. */
  private static final Set<String> ABOUT_OBJECTS =
      Set.of("08", "0A", "25", "28", "2B", "3D", "3F", "40", "42", "53", "54", "55", "57", "58");

  /** By SQLSTATE or by class, after the manual's appendix "PostgreSQL Error Codes". */
  private static final Map<String, String> CONDITIONS =
      Map.ofEntries(
          Map.entry(DATA_CLASS, "a value is not valid"),
          Map.entry("22003", "a numeric value is out of range"),
          Map.entry("22007", "invalid date or time format"),
          Map.entry("22008", "a date or time is out of range"),
          Map.entry("22012", "division by zero"),
          Map.entry("22P02", "invalid input syntax for a type"),
          Map.entry("23", "an integrity constraint is violated"),
          Map.entry("23505", "a value is not unique"),
          Map.entry("42", "an object is missing or may not be used"),
          Map.entry(NO_PRIVILEGE, "permission denied"),
          Map.entry(SYNTAX, "syntax error"),
          Map.entry("53", "the server is short of resources"),
          Map.entry("53100", "the disk is full"),
          Map.entry("54", "a limit, such as the size of an index entry, is exceeded"),
          Map.entry("P0", "a PL/pgSQL function has raised an error"));

  private SqlState() {}

  /** A syntax error quotes the token at which it was found, which may be a literal. */
  static boolean namesOnlyObjects(String state) {
    return ABOUT_OBJECTS.stream().anyMatch(state::startsWith) && !state.equals(SYNTAX);
  }

  static String describe(String state) {
    String itsClass = state.substring(0, Math.min(2, state.length()));
    String general = CONDITIONS.getOrDefault(itsClass, "the server has raised an error");
    return CONDITIONS.getOrDefault(state, general) + " (SQLSTATE " + state + ")";
  }
}
