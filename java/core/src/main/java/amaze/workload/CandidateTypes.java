package amaze.workload;

import amaze.spi.AmazeException;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The types to try on a parameter. A literal can only have been one of a few, but a driver can bind
 * any type, and then the server's error is the one thing that names it.
 */
final class CandidateTypes {
  private static final List<String> OF_LITERALS = List.of("integer", "text", "boolean", "interval");
  private static final List<String> OF_ARGUMENTS = List.of("timestamp with time zone", "text[]");

  private static final String NAME = "(?:[a-z_][a-z0-9_]*|\"[^\"]+\")";
  private static final String TYPE =
      "(" + NAME + "(?:\\." + NAME + ")?(?: with(?:out)? time zone| precision| varying)?(?:\\[])?)";
  private static final List<Pattern> NAMING =
      Stream.of(
              ": " + TYPE + " \\S+ \\S",
              ": .+ [^\\w\\s]+ " + TYPE + "$",
              " is of type " + TYPE + " but ",
              " must be type " + TYPE + ", ",
              " types text and " + TYPE + " cannot ",
              " types " + TYPE + " and text cannot ")
          .map(Pattern::compile)
          .toList();

  private CandidateTypes() {}

  /** The likeliest first. */
  static List<String> after(AmazeException prepareError) {
    List<String> named =
        NAMING.stream()
            .flatMap(pattern -> pattern.matcher(prepareError.message()).results())
            .map(match -> match.group(1))
            .filter(type -> !type.equals("unknown"))
            .toList();
    Stream<String> arrays = named.stream().map(type -> type + "[]");
    boolean ofFunction = prepareError.message().matches("(?s).*(\\(.*\\)|polymorphic).*");
    return Stream.of(
            named.stream(),
            OF_LITERALS.stream(),
            arrays,
            ofFunction ? OF_ARGUMENTS.stream() : Stream.<String>empty())
        .flatMap(types -> types)
        .distinct()
        .toList();
  }
}
