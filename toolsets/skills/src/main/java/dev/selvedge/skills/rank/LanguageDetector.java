package dev.selvedge.skills.rank;

import dev.selvedge.formats.text.Texts;
import dev.selvedge.search.table.TermStatistics;
import dev.selvedge.search.table.TermTable;
import dev.selvedge.search.text.TermTokenizer;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Tells English, which the table and the fitted models can read, from other languages. */
final class LanguageDetector {
  private static final int MAX_READ = 2_000;
  private static final Pattern CODE = Pattern.compile("(?s)```.*?(?:```|$)|`[^`\\n]*`");

  /** The grammar of other languages in Latin letters, without accents, where it is no English. */
  private static final Set<String> OTHER_GRAMMAR =
      Set.copyOf(
          List.of(
              """
              el los las una unos unas del para por con que esta este estos mi mis como y en un de la
              es se su sus al lo muy pero sobre necesito quiero hola gracias um uma da das dos na nao
              meu minha meus com em essa esse preciso le les des du une et pour avec dans sur mon ma
              mes ce cette ces je est qui pas au aux il di della dei delle che questo questa mio mia gli
              per nel der das den dem ein eine einen einem und fur mit von zu zum zur ich ist nicht
              mein meine meinen unsere diese dieser diesen auf bitte wie het een voor mijn deze naar
              och att dla jak nie jest oraz bir ve icin bu ile untuk yang dan dengan saya cho cua mot toi\
              """
                  .split("\\s+", -1)));

  /** English filler that other languages have too. */
  private static final Set<String> SHARED_GRAMMAR =
      Set.of(
          "a", "i", "in", "an", "am", "as", "do", "me", "no", "so", "was", "we", "he", "on", "or",
          "to", "is", "d", "m", "s", "t", "re", "ve", "also", "will", "her", "has", "of", "my",
          "by");

  private LanguageDetector() {}

  static boolean isEnglish(String text) {
    List<String> words =
        TermTokenizer.of(CODE.matcher(Texts.head(text, MAX_READ)).replaceAll(" ")).stream()
            .filter(word -> word.chars().noneMatch(Character::isDigit))
            .toList();
    int english = 0;
    int other = 0;
    int otherScript = 0;
    int unknown = 0;
    for (String word : words) {
      if (word.charAt(0) > 0x24F) {
        otherScript++;
      } else if (TermTokenizer.isFiller(word)) {
        english += SHARED_GRAMMAR.contains(word) ? 0 : 1;
      } else if (OTHER_GRAMMAR.contains(word)) {
        other++;
      } else if (!TermTable.shipped().knows(TermTokenizer.stem(word))) {
        unknown++;
      }
    }
    int unread = other + otherScript + unknown;
    boolean foreign =
        other + otherScript > 2 * english
            ? unread >= 0.34 * words.size() && (unread >= 2 || otherScript > 0)
            : english == 0 && unknown >= 3 && unknown >= 0.6 * words.size();
    return !foreign;
  }

  /** The names of products and formats in a text of any language, such as Docker or SQL. */
  static List<String> namesIn(String text) {
    return TermTokenizer.of(Texts.head(text, MAX_READ)).stream()
        .filter(word -> word.length() > 2 && !OTHER_GRAMMAR.contains(word))
        .filter(word -> isWellKnownName(TermTable.shipped().usage(TermTokenizer.stem(word))))
        .distinct()
        .toList();
  }

  private static boolean isWellKnownName(TermStatistics usage) {
    return usage.proper() > 0.5 && usage.publishers() >= 10;
  }
}
