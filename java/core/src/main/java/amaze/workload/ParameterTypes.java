package amaze.workload;

import amaze.db.Actor;
import amaze.db.Sandbox;
import amaze.host.AmazeException;
import amaze.host.SqlState;
import amaze.sql.Token;
import amaze.sql.Tokens;
import amaze.text.Json;
import amaze.text.Resources;
import amaze.workload.repair.Edits;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Finds a type for each parameter. The server infers most. Where it cannot, because only the erased
 * literal told it, casts are tried on the parameters nearest to its complaint until the complaint
 * moves on.
 */
final class ParameterTypes {

  private static final String TYPES = Resources.sql(ParameterTypes.class, "parameter-types.sql");
  private static final List<String> GUESSES = List.of("integer", "text", "interval");
  private static final Pattern NUMBER = Pattern.compile("\\$(\\d{1,9})");
  private static final int MOST_ATTEMPTS = 200;

  /**
   * A parameter's type.
   *
   * @param category as in pg_type.typcategory
   */
  record Type(String sql, String category) {}

  /** A statement that the server accepts, and the types of $1, $2 and so on. */
  record Typed(Tokens statement, List<Type> types) {}

  private final Sandbox sandbox;
  private final Actor actor;
  private final Tokens statement;
  private final Map<Integer, String> casts = new HashMap<>();
  private int attempts;

  ParameterTypes(Sandbox sandbox, Actor actor, Tokens statement) {
    this.sandbox = sandbox;
    this.actor = actor;
    this.statement = statement;
  }

  Typed infer() {
    try {
      return describe();
    } catch (AmazeException failure) {
      if (!isAboutTypes(failure)) {
        throw failure;
      }
    }
    Optional<Complaint> complaint = complaint();
    while (complaint.isPresent() && isAboutTypes(complaint.get().error())) {
      complaint = answer(complaint.get());
    }
    return describe();
  }

  private Typed describe() {
    String sql = statement.text(this::spelling);
    List<Type> types =
        Json.parse(sandbox.text(actor, Complaint.PREPARE + sql, TYPES))
            .valueStream()
            .map(type -> new Type(type.path(0).asText(), type.path(1).asText()))
            .toList();
    return new Typed(Tokens.of(sql), types);
  }

  /** Adds one cast that settles this complaint, and gives the next one. */
  private Optional<Complaint> answer(Complaint complaint) {
    for (int place : suspects(complaint)) {
      int parameter = statement.get(place).parameterNumber();
      for (String type : GUESSES) {
        if (++attempts > MOST_ATTEMPTS) {
          throw complaint.error();
        }
        casts.put(parameter, type);
        Optional<Complaint> next = complaint();
        if (next.isEmpty() || isProgress(complaint, next.get(), place)) {
          return next;
        }
        casts.remove(parameter);
      }
    }
    throw complaint.error();
  }

  /** A wrong cast leaves the complaint where it was, or draws a new one right beside itself. */
  private boolean isProgress(Complaint before, Complaint after, int place) {
    if (after.error().is(SqlState.UNTYPED_PARAMETER)) {
      return !after.same(before);
    }
    return after.token() != before.token()
        && Math.abs(after.token() - place) > 1
        && (isAboutTypes(after.error()) || after.error().is(SqlState.GROUPING));
  }

  /** The places of the parameters that may be to blame, the likeliest first. */
  private List<Integer> suspects(Complaint complaint) {
    Matcher named = NUMBER.matcher(complaint.error().message());
    String blamed = named.find() ? named.group() : "";
    return IntStream.range(0, statement.size())
        .filter(i -> statement.get(i).isParameter())
        .filter(i -> !casts.containsKey(statement.get(i).parameterNumber()))
        .filter(i -> blamed.isEmpty() ? !isTypedAlready(i) : statement.get(i).is(blamed))
        .boxed()
        .sorted(Comparator.comparingInt(i -> distance(complaint.token(), i)))
        .toList();
  }

  /** A complaint points at an operator, or at the name of the function whose arguments follow. */
  private int distance(int complaint, int place) {
    int end = statement.get(complaint + 1).is("(") ? statement.partner(complaint + 1) : complaint;
    return place > complaint && place < end
        ? place - complaint - statement.size()
        : Math.abs(place - complaint);
  }

  private boolean isTypedAlready(int place) {
    Token before = statement.get(place - 1);
    Token after = statement.get(place + 1);
    return after.is("::")
        || statement.reads(place - 2, "cast", "(")
        || before.is("limit", "offset", "like", "ilike")
        || (before.isComparison()
            && statement.get(place - 2).isName()
            && after.kind() != Token.Kind.OPERATOR);
  }

  private Optional<Complaint> complaint() {
    return Complaint.about(sandbox, actor, statement, this::spelling);
  }

  private String spelling(Token token) {
    String type = token.isParameter() ? casts.get(token.parameterNumber()) : null;
    return type == null ? token.text() : Edits.cast(token.text(), type);
  }

  private static boolean isAboutTypes(AmazeException error) {
    return error.is(
        SqlState.UNTYPED_PARAMETER,
        SqlState.AMBIGUOUS_PARAMETER,
        SqlState.AMBIGUOUS_FUNCTION,
        SqlState.UNDEFINED_FUNCTION,
        SqlState.TYPE_MISMATCH);
  }
}
