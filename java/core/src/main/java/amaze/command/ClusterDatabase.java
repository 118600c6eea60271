package amaze.command;

import com.fasterxml.jackson.databind.JsonNode;

/** A database that has answered, with its row of {@link DatabaseInventory}. */
record ClusterDatabase(String name, String oid, JsonNode inventory) {
  long tableBytes() {
    return inventory.path("tables").asLong();
  }
}
