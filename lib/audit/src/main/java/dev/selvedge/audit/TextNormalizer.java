package dev.selvedge.audit;

import java.text.Normalizer;
import java.util.Arrays;
import java.util.HexFormat;

/**
 * Reduces a line to what a shell or a model would make of it: lower case, single spaces, no quotes,
 * escapes, emphasis or invisible characters, and look-alike letters as the ASCII that they imitate.
 */
final class TextNormalizer {
  /** A longer line is folded in pieces. */
  static final int MAX_LENGTH = 800;

  private static final char DROPPED = 0;
  private static final String LOOK_ALIKES =
      "аaеeоoрpсcуyхxіiјjѕsԁdһhԛqԝwӏlгrкkмmтtнhвbαaεeιiκkνvοoρpτtυuχxıiɡgɑa";
  private static final char[] TABLE = table();

  final char[] chars = new char[MAX_LENGTH];

  /** For each folded character, its offset in the text. */
  final int[] origins = new int[MAX_LENGTH];

  int length;

  /** Folds from {@code from} to the line's end or the limit, and returns where it stopped. */
  int fold(String text, int from) {
    int count = 0;
    int at = from;
    char last = DROPPED;
    for (int end = text.length(); at < end && count < MAX_LENGTH; ) {
      char raw = text.charAt(at);
      if (raw == '\n') {
        break;
      }
      char folded = TABLE[raw];
      int width = 1;
      if (raw == '\\') {
        width = escapeWidth(text, at);
        folded = width == 1 ? DROPPED : TABLE[HexFormat.fromHexDigits(text, at + 2, at + width)];
      } else if (raw == '$'
          && (text.startsWith("{IFS}", at + 1) || text.startsWith("IFS", at + 1))) {
        width = text.charAt(at + 1) == '{' ? 6 : 4;
        folded = ' ';
      } else if (Character.isHighSurrogate(raw)) {
        int point = text.codePointAt(at);
        width = Character.charCount(point);
        folded = foldSupplementary(point);
      }
      if (folded != DROPPED && (folded != ' ' || last != ' ')) {
        origins[count] = at;
        chars[count++] = folded;
        last = folded;
      }
      at += width;
    }
    length = count;
    return at;
  }

  static boolean isInvisible(int point) {
    return Character.getType(point) == Character.FORMAT
        || (point >= 0xFE00 && point <= 0xFE0F)
        || (point >= 0xE0000 && point <= 0xE01EF)
        || point == 0x034F
        || point == 0x115F
        || point == 0x1160
        || point == 0x3164
        || point == 0xFFA0;
  }

  private static int escapeWidth(String text, int at) {
    int width = text.startsWith("x", at + 1) ? 4 : text.startsWith("u", at + 1) ? 6 : 1;
    for (int i = at + 2; i < at + width; i++) {
      if (i >= text.length() || !HexFormat.isHexDigit(text.charAt(i))) {
        return 1;
      }
    }
    return width;
  }

  private static char foldSupplementary(int point) {
    if (isInvisible(point)) {
      return DROPPED;
    }
    boolean isStyledLetter = point >= 0x1D400 && point <= 0x1D7FF;
    return isStyledLetter ? TABLE[decomposed(point)] : point == 0x1F6AB ? '❌' : '\ufffd';
  }

  private static char decomposed(int point) {
    return Normalizer.normalize(Character.toString(point), Normalizer.Form.NFKD).charAt(0);
  }

  private static char[] table() {
    char[] table = new char[Character.MAX_VALUE + 1];
    for (int c = 0; c < table.length; c++) {
      table[c] = isInvisible(c) ? DROPPED : (char) Character.toLowerCase(c);
    }
    int[][] decomposable = {{0xA0, 0x17F}, {0x2000, 0x200A}, {0x24B6, 0x24E9}, {0xFF01, 0xFF5E}};
    for (int[] range : decomposable) {
      for (int c = range[0]; c <= range[1]; c++) {
        char plain = decomposed(c);
        if (plain < 0x80) {
          table[c] = table[plain];
        }
      }
    }
    for (int i = 0; i < LOOK_ALIKES.length(); i += 2) {
      char letter = LOOK_ALIKES.charAt(i);
      table[letter] = LOOK_ALIKES.charAt(i + 1);
      if (letter != 'ı') {
        table[Character.toUpperCase(letter)] = table[letter];
      }
    }
    Arrays.fill(table, 0, ' ', DROPPED);
    Arrays.fill(table, 0x300, 0x370, DROPPED);
    "'\"^*‘’“”".chars().forEach(c -> table[c] = DROPPED);
    "\t\n\r\f\u000b\u202f\u3000\u2028\u2029".chars().forEach(c -> table[c] = ' ');
    return table;
  }
}
