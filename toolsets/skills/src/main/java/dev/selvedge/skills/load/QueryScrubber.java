package dev.selvedge.skills.load;

import dev.selvedge.formats.text.ControlCodes;
import dev.selvedge.formats.text.CredentialRedactor;
import dev.selvedge.formats.text.Texts;
import java.util.List;
import java.util.regex.Pattern;

/** Removes from a query what could identify someone or unlock something. */
public final class QueryScrubber {
  public static final int MAX_STORED = 300;

  /** Scrubbing shortens text, so more than is kept has to be read, but never a whole long task. */
  private static final int MAX_READ = 8_000;

  private record Rule(Pattern pattern, String placeholder) {
    Rule(String pattern, String placeholder) {
      this(Pattern.compile(pattern), placeholder);
    }
  }

  private static final List<Rule> RULES =
      List.of(
          new Rule("(?i)\\b(?:[a-z][a-z0-9+.-]{1,15}://|www\\.)\\S++", "[url]"),
          new Rule(
              "(?<![^\\s<(\\[,;:\"'])[^\\s<(\\[,;:\"'@]{1,256}+@[\\p{L}\\p{N}-]++(?:\\.[\\p{L}\\p{N}-]++){1,16}+\\S*+",
              "[email]"),
          new Rule("(?<![\\w.-])(?:[\\w-]++\\.){1,16}[a-z]{2,}(?::\\d++)?/\\S++", "[url]"),
          new Rule(
              "(?i)\\b(password|passwd|passphrase|passcode|secret|token|api[ _-]?key|pwd|pin)( is |"
                  + " was |: ?| ?= ?)(?!\\[)(?:\"[^\"]{1,200}+\"|'[^']{1,200}+'|\\S++)",
              "$1$2[redacted]"),
          new Rule(
              "(?i)\\b(password|passwd|passphrase|passcode) ((?:to|as)"
                  + " )?(?:\"[^\"]{1,200}+\"|'[^']{1,200}+'|(?=\\S{0,64}[\\d!@#$%^&*])\\S{4,}+)",
              "$1 $2[redacted]"),
          new Rule(
              "(?<![\\w/\\\\])(?:[A-Za-z]:[\\\\/]|\\\\\\\\|(?:~\\w*+|\\.{1,2}|\\$\\w++|%\\w++%)?[/\\\\](?=[\\p{L}\\p{N}._]))\\S*+",
              "[path]"),
          new Rule(
              "(?<![\\w./\\\\-])(?:[\\w.-]++[/\\\\](?=[\\w.-]++[/\\\\]|[\\w-]++\\.\\w))\\S++",
              "[path]"),
          new Rule(
              "(?<![\\w+=-])(?=[\\w+=-]{0,64}\\d)(?=[\\w+=-]{0,64}[A-Za-z0-9]{12})[\\w+=-]{20,}+",
              "[redacted]"),
          new Rule(
              "\\+?\\(?\\d(?:[ .()/-]{0,2}\\d){6,64}+\\d*+|\\b\\d{1,3}(?:\\.\\d{1,3}){3}\\b|\\d{6}",
              "[number]"));

  private QueryScrubber() {}

  /** The form in which a query may be stored or sent elsewhere. */
  public static String scrub(String query) {
    return Texts.head(scrub(query, MAX_READ), MAX_STORED);
  }

  /**
   * As {@link #scrub(String)}, for up to {@code maxRead} characters of text and with no cut after.
   */
  public static String scrub(String text, int maxRead) {
    String read = Texts.head(text, maxRead);
    if (read.length() < text.length()) {
      // Half a credential matches no rule, so the word that was cut goes too.
      read = read.substring(0, read.lastIndexOf(' ') + 1);
    }
    String clean = ControlCodes.oneLine(CredentialRedactor.redact(ControlCodes.strip(read)));
    for (Rule rule : RULES) {
      clean = rule.pattern().matcher(clean).replaceAll(rule.placeholder());
    }
    return clean;
  }
}
