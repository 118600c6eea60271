package amaze.apply;

import java.time.Duration;
import java.util.Locale;

/** Why an index of amaze's is gone, or is going. */
public enum DropReason {
  /** It made things worse. A tuning run unblocks it when the evidence changes. */
  REVERTED(36_500),
  RETIRED(0),
  EVICTED(0),
  /** By amaze_revert. The next tuning run must not undo what the DBA has done. */
  UNDONE(30),
  /** Somebody else has dropped it. */
  VANISHED(30),
  /** It is the DBA's now. */
  HANDED_OVER(0),
  /** By an event trigger, out of a migration's way. */
  REMOVED(0),
  /** A migration has given it a hazard, or has changed its function. */
  UNSAFE(0),
  /** The rest of its group was not built. */
  TAKEN_BACK(0),
  /** Its trial found no gain. A tuning run unblocks it when its table or statements change. */
  REJECTED(90),
  TOO_LARGE(7),
  FAILED(7),
  PUT_OFF(0),
  INTERRUPTED(0);

  private final int blockedDays;

  DropReason(int blockedDays) {
    this.blockedDays = blockedDays;
  }

  /** For how long no tuning run builds it again. */
  Duration blockedFor() {
    return Duration.ofDays(blockedDays);
  }

  /** As the history and the messages spell it. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }
}
