package dev.selvedge.market.ingest;

import static java.lang.Double.NaN;
import static java.lang.Double.isNaN;

import dev.selvedge.formats.text.Texts;
import java.text.Normalizer;
import java.util.regex.Pattern;

/** Reads numbers. An {@link IllegalArgumentException} says what is wrong with a cell. */
final class NumberParser {
  private static final Pattern NUMBER =
      Pattern.compile(
          "[-+]?(?=\\.?\\d)(\\d*|[1-9]\\d{0,2}([,"
              + " '\u2019]\\d{3}){1,6})(\\.\\d*)?([eE][-+]?\\d{1,3})?");
  private static final Pattern EMPTY = Pattern.compile("(?i)|-|nan|null|n/?a");

  private NumberParser() {}

  /** NaN for an empty cell. */
  static double number(String cell, boolean decimalComma) {
    double value = orNaN(cell, decimalComma);
    if (isNaN(value) && !EMPTY.matcher(cell).matches()) {
      throw bad(cell, "is not a number with a decimal " + (decimalComma ? "comma" : "point"));
    }
    return value;
  }

  static double orNaN(String cell, boolean decimalComma) {
    String pointed = decimalComma ? cell.replace('.', ' ').replace(',', '.') : cell;
    double quick = plain(pointed);
    if (!isNaN(quick)) {
      return quick;
    }
    String text =
        Normalizer.normalize(pointed, Normalizer.Form.NFKC)
            .replace('\u2212', '-')
            .replaceFirst("^\\p{Sc} ?| ?\\p{Sc}$", "");
    if (text.endsWith("-")) {
      text = "-" + text.substring(0, text.length() - 1);
    } else if (text.startsWith("(") && text.endsWith(")")) {
      text = "-" + text.substring(1, text.length() - 1);
    }
    double value =
        NUMBER.matcher(text).matches()
            ? Double.parseDouble(text.replaceAll("[, '\u2019]", ""))
            : NaN;
    return Double.isFinite(value) ? value : NaN;
  }

  /**
   * The usual cell, or NaN for any other. Up to 15 digits and their power of ten are exact doubles,
   * so one division rounds as {@link Double#parseDouble} does.
   */
  static double plain(String cell) {
    long digits = 0;
    long scale = 0;
    int count = 0;
    for (int i = 0; i < cell.length(); i++) {
      char c = cell.charAt(i);
      if (c >= '0' && c <= '9' && ++count <= 15) {
        digits = digits * 10 + (c - '0');
        scale *= 10;
      } else if (c == '.' && scale == 0) {
        scale = 1;
      } else {
        return NaN;
      }
    }
    return count == 0 ? NaN : (double) digits / Math.max(1, scale);
  }

  static IllegalArgumentException bad(String cell, String why) {
    return new IllegalArgumentException("'" + Texts.shorten(cell, 40) + "' " + why);
  }
}
