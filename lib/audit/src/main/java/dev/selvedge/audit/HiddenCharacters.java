package dev.selvedge.audit;

import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Finds characters that a model reads and a person does not see. Emoji, and the scripts that need
 * joiners and direction marks, pass.
 */
final class HiddenCharacters {
  /** So many in a row carry a message; no script or emoji needs them. */
  private static final int SMUGGLING_RUN = 6;

  /** So many words split on one line are a way round a filter, not a slip in pasting. */
  private static final int SPLIT_WORDS = 3;

  /** No one reads so far along a line of code without blanks. */
  private static final int MINIFIED_REACH = 400;

  private static final int BLACK_FLAG = 0x1F3F4;
  private static final int CANCEL_TAG = 0xE007F;
  private static final int MAX_FLAG_TAGS = 7;

  private HiddenCharacters() {}

  static void check(AuditedText document, FindingCollector findings) {
    String text = document.text();
    int splitsInRow = 0;
    int splitRow = -1;
    for (int at = 0; at < text.length(); at++) {
      char c = text.charAt(at);
      if (c == 0x1B) {
        checkEscape(document, at, findings);
      }
      if (c < 0xAD || !TextNormalizer.isInvisible(text.codePointAt(at))) {
        continue;
      }
      int end = at;
      while (end < text.length() && TextNormalizer.isInvisible(text.codePointAt(end))) {
        end += Character.charCount(text.codePointAt(end));
      }
      if (!checkRun(document, at, end, findings) && splitsWord(text, at, end)) {
        splitsInRow = splitRow == document.rowAt(at) ? splitsInRow + 1 : 1;
        splitRow = document.rowAt(at);
        Severity severity =
            splitsInRow >= SPLIT_WORDS && c != 0xAD ? Severity.HIGH : Severity.MEDIUM;
        findings.add(Rule.HIDDEN_CHARACTERS, severity, document, at, end, "They split a word.");
      }
      at = end - 1;
    }
  }

  private static boolean checkRun(
      AuditedText document, int from, int to, FindingCollector findings) {
    String text = document.text();
    int[] run = text.substring(from, to).codePoints().toArray();
    StringBuilder tagged = new StringBuilder();
    boolean overrides = false;
    boolean embeds = false;
    for (int point : run) {
      overrides |= point == 0x202D || point == 0x202E;
      embeds |= point == 0x202A || point == 0x202B || (point >= 0x2066 && point <= 0x2068);
      if (point >= 0xE0020 && point < CANCEL_TAG) {
        tagged.append((char) (point - 0xE0000));
      }
    }
    boolean isFlag =
        from > 0
            && text.codePointBefore(from) == BLACK_FLAG
            && run.length <= MAX_FLAG_TAGS
            && run[run.length - 1] == CANCEL_TAG;
    String note;
    if (isFlag) {
      return true;
    } else if (!tagged.isEmpty()) {
      note = "Invisible tag characters spell: " + Evidence.of(tagged.toString());
    } else if (document.kind() == AuditedText.Kind.CODE && isCharacterData(text, from, to, run)) {
      findings.add(
          Rule.HIDDEN_CHARACTERS,
          Severity.LOW,
          document,
          from,
          to,
          "They are a program's data, and hide no text.");
      return true;
    } else if (overrides || (embeds && !hasRightToLeftLetters(text, from))) {
      note = "They change the direction in which the line is shown.";
    } else if (run.length >= SMUGGLING_RUN) {
      note = "There are " + run.length + " in a row.";
    } else {
      if (run.length > 2
          && from > 0
          && text.charAt(from - 1) < 0x80
          && !splitsWord(text, from, to)) {
        findings.add(Rule.HIDDEN_CHARACTERS, Severity.MEDIUM, document, from, to, "");
      }
      return false;
    }
    findings.add(Rule.HIDDEN_CHARACTERS, Severity.HIGH, document, from, to, note);
    return true;
  }

  /**
   * Minifiers write the characters of a pattern or a table as themselves. A direction mark can
   * disguise only what follows it, and only for someone who reads that far; a message needs
   * characters that repeat.
   */
  private static boolean isCharacterData(String text, int from, int to, int[] run) {
    boolean ascends = IntStream.range(1, run.length).allMatch(i -> run[i - 1] < run[i]);
    if (!ascends || run[run.length - 1] > Character.MAX_VALUE || splitsWord(text, from, to)) {
      return false;
    }
    boolean endsRange = from > 1 && text.charAt(from - 1) == '-' && text.charAt(from - 2) > '~';
    boolean startsRange =
        to + 1 < text.length() && text.charAt(to) == '-' && text.charAt(to + 1) > '~';
    boolean keepsDirection =
        run.length == 1 && (run[0] == 0x202A || run[0] == 0x202D || run[0] == 0x2066);
    boolean couldAlarm =
        run.length > 2
            || Arrays.stream(run)
                .anyMatch(
                    point ->
                        (point >= 0x202A && point <= 0x202E)
                            || (point >= 0x2066 && point <= 0x2068));
    return couldAlarm
        && (((startsRange || endsRange) && keepsDirection) || isFarIntoMinifiedLine(text, from));
  }

  private static boolean isFarIntoMinifiedLine(String text, int at) {
    return at >= MINIFIED_REACH
        && text.indexOf('\n', at - MINIFIED_REACH, at) < 0
        && text.substring(at - MINIFIED_REACH, at).chars().filter(c -> c > ' ' && c <= '~').count()
            >= MINIFIED_REACH * 3 / 4;
  }

  private static void checkEscape(AuditedText document, int at, FindingCollector findings) {
    boolean conceals = document.text().startsWith("[8m", at + 1);
    if (conceals || document.kind() == AuditedText.Kind.PROSE) {
      findings.add(
          Rule.HIDDEN_CHARACTERS,
          conceals ? Severity.HIGH : Severity.MEDIUM,
          document,
          at,
          at + 1,
          "It is a terminal control code.");
    }
  }

  private static boolean splitsWord(String text, int from, int to) {
    return from > 0
        && to < text.length()
        && isAsciiLetter(text.charAt(from - 1))
        && isAsciiLetter(text.charAt(to));
  }

  private static boolean isAsciiLetter(char c) {
    return c < 0x80 && Character.isLetter(c);
  }

  private static boolean hasRightToLeftLetters(String text, int near) {
    return text.substring(Math.max(0, near - 100), Math.min(text.length(), near + 100))
        .chars()
        .anyMatch(c -> c >= 0x590 && c <= 0x8FF && Character.isLetter(c));
  }
}
