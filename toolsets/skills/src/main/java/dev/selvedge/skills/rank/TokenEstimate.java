package dev.selvedge.skills.rank;

import dev.selvedge.search.table.TermTable;
import dev.selvedge.search.text.TermTokenizer;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Estimates what a text costs a model, in any script, erring on the high side. */
final class TokenEstimate {
  /**
   * A tokenizer seldom joins across these: runs of letters, up to three digits, or one other sign.
   */
  private static final Pattern PIECE = Pattern.compile("[A-Z]?[a-z]++|[A-Z]++|\\d{1,3}|\\S");

  private static final String ELLIPSIS = "…";

  private TokenEstimate() {}

  static int in(String text) {
    return PIECE.matcher(text).results().mapToInt(piece -> cost(piece.group())).sum();
  }

  /** The start of a text that costs at most this much, ended by an ellipsis if it was cut. */
  static String shorten(String text, int tokens) {
    Matcher piece = PIECE.matcher(text);
    int end = 0;
    int spent = 0;
    while (piece.find()) {
      spent += cost(piece.group());
      if (spent > tokens) {
        return end == 0 ? "" : text.substring(0, end) + ELLIPSIS;
      }
      end = spent + cost(ELLIPSIS) <= tokens ? piece.end() : end;
    }
    return text;
  }

  private static int cost(String piece) {
    char first = piece.charAt(0);
    if (first > 0x7F) {
      return first < 0x800 ? 1 : piece.length() + (Character.isLetter(first) ? 0 : 1);
    }
    if (!Character.isLetter(first) || piece.length() <= 2) {
      return 1;
    }
    String word = piece.toLowerCase(Locale.ROOT);
    boolean common =
        TermTokenizer.isFiller(word)
            || TermTable.shipped().usage(TermTokenizer.stem(word)).rarity() < 4;
    return common
        ? 1 + word.length() / 11
        : Math.ceilDiv(
            word.length(), Character.isUpperCase(piece.charAt(piece.length() - 1)) ? 2 : 3);
  }
}
