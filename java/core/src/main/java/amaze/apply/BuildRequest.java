package amaze.apply;

import amaze.index.CreateIndex;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Map;

/**
 * A row of a run, checked against the table as it is now.
 *
 * @param gains as {@link Build#gains}
 * @param columns further columns of its row in amaze.builds
 */
record BuildRequest(
    RunRow row, CreateIndex statement, Map<String, Double> gains, ObjectNode columns) {}
