package amaze.report;

/** Text inside HTML or SVG. It is all ASCII, so that it suits any client encoding. */
final class Markup {
  private static final int REPLACEMENT = 0xfffd;

  private Markup() {}

  static String escape(String text) {
    StringBuilder escaped = new StringBuilder();
    for (int point : text.replace("\r", "").codePoints().toArray()) {
      if (point == '\n'
          || point == '\t'
          || (point >= ' ' && point < 0x7f && "<>&\"'".indexOf(point) < 0)) {
        escaped.append((char) point);
      } else {
        escaped.append("&#").append(isAllowed(point) ? point : REPLACEMENT).append(';');
      }
    }
    return escaped.toString();
  }

  /** XML cannot hold the others, even as entities. */
  private static boolean isAllowed(int point) {
    return !Character.isISOControl(point)
        && Character.getType(point) != Character.SURROGATE
        && point != 0xfffe
        && point != 0xffff;
  }
}
