package amaze.apply;

import amaze.catalog.Bytes;
import amaze.index.CreateIndex;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Map;
import java.util.Optional;

/**
 * A row of a run, checked against the table as it is now.
 *
 * @param ddl the row's own text, which tells it from the run's other rows
 * @param columns further columns of its row in amaze.builds
 * @param gains as {@link Build#gains}
 */
record BuildRequest(
    long runId,
    String ddl,
    CreateIndex statement,
    Bytes expected,
    Optional<Double> savingPercent,
    Map<String, Double> gains,
    ObjectNode columns) {}
