package amaze.cli.connect;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import amaze.spi.AmazeException;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** libpq's two ways of writing a connection: a URI, or keywords with values. */
final class ConnectionString {
  private static final Pattern URI =
      Pattern.compile(
          "postgres(?:ql)?://(?:([^:@/]*)(?::([^@/]*))?@)?([^/?]*)(?:/([^?]*))?(?:\\?(.*))?",
          Pattern.DOTALL);
  private static final Pattern ADDRESS =
      Pattern.compile("(?:\\[([^]]*)]|([^:]*))(?::(.*))?", Pattern.DOTALL);
  private static final Pattern KEYWORD =
      Pattern.compile(
          "\\G\\s*(\\w+)\\s*=\\s*(?:'((?:[^'\\\\]++|\\\\.)*+)'|(?!')((?:[^\\s\\\\]++|\\\\.)*+))\\s*",
          Pattern.DOTALL);

  private ConnectionString() {}

  /** Anything that is neither form is the name of a database, as it is for psql. */
  static Map<String, String> parse(String text) {
    Matcher uri = URI.matcher(text);
    if (uri.matches()) {
      return parseUri(uri);
    }
    if (text.matches("(?s)[^=]*://.*")) {
      throw malformed("a URI must start with postgresql://");
    }
    return text.contains("=")
        ? parseKeywords(text)
        : text.isEmpty() ? Map.of() : Map.of("dbname", text);
  }

  private static Map<String, String> parseKeywords(String text) {
    Map<String, String> values = new LinkedHashMap<>();
    Matcher keyword = KEYWORD.matcher(text);
    int end = 0;
    while (keyword.find()) {
      String value = keyword.group(2) != null ? keyword.group(2) : keyword.group(3);
      store(values, keyword.group(1), value.replaceAll("(?s)\\\\(.)", "$1"));
      end = keyword.end();
    }
    if (end < text.length()) {
      throw malformed("character " + (end + 1) + " does not start a keyword=value pair");
    }
    return values;
  }

  private static Map<String, String> parseUri(Matcher uri) {
    Map<String, String> values = new LinkedHashMap<>();
    put(values, "user", uri.group(1));
    put(values, "password", uri.group(2));
    List<String> hosts = new ArrayList<>();
    List<String> ports = new ArrayList<>();
    for (String address : uri.group(3).split(",", -1)) {
      Matcher parts = ADDRESS.matcher(address);
      if (!parts.matches()) {
        throw malformed("a host is not valid");
      }
      hosts.add(parts.group(1) != null ? parts.group(1) : parts.group(2));
      ports.add(requireNonNullElse(parts.group(3), ""));
    }
    put(values, "host", listOf(hosts));
    put(values, "port", listOf(ports));
    put(values, "dbname", uri.group(4));
    for (String parameter : requireNonNullElse(uri.group(5), "").split("&", -1)) {
      int equals = parameter.indexOf('=');
      if (parameter.equals("ssl=true")) {
        values.put("sslmode", "require");
      } else if (equals > 0) {
        store(
            values,
            decode(parameter.substring(0, equals)),
            decode(parameter.substring(equals + 1)));
      } else if (!parameter.isEmpty()) {
        throw malformed("a parameter has no value");
      }
    }
    return values;
  }

  private static String listOf(List<String> parts) {
    return parts.stream().allMatch(String::isEmpty) ? "" : String.join(",", parts);
  }

  /** requiressl is the old spelling of two values of sslmode. */
  private static void store(Map<String, String> values, String keyword, String value) {
    if (keyword.equals("requiressl")) {
      values.put("sslmode", value.startsWith("1") ? "require" : "prefer");
    } else {
      values.put(keyword, value);
    }
  }

  /** A part that a URI leaves out comes from the service or the environment. */
  private static void put(Map<String, String> values, String keyword, @Nullable String encoded) {
    if (encoded != null && !encoded.isEmpty()) {
      values.put(keyword, decode(encoded));
    }
  }

  private static String decode(String encoded) {
    if (encoded.contains("%00")) {
      throw malformed("%00 is not allowed");
    }
    try {
      return URLDecoder.decode(encoded.replace("+", "%2B"), UTF_8);
    } catch (IllegalArgumentException badEscape) {
      throw malformed("a % is not followed by two hexadecimal digits");
    }
  }

  /** The text is not quoted back, because it may hold a password. */
  private static AmazeException malformed(String why) {
    return AmazeException.invalid(
        "invalid connection string: " + why,
        "Write it as for psql: postgresql://user@host:5432/shop, \"host=db dbname=shop\", or just shop.");
  }
}
