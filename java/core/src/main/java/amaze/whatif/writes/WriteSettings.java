package amaze.whatif.writes;

import amaze.db.Row;
import amaze.db.Session;
import amaze.spi.AmazeException;
import amaze.text.Resources;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * What the cost of a write depends on in the server.
 *
 * @param pageImage none with full_page_writes off
 * @param buffers shared_buffers, in pages
 * @param checkpointSeconds the time from one checkpoint to the next
 * @param brinAllowsHot whether an update of a BRIN index's column can be heap-only
 */
public record WriteSettings(
    Optional<WriteOperation> pageImage,
    double buffers,
    double checkpointSeconds,
    int blockSize,
    boolean brinAllowsHot) {
  private static final int BRIN_ALLOWS_HOT_SINCE = 16;

  public static WriteSettings read(Session session) {
    Row own =
        session
            .database()
            .row(Resources.sql(WriteSettings.class, "settings.sql"))
            .with("wal_rate", walRate(session));
    Map<String, String> values = new TreeMap<>(own.values());
    values.replaceAll(
        (name, value) ->
            session
                .samples()
                .answer("setting " + name, () -> Optional.of(TextNode.valueOf(value)))
                .map(JsonNode::asText)
                .orElse(value));
    Row row = new Row(values);
    WriteOperation image =
        switch (row.text("wal_compression")) {
          case "off" -> WriteOperation.PAGE_IMAGE;
          case "on", "pglz" -> WriteOperation.PGLZ_PAGE_IMAGE;
          default -> WriteOperation.LZ4_PAGE_IMAGE;
        };
    return new WriteSettings(
        Optional.of(image).filter(any -> row.isTrue("full_page_writes")),
        row.number("buffers"),
        Math.min(
            row.number("checkpoint_seconds"),
            row.number("checkpoint_bytes") / row.number("wal_rate")),
        session.blockSize(),
        session.version() >= BRIN_ALLOWS_HOT_SINCE);
  }

  /** In bytes a second. It is 0 on a server that refuses to show pg_stat_wal. */
  private static double walRate(Session session) {
    try {
      return session
          .database()
          .row(Resources.sql(WriteSettings.class, "wal-rate.sql"))
          .number("bytes");
    } catch (AmazeException failure) {
      failure.throwIfFatal();
      return 0;
    }
  }
}
