package dev.selvedge.audit;

import dev.selvedge.formats.text.Texts;
import java.util.regex.Pattern;

/** Quotes the text behind a finding so that it is short, visible and free of secrets. */
final class Evidence {
  private static final int MAX_LENGTH = 200;
  private static final int MAX_READ = 2000;
  private static final int CONTEXT = 30;
  private static final Pattern SPACES = Pattern.compile("[ \\t\\n]++");

  private Evidence() {}

  static String of(String text, int from, int to) {
    int start = from;
    while (start > 0 && from - start < CONTEXT && text.charAt(start - 1) != '\n') {
      start--;
    }
    // A secret that was cut in two would no longer be recognised, so whole words only.
    while (start > 0 && start < from && !Character.isWhitespace(text.charAt(start - 1))) {
      start++;
    }
    int end = to;
    while (end < text.length()
        && end - start < MAX_READ
        && text.charAt(end) != '\n'
        && (end - to < CONTEXT || text.charAt(end) != ' ')) {
      end++;
    }
    return of(text.substring(start, Math.min(end, start + MAX_READ)));
  }

  static String of(String text) {
    String masked = EmbeddedSecrets.mask(Texts.head(text, MAX_READ));
    StringBuilder shown = new StringBuilder();
    SPACES
        .matcher(masked)
        .replaceAll(" ")
        .codePoints()
        .limit(MAX_LENGTH + 2)
        .forEach(
            point -> {
              if (isUnprintable(point)) {
                shown.append("\\u{%04X}".formatted(point));
              } else {
                shown.appendCodePoint(point);
              }
            });
    return Texts.shorten(shown.toString().strip(), MAX_LENGTH);
  }

  private static boolean isUnprintable(int point) {
    return TextNormalizer.isInvisible(point)
        || Character.isISOControl(point)
        || Character.getType(point) == Character.SURROGATE
        || point == 0x2028
        || point == 0x2029;
  }
}
