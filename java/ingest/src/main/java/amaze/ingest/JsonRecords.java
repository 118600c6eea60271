package amaze.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * Finds the records in JSON of any layout, without holding more than one. A record is an object at
 * the top or in an array, with the objects inside it. An array inside an array is one as well: a
 * row of values, or of objects with a field and a value.
 */
final class JsonRecords {
  private final JsonParser parser;
  private final Consumer<ShippedRecord> records;

  /** The names in an array "columns", for the rows that follow it. */
  private final List<String> columns = new ArrayList<>();

  private JsonRecords(JsonParser parser, Consumer<ShippedRecord> records) {
    this.parser = parser;
    this.records = records;
  }

  static List<ShippedRecord> of(JsonNode json) {
    List<ShippedRecord> records = new ArrayList<>();
    try (JsonParser parser = json.traverse()) {
      read(parser, records::add);
    } catch (IOException numberOutOfRange) {
      // It is in a message, so this is no log.
    }
    return records;
  }

  static void read(JsonParser parser, Consumer<ShippedRecord> records) throws IOException {
    JsonRecords reader = new JsonRecords(parser, records);
    while (parser.nextToken() != null) {
      if (parser.hasToken(JsonToken.START_OBJECT)) {
        records.accept(reader.object());
      } else if (parser.hasToken(JsonToken.START_ARRAY)) {
        reader.array("message", new ShippedRecord());
      }
    }
  }

  private ShippedRecord object() throws IOException {
    ShippedRecord own = new ShippedRecord();
    ShippedRecord nested = new ShippedRecord();
    for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
      JsonToken value = parser.nextToken();
      if (value == JsonToken.START_OBJECT) {
        nested.include(object());
      } else if (value == JsonToken.START_ARRAY) {
        array(name, own);
      } else {
        own.put(name, parser.getValueAsString());
      }
    }
    own.include(nested);
    return own;
  }

  private void array(String name, ShippedRecord owner) throws IOException {
    // journalctl writes a message with control characters as its bytes.
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    boolean isMessage = ShippedRecord.namesMessage(name);
    if (name.equals("columns")) {
      columns.clear();
    }
    while (hasElement()) {
      if (parser.hasToken(JsonToken.START_OBJECT)) {
        ShippedRecord record = object();
        if (name.equals("columns")) {
          columns.add(record.text("name"));
        } else {
          records.accept(record);
        }
      } else if (parser.hasToken(JsonToken.START_ARRAY)) {
        records.accept(row());
      } else if (parser.hasToken(JsonToken.VALUE_STRING) && (isMessage || name.endsWith("s"))) {
        ShippedRecord line = new ShippedRecord();
        line.put(isMessage ? "message" : name, parser.getText());
        records.accept(line);
      } else if (isMessage && parser.hasToken(JsonToken.VALUE_NUMBER_INT)) {
        bytes.write(parser.getValueAsInt());
      }
    }
    if (bytes.size() > 0) {
      owner.put(name, bytes.toString(UTF_8));
    }
  }

  /** Without names for its columns, a row starts with its time. */
  private ShippedRecord row() throws IOException {
    ShippedRecord row = new ShippedRecord();
    for (int i = 0; hasElement(); i++) {
      if (parser.hasToken(JsonToken.START_OBJECT)) {
        ShippedRecord cell = object();
        row.put(cell.text("field"), cell.text("value"));
      } else if (parser.hasToken(JsonToken.START_ARRAY)) {
        parser.skipChildren();
      } else {
        row.put(
            i < columns.size() ? columns.get(i) : i == 0 ? "time" : "column" + i,
            parser.getValueAsString());
      }
    }
    return row;
  }

  private boolean hasElement() throws IOException {
    JsonToken token = parser.nextToken();
    return token != null && token != JsonToken.END_ARRAY;
  }
}
