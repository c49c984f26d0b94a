package dev.selvedge.plugins.run;

import java.util.List;

/** The end of what a plugin has logged, which usually says why it died. */
final class LogTail {
  private static final int KEPT = 4_000;
  private static final int LINES_QUOTED = 3;

  private final StringBuilder text = new StringBuilder();
  private boolean cut;

  synchronized void add(String more) {
    text.append(more);
    if (text.length() > 2 * KEPT) {
      text.delete(0, text.length() - KEPT);
      cut = true;
    }
  }

  /**
   * A sentence that starts with a space, or nothing. A line that was cut may hold half a secret.
   */
  synchronized String lastWords() {
    return quote(
        text.toString()
            .lines()
            .skip(cut ? 1 : 0)
            .map(String::strip)
            .filter(line -> !line.isEmpty())
            .toList());
  }

  static String quote(List<String> lines) {
    return lines.isEmpty()
        ? ""
        : " It last said: \""
            + String.join(
                " | ", lines.subList(Math.max(0, lines.size() - LINES_QUOTED), lines.size()))
            + "\".";
  }
}
