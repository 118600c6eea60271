package amaze.cli.connect;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import amaze.host.AmazeException;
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
    if (text.contains("://")) {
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
      values.put(keyword.group(1), value.replaceAll("(?s)\\\\(.)", "$1"));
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
    put(values, "host", String.join(",", hosts));
    put(values, "port", String.join(",", ports));
    put(values, "dbname", uri.group(4));
    for (String parameter : requireNonNullElse(uri.group(5), "").split("&", -1)) {
      int equals = parameter.indexOf('=');
      if (equals > 0) {
        put(values, decode(parameter.substring(0, equals)), parameter.substring(equals + 1));
      } else if (!parameter.isEmpty()) {
        throw malformed("a parameter has no value");
      }
    }
    return values;
  }

  private static void put(Map<String, String> values, String keyword, @Nullable String encoded) {
    if (encoded != null && !encoded.matches(",*")) {
      values.put(keyword, decode(encoded));
    }
  }

  private static String decode(String encoded) {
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
