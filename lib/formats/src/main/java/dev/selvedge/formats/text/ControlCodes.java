package dev.selvedge.formats.text;

import java.util.regex.Pattern;

/** Removes what would let someone else's text steer a terminal. */
public final class ControlCodes {
  private static final Pattern CODES =
      Pattern.compile(
          "(?:\\x1B\\[|\\x9B)[0-?]{0,64}[ -/]{0,8}[@-~]"
              + "|\\x1B[\\]PX^_][^\\x07\\x1B\\n]{0,4096}(?:\\x07|\\x1B\\\\)"
              + "|[\\x00-\\x08\\x0B-\\x1F\\x7F-\\x9F\\x{202A}-\\x{202E}\\x{2066}-\\x{2069}]");
  private static final Pattern SPACES = Pattern.compile("[\\s\\x{2028}\\x{2029}]+");

  private ControlCodes() {}

  /** Drops escape sequences, direction overrides and all control codes but tab and line feed. */
  public static String strip(String text) {
    return mayHoldCodes(text) ? CODES.matcher(text).replaceAll("") : text;
  }

  /** As {@link #strip}, with each run of white space made one space. */
  public static String oneLine(String text) {
    return SPACES.matcher(strip(Texts.withUnixLineEnds(text))).replaceAll(" ").strip();
  }

  private static boolean mayHoldCodes(String text) {
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if ((Character.isISOControl(c) && c != '\n' && c != '\t') || (c >= 0x202A && c <= 0x2069)) {
        return true;
      }
    }
    return false;
  }
}
