package amaze.diagnose;

import amaze.index.Index;
import java.util.List;

/**
 * New indexes that would make a statement cheaper.
 *
 * @param ratio its predicted time with them, over that of today
 * @param obstacle why a run has not chosen or built them, as the end of a cause. It may be empty
 * @param sentences their sizes, what they save, and what speaks against them
 * @param fix nothing if they would cost the workload more than they save
 */
record IndexGain(
    List<Index> indexes, double ratio, String obstacle, String sentences, List<String> fix) {
  Finding finding(String cause, String evidence) {
    return new Finding(cause + obstacle, evidence + " " + sentences, fix);
  }
}
