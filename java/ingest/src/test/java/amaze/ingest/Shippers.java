package amaze.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import amaze.sql.Quoting;
import amaze.text.Json;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** What log shippers and consoles make of a server's log file, by name. */
public final class Shippers {
  private Shippers() {}

  public static Map<String, UnaryOperator<String>> all() {
    Map<String, UnaryOperator<String>> all = new LinkedHashMap<>();
    prefixes()
        .forEach(
            (name, shipper) -> all.put(name, log -> String.join("\n", each(log, shipper)) + "\n"));
    records()
        .forEach(
            (name, shipper) -> {
              all.put(
                  name + ", lines",
                  log ->
                      each(log, shipper).stream().map(JsonNode::toString).collect(joining("\n")));
              all.put(
                  name + ", array",
                  log -> Json.array().addAll(each(log, shipper)).toPrettyString());
              all.put(
                  name + ", nested, newest first",
                  log ->
                      Json.object()
                          .set("events", Json.array().addAll(reversed(each(log, shipper))))
                          .toString());
            });
    all.put(
        "CSV export, newest first",
        log ->
            "insertId,resource.labels.database_id,textPayload,timestamp\n"
                + String.join(
                    "\n",
                    reversed(
                        each(
                            log, (i, line) -> i + ",p:db," + Quoting.name(line) + "," + time(i)))));
    all.put(
        "journalctl -r",
        log ->
            String.join(
                "\n", reversed(each(log, (i, line) -> time(i) + " db1 postgres[9]: " + line))));
    return all;
  }

  private static Map<String, BiFunction<Integer, String, String>> prefixes() {
    Map<String, BiFunction<Integer, String, String>> all = new LinkedHashMap<>();
    all.put("compose", (i, line) -> "db-1  | " + line);
    all.put(
        "compose with colours, times and other services",
        (i, line) ->
            "\033[36mdb-1   |\033[0m "
                + time(i)
                + " "
                + line
                + ("\n\033[33mweb-1  |\033[0m "
                    + time(i)
                    + (i % 2 == 0 ? " ERROR: boom" : " \tWHERE other = 1")));
    all.put("docker logs -t", (i, line) -> time(i) + " " + line);
    all.put("kubectl", (i, line) -> "[pod/db-0/postgres] " + time(i) + " " + line);
    all.put(
        "CRI in pieces",
        (i, line) ->
            time(i)
                + " stderr P "
                + line.substring(0, line.length() * 9 / 10)
                + "\n"
                + (time(i) + " stdout F ready\n")
                + (time(i) + " stderr F " + line.substring(line.length() * 9 / 10)));
    all.put(
        "journalctl",
        (i, line) ->
            syslogTime(i)
                + " db1 postgresql@15-main.service[9]: "
                + line.replaceFirst("^\t", " ".repeat(8))
                + ("\n" + syslogTime(i) + " db1 java[12]:         at Main.run"));
    all.put(
        "journalctl -o short-monotonic",
        (i, line) -> "[%5d.000123] db1 postgres[9]: %s".formatted(98 + i, line));
    all.put(
        "rsyslog",
        (i, line) -> syslogTime(i) + " db1 postgres[9]: " + line.replaceFirst("^\t", "#011"));
    all.put("RFC 5424", (i, line) -> "<134>1 " + time(i) + " 10.0.0.7 postgres 9 - - " + line);
    all.put(
        "an id for each line",
        (i, line) -> UUID.nameUUIDFromBytes(time(i).getBytes(UTF_8)) + " " + line);
    all.put("columns with tabs", (i, line) -> "EVENTS\t" + (1798700000000L + i) + "\t" + line);
    return all;
  }

  private static Map<String, BiFunction<Integer, String, JsonNode>> records() {
    Map<String, BiFunction<Integer, String, JsonNode>> all = new LinkedHashMap<>();
    all.put(
        "json-file",
        (i, line) ->
            Json.object().put("log", line + "\n").put("stream", "stderr").put("time", time(i)));
    all.put(
        "journalctl -o json",
        (i, line) -> {
          ObjectNode record =
              Json.object()
                  .put("__REALTIME_TIMESTAMP", "" + (1798700000000000L + i))
                  .put("_PID", "9");
          ArrayNode bytes = record.putArray("MESSAGE");
          for (byte each : line.getBytes(UTF_8)) {
            bytes.add(each & 0xff);
          }
          return i % 2 == 0 ? record : record.put("MESSAGE", line);
        });
    all.put(
        "Cloud SQL",
        (i, line) ->
            Json.object()
                .put("textPayload", line)
                .put("severity", "INFO")
                .put("timestamp", time(i)));
    all.put(
        "Elasticsearch",
        (i, line) ->
            Json.object()
                .set("_source", Json.object().put("@timestamp", time(i)).put("message", line)));
    return all;
  }

  private static <T> List<T> each(String log, BiFunction<Integer, String, T> shipper) {
    List<String> lines = log.lines().filter(line -> !line.isEmpty()).toList();
    return IntStream.range(0, lines.size()).mapToObj(i -> shipper.apply(i, lines.get(i))).toList();
  }

  private static <T> List<T> reversed(List<T> list) {
    List<T> copy = new ArrayList<>(list);
    Collections.reverse(copy);
    return copy;
  }

  /** The year ends after the first line. */
  private static String time(int line) {
    return Instant.parse("2026-12-31T23:59:59.123Z").plusSeconds(line).toString();
  }

  private static String syslogTime(int line) {
    return (line == 0 ? "Dec 31 " : "Jan  1 ") + time(line).substring(11, 19);
  }
}
