package dev.selvedge.skills.rank;

import dev.selvedge.formats.text.Texts;
import dev.selvedge.search.text.TermTokenizer;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Tells a message that asks for something from one that only tells something, in English. */
final class RequestDetector {
  /** Of a longer message only the start is read. */
  private static final int MAX_READ = 4_000;

  private static final Pattern CLAUSE_END = Pattern.compile("[.!?:;,\\n]");

  private static final Pattern REQUEST =
      Pattern.compile(
          "\\b(?:help (?:me|us|with)|(?:i|we) (?:need|want|have to|must|d like|would like|would"
              + " love)|(?:can|could|would) you|how (?:do|can|should|to|would)|should"
              + " (?:i|we)|trying to|needs? to|your (?:task|job|goal)|what should|walk me)\\b");

  /** Words that may stand before the verb of an order. */
  private static final Set<String> OPENERS = Set.of("please", "now", "then", "and", "also", "so");

  private static final Set<String> VERBS =
      Set.of(
          """
          add analyse analyze assess audit automate benchmark build calculate check choose clean
          compare compute configure connect convert create debug define deploy describe design
          diagnose document draft draw edit estimate evaluate explain export extract find fix format
          generate give identify implement import improve install integrate investigate make map
          measure migrate optimise optimize organise organize outline parse plan predict prepare
          produce profile propose rank recommend refactor research review rewrite run scan set show
          simulate split suggest summarise summarize teach train translate troubleshoot turn update
          upgrade validate verify write announce apply bump cache commit compile compress containerize
          crawl cut dockerize email enable encrypt expose fill forecast harden instrument lint load
          localize merge model monitor move open package patch plot polish port post prioritize
          provision publish pull push put reconcile record reduce release remove rename render
          replace resize scaffold schedule scrape secure send ship shrink simplify slim speed store
          switch sync test tidy track transcribe triage trim tune upload visualise visualize wire\
          """
              .split("\\s+", -1));

  private RequestDetector() {}

  static boolean isOrder(String clause) {
    return isOrder(TermTokenizer.of(clause));
  }

  private static boolean isOrder(List<String> words) {
    return words.stream().dropWhile(OPENERS::contains).limit(1).anyMatch(VERBS::contains);
  }

  static boolean asks(String message) {
    for (String clause : CLAUSE_END.split(Texts.head(message, MAX_READ), -1)) {
      List<String> words = TermTokenizer.of(clause);
      if (isOrder(words) || REQUEST.matcher(String.join(" ", words)).find()) {
        return true;
      }
    }
    return false;
  }
}
