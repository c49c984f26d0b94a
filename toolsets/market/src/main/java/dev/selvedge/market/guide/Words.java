package dev.selvedge.market.guide;

import java.math.BigDecimal;
import java.text.Normalizer;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The words of a question, and a position in them. */
final class Words {
  private static final Pattern WORD =
      Pattern.compile(
          "(?i)\\d{4}-\\d\\d-\\d\\d|(?<![\\p{L}\\d])-?(?:\\d+(?:[.,]\\d+)*|\\.\\d+)(?=(?:[mhd]|mins?|hrs?)\\b|[^\\p{L}\\d]|$)|[<>]=?|[\\p{L}\\d_]+(?:[-./'@][\\p{L}\\d_]+)*|\\S");

  private final String text;
  private final List<MatchResult> words;
  int at;

  Words(String question) {
    // The hyphen of "200-day" is a space, and that of "-2%" a sign.
    text =
        Normalizer.normalize(question, Normalizer.Form.NFKC)
            .replace('\u2212', '-')
            .replace('\u2019', '\'')
            .replaceAll("(?<=\\d)-(?=\\p{L})", " ");
    words = WORD.matcher(text).results().toList();
  }

  boolean hasMore() {
    return at < words.size();
  }

  /** In lower case; empty at the end. */
  String peek() {
    return hasMore() ? words.get(at).group().toLowerCase(Locale.ROOT) : "";
  }

  boolean isInCapitals() {
    return hasMore() && words.get(at).group().matches("[A-Z]{2,}");
  }

  String next() {
    String word = peek();
    at++;
    return word;
  }

  /** Moves past the first of some phrases, which {@code |} divides, that stands here. */
  boolean take(String phrases) {
    int start = at;
    for (String phrase : phrases.split("\\|", -1)) {
      if (Stream.of(phrase.split(" ", -1)).allMatch(word -> word.equals(next()))) {
        return true;
      }
      at = start;
    }
    return false;
  }

  @Nullable BigDecimal number() {
    return peek().matches("-?(\\d{1,12}(\\.\\d{1,12})?|\\.\\d{1,12})")
        ? new BigDecimal(next())
        : null;
  }

  /** A whole number from 1 to 9,999, in digits or a word; 0 if none stands here. */
  int count() {
    int spelled =
        List.of(
                    "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten",
                    "eleven", "twelve")
                .indexOf(peek())
            + 1;
    at += spelled > 0 ? 1 : 0;
    return spelled == 0 && peek().matches("[1-9]\\d{0,3}") ? Integer.parseInt(next()) : spelled;
  }

  /** Runs a reader, and goes back if it finds nothing. */
  <T> @Nullable T attempt(Supplier<@Nullable T> reader) {
    int start = at;
    T found = reader.get();
    at = found == null ? start : at;
    return found;
  }

  /** The words from one position up to another, as they were written. */
  String between(int first, int end) {
    return text.substring(
        words.get(first).start(), words.get(Math.min(end, words.size()) - 1).end());
  }
}
