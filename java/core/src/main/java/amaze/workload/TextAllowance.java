package amaze.workload;

import amaze.sql.NormalisedText;

/** Bounds the memory that one workload's texts take. They are offered most important first. */
public final class TextAllowance {
  /** Planning and storing a statement takes about this many bytes for each character. */
  private static final int BYTES_PER_CHARACTER = 24;

  private static final int ALWAYS_KEPT = 300;

  private long left = Runtime.getRuntime().maxMemory() / BYTES_PER_CHARACTER;

  /** The text, or only its start once there is no room. */
  public String keep(String normalised) {
    if (normalised.length() <= Math.max(ALWAYS_KEPT, left)) {
      left -= normalised.length();
      return normalised;
    }
    return NormalisedText.incomplete(
            normalised,
            "the statements that take more time fill the memory, which amaze.max_memory or -Xmx sets")
        .text();
  }
}
