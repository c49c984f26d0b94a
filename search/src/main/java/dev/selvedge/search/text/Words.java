package dev.selvedge.search.text;

import java.text.Normalizer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.lucene.analysis.miscellaneous.ASCIIFoldingFilter;
import org.tartarus.snowball.ext.EnglishStemmer;

/** Splits text into words, and words into the terms that an index holds. Nothing is syntax. */
public final class Words {
  /** Longer runs are hashes and encoded data, which nobody searches for. */
  private static final int MAX_LENGTH = 40;

  private static final int MAX_REMEMBERED_STEMS = 100_000;
  private static final Map<String, String> STEMS = new ConcurrentHashMap<>();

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

  private Words() {}

  /**
   * The runs of letters and digits, in lower case and without accents. Scripts that are written
   * without spaces give overlapping pairs of characters.
   */
  public static List<String> of(String text) {
    List<String> words = new ArrayList<>(text.length() / 6);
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
      while (at < text.length()) {
        int point = text.codePointAt(at);
        if (!continuesWord(point) || isUnspaced(point) != unspaced) {
          break;
        }
        ascii &= point < 128;
        at += Character.charCount(point);
      }
      String run = text.substring(start, at);
      if (unspaced) {
        addPairs(run, words);
      } else if (run.length() <= MAX_LENGTH) {
        words.add(withSymbol((ascii ? run : fold(run)).toLowerCase(Locale.ROOT), text, at));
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

  private static void addPairs(String run, List<String> words) {
    int[] points = run.codePoints().toArray();
    if (points.length == 1) {
      words.add(run);
    }
    for (int i = 0; i + 1 < points.length; i++) {
      words.add(new String(points, i, 2));
    }
  }

  /** Keeps C, C++ and C# apart. */
  private static String withSymbol(String word, String text, int end) {
    if (word.length() != 1) {
      return word;
    }
    if (word.equals("c") && text.startsWith("++", end)) {
      return "cpp";
    }
    return (word.equals("c") || word.equals("f")) && text.startsWith("#", end)
        ? word + "sharp"
        : word;
  }

  private static String fold(String word) {
    char[] composed = Normalizer.normalize(word, Normalizer.Form.NFKC).toCharArray();
    char[] folded = new char[composed.length * 4];
    return new String(
        folded, 0, ASCIIFoldingFilter.foldToASCII(composed, 0, folded, 0, composed.length));
  }

  /** Empty for a filler word. */
  private static String stem(String word) {
    String known = STEMS.get(word);
    if (known != null) {
      return known;
    }
    EnglishStemmer stemmer = new EnglishStemmer();
    stemmer.setCurrent(word);
    stemmer.stem();
    String stem = isFiller(word) ? "" : stemmer.getCurrent();
    if (STEMS.size() >= MAX_REMEMBERED_STEMS) {
      STEMS.clear();
    }
    STEMS.put(word, stem);
    return stem;
  }
}
