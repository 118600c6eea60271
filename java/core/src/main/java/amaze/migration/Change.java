package amaze.migration;

import java.util.List;

/** One part of a migration, and what takes it back. Without steps it is only a comment. */
record Change(String comment, List<Step> up, List<Step> down) {
  Change reversed() {
    return new Change(comment, down, up);
  }
}
