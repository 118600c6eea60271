package amaze.spi;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The one exception of amaze: an SQLSTATE, a message that names the cause, and a hint. */
public final class AmazeException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final String sqlState;
  private final @Nullable String hint;
  private final int position;

  /** The message with the error's class in place of any text that amaze has not written. */
  private final String redacted;

  /** Whether the server's words may hold a value that the caller must not get. */
  private final boolean confidential;

  public AmazeException(String sqlState, String message, @Nullable String hint) {
    this(sqlState, message, hint, -1, message, false);
  }

  /** An error that the server has raised. */
  public AmazeException(String sqlState, String message, @Nullable String hint, int position) {
    this(sqlState, message, hint, position, SqlState.describe(sqlState), false);
  }

  private AmazeException(
      String sqlState,
      String message,
      @Nullable String hint,
      int position,
      String redacted,
      boolean confidential) {
    super(message);
    this.confidential = confidential;
    this.redacted = redacted;
    this.sqlState = sqlState;
    this.hint = hint;
    this.position = position;
  }

  /** An argument that the user must correct. */
  public static AmazeException invalid(String message, String hint) {
    return new AmazeException(SqlState.INVALID_PARAMETER, message, hint);
  }

  /** For a thread that was interrupted because its caller has given up. */
  public static AmazeException stopped() {
    Thread.currentThread().interrupt();
    return new AmazeException(SqlState.CANCELED, "the call was canceled", null);
  }

  /** A user's function can raise any SQLSTATE, and none of them may end the run. */
  public static AmazeException ofStatement(String sqlState, String message, int position) {
    AmazeException failure = new AmazeException(sqlState, message, null, position);
    return failure.endsRun() ? new AmazeException(SqlState.INTERNAL, message, null, -1) : failure;
  }

  /** Any failure as one that a user may see, so that no stack trace reaches them. */
  public static AmazeException from(Throwable failure) {
    if (failure instanceof AmazeException known) {
      return known;
    }
    if (failure instanceof OutOfMemoryError) {
      return new AmazeException(
          SqlState.OUT_OF_MEMORY,
          "amaze ran out of memory",
          "Raise amaze.max_memory, or under PL/Java the -Xmx in pljava.vmoptions. For the amaze command set AMAZE_JAVA_OPTIONS=-Xmx2g.");
    }
    StackTraceElement[] trace = failure.getStackTrace();
    return new AmazeException(
        SqlState.INTERNAL,
        "amaze failed unexpectedly: " + failure + (trace.length == 0 ? "" : " in " + trace[0]),
        "This is a fault in amaze. Nothing in the database was changed.");
  }

  /** For work that the run can do without: none if it fails, unless that failure ends the run. */
  public static <T> Optional<T> attempt(Supplier<T> work) {
    try {
      return Optional.of(work.get());
    } catch (AmazeException failure) {
      failure.throwIfFatal();
      return Optional.empty();
    }
  }

  public String sqlState() {
    return sqlState;
  }

  public String message() {
    return requireNonNull(getMessage());
  }

  /** The message, or only the error's class where the server's words could quote a value. */
  public String withoutValues() {
    return SqlState.namesOnlyObjects(sqlState) && !confidential ? message() : withoutServerText();
  }

  /** For an error that a user's function may have raised, with any SQLSTATE and any text. */
  public String withoutServerText() {
    return redacted;
  }

  /**
   * The same failure in its context. Unlike a new exception made from {@link #message}, it still
   * knows which of its words are the server's.
   */
  public AmazeException reworded(UnaryOperator<String> wording) {
    return new AmazeException(
        sqlState, wording.apply(message()), hint, position, wording.apply(redacted), confidential);
  }

  public AmazeException withHint(@Nullable String other) {
    return new AmazeException(sqlState, message(), other, position, redacted, confidential);
  }

  /** The same failure, of which only the class may be shown. */
  public AmazeException asConfidential() {
    return new AmazeException(sqlState, message(), null, position, redacted, true);
  }

  public boolean isConfidential() {
    return confidential;
  }

  public Optional<String> hint() {
    return Optional.ofNullable(hint);
  }

  /** Where in a nested statement the server found the fault, in code points from 0. */
  public OptionalInt position() {
    return position < 0 ? OptionalInt.empty() : OptionalInt.of(position);
  }

  public boolean is(String... states) {
    return Arrays.stream(states).anyMatch(sqlState::startsWith);
  }

  /** For a catch that goes on without one thing. It throws what ends the whole run. */
  public AmazeException throwIfFatal() {
    if (endsRun()) {
      throw this;
    }
    return this;
  }

  /** Whether the run is over, as opposed to one statement having failed. */
  public boolean endsRun() {
    return is(SqlState.CONNECTION_CLASS, SqlState.INTERVENTION_CLASS);
  }
}
