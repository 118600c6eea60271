package amaze.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import amaze.sql.Tokens;
import amaze.text.Json;
import amaze.text.Markdown;
import amaze.text.Phrases;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;

/** A review's findings for a person to read. JSON has each statement in full. */
final class ReviewText {
  /** By which a workflow finds its earlier comment. */
  private static final String MARK = "<!-- amaze review -->\n";

  /** GitHub takes 65,536 characters in a comment, and the end of the text needs some. */
  private static final int MOST_BYTES = 55_000;

  private static final int LONGEST_TEXT = 1_000;
  private static final int LONGEST_OUTPUT_LIST = 80;
  private static final int MOST_WARNINGS = 5;

  private ReviewText() {}

  static String forTerminal(List<ObjectNode> findings, int width) {
    return findings.stream().map(finding -> paragraph(finding, width)).collect(joining("\n"));
  }

  private static String paragraph(JsonNode finding, int width) {
    String place =
        finding.path("table_name").asText()
            + (finding.hasNonNull("location")
                ? " (" + finding.path("location").asText() + ")"
                : "");
    return Wrapping.lines(title(finding) + ": ", line(place), 2, width, false)
        + Wrapping.lines("    ", shortened(finding.path("query").asText()), 6, width, true)
        + Wrapping.lines("  ", line(finding.path("reason").asText()), 2, width, false)
        + Wrapping.lines("  ", line(finding.path("fix").asText()), 2, width, false)
        + script(finding).stream()
            .map(sql -> Wrapping.lines("    ", sql, 6, width, true))
            .collect(joining())
        + "  key: "
        + finding.path("key").asText()
        + "\n";
  }

  static String markdown(List<ObjectNode> findings, List<String> warnings) {
    StringBuilder text =
        new StringBuilder(MARK)
            .append("## amaze review: ")
            .append(
                findings.isEmpty()
                    ? "no finding"
                    : Phrases.count(findings.size(), "finding", "findings"))
            .append('\n');
    if (!warnings.isEmpty()) {
      String shown =
          warnings.stream().limit(MOST_WARNINGS).map(ReviewText::line).collect(joining("\n"));
      text.append("\n" + Phrases.count(warnings.size(), "warning", "warnings") + ":\n\n")
          .append(Markdown.block("text", shown));
    }
    int bytes = text.toString().getBytes(UTF_8).length;
    int shown = 0;
    for (ObjectNode finding : findings) {
      String section = section(finding);
      bytes += section.getBytes(UTF_8).length;
      if (bytes > MOST_BYTES) {
        break;
      }
      text.append(section);
      shown++;
    }
    if (shown < findings.size()) {
      text.append(
          "\n"
              + (findings.size() - shown)
              + " more do not fit here. `--format table` shows all.\n");
    }
    return text
        + (findings.isEmpty()
            ? ""
            : "\nTo accept a finding, add its key to the file that `--accepted` names.\n");
  }

  /** An ORM's list of columns would crowd out the conditions, which are what matters. */
  static String shortened(String sql) {
    Tokens tokens = Tokens.of(sql);
    int from = tokens.find("from");
    boolean isLong =
        tokens.get(0).is("select")
            && from < tokens.size()
            && tokens.slice(0, from).text().length() > LONGEST_OUTPUT_LIST;
    return line(isLong ? "SELECT ... " + tokens.from(from).text() : sql);
  }

  private static String section(JsonNode finding) {
    List<String> script = script(finding);
    return "\n### %s: %s\n\n%s\n%s%s %s\n%s\nKey: `%s`\n"
        .formatted(
            title(finding),
            Markdown.code(line(finding.path("table_name").asText())),
            Markdown.block("sql", shortened(finding.path("query").asText())),
            finding.hasNonNull("location")
                ? "At " + Markdown.code(line(finding.path("location").asText())) + ". "
                : "",
            Markdown.text(line(finding.path("reason").asText())),
            Markdown.text(finding.path("fix").asText()),
            script.isEmpty() ? "" : "\n" + Markdown.block("sql", String.join("\n", script)),
            finding.path("key").asText());
  }

  private static List<String> script(JsonNode finding) {
    return finding
        .path("advice")
        .valueStream()
        .flatMap(row -> Json.texts(row.path("script")).stream())
        .map(ReviewText::line)
        .toList();
  }

  private static String title(JsonNode finding) {
    String kind = finding.path("kind").asText().replace('_', ' ');
    return Character.toUpperCase(kind.charAt(0)) + kind.substring(1);
  }

  /** Also without the marks that turn the direction of writing. */
  private static String line(String text) {
    return Phrases.line(text.replaceAll("[\\u202a-\\u202e\\u2066-\\u2069]", " "), LONGEST_TEXT);
  }
}
