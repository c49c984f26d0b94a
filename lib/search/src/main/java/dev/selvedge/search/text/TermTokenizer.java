package dev.selvedge.search.text;

import java.text.Normalizer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.lucene.analysis.miscellaneous.ASCIIFoldingFilter;
import org.jspecify.annotations.Nullable;
import org.tartarus.snowball.ext.EnglishStemmer;

/** Splits text into words, and words into the terms that an index holds. Nothing is syntax. */
public final class TermTokenizer {
  /** Longer runs are hashes and encoded data, which nobody searches for. */
  private static final int MAX_LENGTH = 40;

  /** Grammar, and the words with which people ask for things. */
  private static final Set<String> FILLER =
      Set.of(
          """
          a about all also am an and any are as at be been being but by can could d did do does don
          for from get got had has have he help her here how i if in into is it its just let like ll
          m may me might must my need no not of on or our out please re s shall she should so some
          such t than that the their them then there these they this those to too up us ve very want
          was we were what when where which who whom why will with would you your his\
          """
              .split("\\s+", -1));

  private static final boolean[] ASCII_LETTERS_AND_DIGITS = new boolean[128];

  static {
    for (int point = 0; point < 128; point++) {
      ASCII_LETTERS_AND_DIGITS[point] = Character.isLetterOrDigit(point);
    }
  }

  private record Stemmed(String word, String stem) {}

  /** Shared without locks: an entry is immutable, and one that is lost is made again. */
  private static final @Nullable Stemmed[] RECENT = new Stemmed[1 << 13];

  /** Makes something of each word of a text. */
  public interface Reader<T> {
    /** Takes a run of ASCII letters and digits, in any letter case. */
    T ascii(String text, int start, int end);

    /** Takes any other word, in its final form. */
    T word(String word);
  }

  private static final Reader<String> AS_STRINGS =
      new Reader<>() {
        @Override
        public String ascii(String text, int start, int end) {
          return text.substring(start, end).toLowerCase(Locale.ROOT);
        }

        @Override
        public String word(String word) {
          return word;
        }
      };

  private TermTokenizer() {}

  /**
   * The runs of letters and digits, in lower case and without accents. Scripts that are written
   * without spaces give overlapping pairs of characters.
   */
  public static List<String> of(String text) {
    return of(text, AS_STRINGS);
  }

  public static <T> List<T> of(String text, Reader<T> reader) {
    List<T> words = new ArrayList<>(text.length() / 6);
    int at = 0;
    while (at < text.length()) {
      int first = text.codePointAt(at);
      if (!isLetterOrDigit(first)) {
        at += Character.charCount(first);
        continue;
      }
      int start = at;
      boolean unspaced = isUnspaced(first);
      boolean ascii = true;
      while (at < text.length()
          && text.charAt(at) < 128
          && !unspaced
          && ASCII_LETTERS_AND_DIGITS[text.charAt(at)]) {
        at++;
      }
      while (at < text.length()) {
        int point = text.codePointAt(at);
        if (!continuesWord(point) || isUnspaced(point) != unspaced) {
          break;
        }
        ascii &= point < 128;
        at += Character.charCount(point);
      }
      if (unspaced) {
        pairs(text.substring(start, at)).forEach(pair -> words.add(reader.word(pair)));
      } else if (at - start <= MAX_LENGTH) {
        String special =
            ascii
                ? withSymbol(text, start, at)
                : fold(text.substring(start, at)).toLowerCase(Locale.ROOT);
        words.add(special == null ? reader.ascii(text, start, at) : reader.word(special));
      }
    }
    return words;
  }

  /** The stems of those words that carry meaning, in order. */
  public static List<String> terms(List<String> words) {
    List<String> terms = new ArrayList<>(words.size());
    for (String word : words) {
      String stem = stem(word);
      if (!stem.isEmpty()) {
        terms.add(stem);
      }
    }
    return terms;
  }

  public static boolean isFiller(String word) {
    return FILLER.contains(word);
  }

  private static boolean isLetterOrDigit(int point) {
    return point < 128 ? ASCII_LETTERS_AND_DIGITS[point] : Character.isLetterOrDigit(point);
  }

  private static boolean continuesWord(int point) {
    if (isLetterOrDigit(point)) {
      return true;
    }
    return point >= 0x300
        && (Character.getType(point) == Character.NON_SPACING_MARK
            || Character.getType(point) == Character.COMBINING_SPACING_MARK);
  }

  private static boolean isUnspaced(int point) {
    return point >= 0xE00
        && switch (Character.UnicodeScript.of(point)) {
          case HAN, HIRAGANA, KATAKANA, HANGUL, THAI, LAO, KHMER, MYANMAR -> true;
          default -> point == 'ー';
        };
  }

  private static List<String> pairs(String run) {
    int[] points = run.codePoints().toArray();
    return points.length == 1
        ? List.of(run)
        : IntStream.range(1, points.length).mapToObj(i -> new String(points, i - 1, 2)).toList();
  }

  /** Keeps C, C++ and C# apart, and .NET from a net. Null for any other word. */
  private static @Nullable String withSymbol(String text, int start, int end) {
    if (end - start == 3 && start > 0 && text.charAt(start - 1) == '.') {
      boolean ofAnAddress = start > 1 && Character.isLetterOrDigit(text.charAt(start - 2));
      return !ofAnAddress && text.regionMatches(true, start, "net", 0, 3) ? "dotnet" : null;
    }
    char letter = end - start == 1 ? Character.toLowerCase(text.charAt(start)) : ' ';
    if (letter == 'c' && text.startsWith("++", end)) {
      return "cpp";
    }
    return (letter == 'c' || letter == 'f') && text.startsWith("#", end) ? letter + "sharp" : null;
  }

  private static String fold(String word) {
    char[] composed = Normalizer.normalize(word, Normalizer.Form.NFKC).toCharArray();
    char[] folded = new char[composed.length * 4];
    return new String(
        folded, 0, ASCIIFoldingFilter.foldToASCII(composed, 0, folded, 0, composed.length));
  }

  /** Empty for a filler word. */
  public static String stem(String word) {
    int slot = word.hashCode() & (RECENT.length - 1);
    Stemmed known = RECENT[slot];
    if (known == null || !known.word().equals(word)) {
      EnglishStemmer stemmer = new EnglishStemmer();
      stemmer.setCurrent(word);
      stemmer.stem();
      known = new Stemmed(word, isFiller(word) ? "" : stemmer.getCurrent());
      RECENT[slot] = known;
    }
    return known.stem();
  }
}
