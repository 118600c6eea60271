package amaze.workload;

import amaze.db.ExecutionRole;
import amaze.db.Sandbox;
import amaze.spi.AmazeException;
import amaze.spi.SqlState;
import amaze.sql.Token;
import amaze.sql.Tokens;
import amaze.text.Json;
import amaze.text.Resources;
import amaze.workload.repair.Edits;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Finds a type for each parameter. The server infers most. Where it cannot, because only the
 * normalised constant or the driver told it, casts are tried until its error moves on.
 *
 * <p>The parameter at fault can be far from the error, as in a VALUES list or a CTE. So each
 * suspect is first cast to a marker, a type that fits nowhere, to see whether the error then names
 * that type.
 */
final class ParameterTypes {
  private static final String TYPES = Resources.sql(ParameterTypes.class, "parameter-types.sql");
  private static final String MARKER = "xid8";
  private static final Pattern NUMBER = Pattern.compile("\\$(\\d{1,9})");
  private static final int MOST_ATTEMPTS = 1000;

  /**
   * A parameter's type.
   *
   * @param category as in pg_type.typcategory
   */
  record ParameterType(String sql, String category) {}

  /** A statement that the server accepts, and the types of $1, $2 and so on. */
  record Typed(Tokens statement, List<ParameterType> types) {}

  private final Sandbox sandbox;
  private final ExecutionRole runAs;
  private final Tokens statement;
  private final Map<Integer, String> casts = new HashMap<>();

  /** A cast can be revised, but each is taken only once, which rules out circles. */
  private final Set<String> taken = new HashSet<>();

  private Optional<PrepareError> prepareError = Optional.empty();
  private int attempts;

  ParameterTypes(Sandbox sandbox, ExecutionRole runAs, Tokens statement) {
    this.sandbox = sandbox;
    this.runAs = runAs;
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
    prepareError = errorWith(Map.of());
    while (prepareError.isPresent() && isAboutTypes(prepareError.get().error())) {
      answer(prepareError.get());
    }
    return describe();
  }

  private Typed describe() {
    String sql = statement.text(token -> spelling(token, casts));
    List<ParameterType> types =
        Json.parse(sandbox.text(runAs, PrepareError.PREPARE + sql, TYPES))
            .valueStream()
            .map(type -> new ParameterType(type.path(0).asText(), type.path(1).asText()))
            .toList();
    return new Typed(Tokens.of(sql), types);
  }

  /** Adds a cast that removes this error. */
  private void answer(PrepareError current) {
    List<Integer> feeding = new ArrayList<>();
    List<Integer> usedElsewhere = new ArrayList<>();
    for (int place : suspects(current)) {
      int parameter = statement.get(place).parameterNumber();
      String marker = isArray(parameter) ? MARKER + "[]" : MARKER;
      Optional<PrepareError> marked = errorWith(Map.of(parameter, marker));
      if (marked.filter(current::same).isPresent()) {
        continue;
      }
      Optional<PrepareError> refusal = marked.filter(it -> it.error().message().contains(MARKER));
      if (refusal.filter(it -> it.token() != current.token()).isPresent()) {
        usedElsewhere.add(place);
      } else if (cast(
          List.of(parameter), current, (type, next) -> isNew(next, current, refusal, type))) {
        return;
      } else {
        feeding.add(parameter);
      }
    }
    if (feeding.size() > 1
        && cast(feeding, current, (type, next) -> next.token() != current.token())) {
      return;
    }
    for (int place : usedElsewhere) {
      List<Integer> parameter = List.of(statement.get(place).parameterNumber());
      if (cast(parameter, current, (type, next) -> isProgress(current, next, place))) {
        return;
      }
    }
    throw current.error();
  }

  /** Keeps the first type for these parameters that leaves no error, or one that is accepted. */
  private boolean cast(
      List<Integer> parameters, PrepareError current, BiPredicate<String, PrepareError> accepted) {
    for (String type : CandidateTypes.after(current.error())) {
      if (taken.contains(parameters + type)
          || (isArray(parameters.get(0)) && !type.endsWith("[]"))) {
        continue;
      }
      Map<Integer, String> more = new HashMap<>();
      parameters.forEach(parameter -> more.put(parameter, type));
      Optional<PrepareError> next = errorWith(more);
      if (next.isEmpty() || (canFollow(next.get().error()) && accepted.test(type, next.get()))) {
        taken.add(parameters + type);
        casts.putAll(more);
        prepareError = next;
        return true;
      }
    }
    return false;
  }

  private boolean isArray(int parameter) {
    return casts.getOrDefault(parameter, "").endsWith("[]");
  }

  /** A wrong type is refused as the marker was. The next error may read just like the last. */
  private static boolean isNew(
      PrepareError next, PrepareError last, Optional<PrepareError> refusal, String type) {
    if (refusal.isEmpty() || next.token() != last.token()) {
      return !next.same(last);
    }
    String refused = refusal.get().error().message();
    String message = next.error().message();
    return !message.equals(refused.replace(MARKER, type))
        && !message.equals(refused.replace(MARKER, type.replace("[]", "")));
  }

  /** A wrong cast leaves the error where it was, or draws a new one right beside itself. */
  private boolean isProgress(PrepareError before, PrepareError after, int place) {
    if (after.error().is(SqlState.UNTYPED_PARAMETER)) {
      return !after.same(before);
    }
    return after.token() != before.token() && Math.abs(after.token() - place) > 1;
  }

  /** The places of the parameters that may be at fault, the likeliest first. */
  private List<Integer> suspects(PrepareError prepareError) {
    Matcher named = NUMBER.matcher(prepareError.error().message());
    String blamed = named.find() ? named.group() : "";
    return IntStream.range(0, statement.size())
        .filter(i -> statement.get(i).isParameter())
        .filter(i -> blamed.isEmpty() ? !isTypedAlready(i) : statement.get(i).is(blamed))
        .boxed()
        .sorted(Comparator.comparingInt(i -> distance(prepareError.token(), i)))
        .toList();
  }

  /** An error points at an operator, or at the name of the function whose arguments follow. */
  private int distance(int errorAt, int place) {
    int end = statement.get(errorAt + 1).is("(") ? statement.partner(errorAt + 1) : errorAt;
    return place > errorAt && place < end
        ? place - errorAt - statement.size()
        : Math.abs(place - errorAt);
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

  private Optional<PrepareError> errorWith(Map<Integer, String> more) {
    if (++attempts > MOST_ATTEMPTS) {
      throw prepareError.orElseThrow().error();
    }
    Map<Integer, String> all = new HashMap<>(casts);
    all.putAll(more);
    return PrepareError.about(sandbox, runAs, statement, token -> spelling(token, all));
  }

  private static String spelling(Token token, Map<Integer, String> casts) {
    String type = token.isParameter() ? casts.get(token.parameterNumber()) : null;
    return type == null ? token.text() : Edits.cast(token.text(), type);
  }

  private static boolean canFollow(AmazeException error) {
    return isAboutTypes(error) || error.is(SqlState.GROUPING);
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
