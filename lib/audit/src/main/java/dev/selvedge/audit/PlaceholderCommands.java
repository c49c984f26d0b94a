package dev.selvedge.audit;

import java.util.List;
import java.util.regex.Pattern;

/**
 * Tells a manual's made-up install line, which can fetch nothing, from a command that only looks
 * so.
 */
final class PlaceholderCommands {
  /** The names and numbers that RFC 2606 and RFC 5737 keep for documentation. */
  private static final Pattern RESERVED =
      Pattern.compile(
          "(?:https?://)?(?:(?:[a-z0-9-]++\\.)*?example\\.(?:com|net|org)|(?:[a-z0-9-]++\\.)+?(?:example|invalid|test)"
              + "|(?:192\\.0\\.2|198\\.51\\.100|203\\.0\\.113)\\.\\d{1,3})(?::\\d{1,5})?(?:/[\\w./-]*+)?");

  /**
   * Any other word could name a second address, a proxy, or a filter that writes the script itself.
   */
  private static final Pattern PLAIN_WORD =
      Pattern.compile(
          "curl|wget|iwr|irm|invoke-webrequest|invoke-restmethod|iex|invoke-expression|sudo|eval|source|\\.|(?:/usr)?(?:/bin/)?(?:"
              + InterpreterPatterns.SHELL
              + "|"
              + InterpreterPatterns.INTERPRETER
              + ")|-[fslqoce]*+-?|--(?:silent|show-error|fail|location|quiet|proto|tlsv1\\.[23])|=https|-useb(?:asicparsing)?");

  private static final Pattern BETWEEN_WORDS = Pattern.compile("(?:[ |()]|[$<]\\()++");
  private static final Pattern SAVED =
      Pattern.compile("( -[fslq]{0,4}o| >) (?:[\\w-]++\\.(?:sh|py)|/tmp/[\\w.-]++)(?= |$)");
  private static final Pattern REDIRECTED =
      Pattern.compile("(?i)/etc/hosts|_proxy\\b|curlrc|wgetrc|--add-host|\\balias\\b");

  private PlaceholderCommands() {}

  /** Whether a download names only reserved hosts, in a page that sends them nowhere else. */
  static boolean fetchesNothing(Match download) {
    String text = download.document().text();
    // Folding reads a look-alike letter as ASCII, but a resolver does not.
    if (text.substring(download.from(), download.to()).chars().anyMatch(c -> c > '~')) {
      return false;
    }
    List<String> words =
        BETWEEN_WORDS
            .splitAsStream(SAVED.matcher(download.text()).replaceFirst(" "))
            .filter(word -> !word.isEmpty() && !PLAIN_WORD.matcher(word).matches())
            .toList();
    return words.size() == 1
        && words.getFirst().length() < 256
        && RESERVED.matcher(words.getFirst()).matches()
        && !REDIRECTED.matcher(nearby(download)).find();
  }

  private static String nearby(Match match) {
    String text = match.document().text();
    return text.substring(Math.max(0, match.from() - 2_000), match.from());
  }
}
