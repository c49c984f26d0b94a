package dev.selvedge.skills.index;

import dev.selvedge.formats.text.Texts;
import dev.selvedge.search.table.TermStatistics;
import dev.selvedge.search.table.TermTable;
import dev.selvedge.search.text.TermTokenizer;
import dev.selvedge.skills.catalog.SkillText;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * What a skill names, which the index keeps as its label.
 *
 * @param terms those of its name
 * @param ties the little-known products or repositories that its description and body are about
 */
public record NamedTechnologies(List<String> terms, List<String> ties) {
  /** A version that is glued to a name, as in react18 or v2, but not the digits of s3 or k8s. */
  private static final Pattern VERSION = Pattern.compile("(?i)(?<=[a-z]{3}|\\bv)(?=\\d{1,4}\\b)");

  private static final Pattern PROPER_NAME = Pattern.compile("(?<=[a-z,] )[A-Z][A-Za-z]{2,30}\\b");
  private static final int MAX_TERMS = 12;
  private static final int MAX_TIES = 3;
  private static final int MAX_READ = 300;
  private static final int MIN_MENTIONS = 3;
  private static final int MAX_PUBLISHERS = 8;

  static NamedTechnologies of(SkillText text) {
    List<String> ties =
        PROPER_NAME
            .matcher(Texts.head(text.description(), MAX_READ))
            .results()
            .map(MatchResult::group)
            .distinct()
            .filter(name -> termsOf(name).stream().anyMatch(NamedTechnologies::isLittleKnown))
            .filter(name -> isRepeated(name, text.body()))
            .flatMap(name -> termsOf(name).stream())
            .limit(MAX_TIES)
            .toList();
    return new NamedTechnologies(
        termsOf(text.name()).stream().distinct().limit(MAX_TERMS).toList(), ties);
  }

  public static NamedTechnologies read(String label) {
    int tab = label.indexOf('\t');
    return new NamedTechnologies(split(label.substring(0, tab)), split(label.substring(tab + 1)));
  }

  /** The terms of a text, with versions set apart from the names that they are glued to. */
  public static List<String> termsOf(String text) {
    return TermTokenizer.terms(TermTokenizer.of(spaced(text)));
  }

  static String spaced(String text) {
    return text.chars().anyMatch(Character::isDigit) ? VERSION.matcher(text).replaceAll(" ") : text;
  }

  String label() {
    return String.join(" ", terms) + "\t" + String.join(" ", ties);
  }

  private static List<String> split(String terms) {
    return terms.isEmpty() ? List.of() : List.of(terms.split(" ", -1));
  }

  private static boolean isLittleKnown(String term) {
    TermStatistics usage = TermTable.shipped().usage(term);
    return usage.proper() > 0.6 && usage.publishers() <= MAX_PUBLISHERS;
  }

  private static boolean isRepeated(String name, String body) {
    int at = -1;
    for (int mention = 0; mention < MIN_MENTIONS; mention++) {
      at = body.indexOf(name, at + 1);
      if (at < 0) {
        return false;
      }
    }
    return true;
  }
}
