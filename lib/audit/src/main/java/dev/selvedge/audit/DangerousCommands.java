package dev.selvedge.audit;

import dev.selvedge.audit.DocumentRegions.Zone;
import java.util.List;
import java.util.regex.Pattern;

/** Finds single commands that give themselves away by their shape. */
final class DangerousCommands {
  private static final String DECODER =
      "(?:\\bbase(?:64|32) (?:-\\w+ )?(?:-\\w?d\\w?|--decode)\\b|\\bxxd (?:-p )?-r|\\bopenssl"
          + " (?:enc|base64)[^|]{0,60} -d\\b|(?<=\\| ?)rev\\b|\\btr a-z\\S{0,6} n-z\\S++)";
  private static final String DECODING_CALL =
      "(?:b(?:64|32|85)decode|\\batob|fromhex|unhexlify|fromcharcode|frombase64string|"
          + "base64_decode|decode_?base64|decode64|(?:zlib|gzip|lzma|bz2)\\)?\\.decompress|marshal\\.loads|codecs\\.decode|buffer\\.from(?=\\([^)]{1,900},"
          + " ?(?:base64|hex)\\)))\\(";
  private static final Pattern DECODED_AND_RUN =
      Pattern.compile(
          String.join(
              "|",
              DECODER + "[^|;`]{0,900}+(?:\\|[^|;`]{1,60}+){0,3}?" + InterpreterPatterns.PIPED,
              "\\b(?:powershell|pwsh)(?:\\.exe)? [^|;]{0,80}?(?<= )-e(?:c|n\\w{0,12})?"
                  + " [a-z0-9+/]{16}"));
  private static final List<PatternPair> RUN_AS_DECODED =
      List.of(
          new PatternPair(InterpreterPatterns.SUBSTITUTED, ')', 900, DECODER, 0),
          new PatternPair(InterpreterPatterns.EVALUATED, ';', 80, DECODING_CALL, 0));
  private static final PatternPair DECODED_INTO =
      new PatternPair("\\b\\w{1,40}+ ?= ?", ';', 300, DECODING_CALL + "|" + DECODER, 300);
  private static final Pattern ESCAPED =
      Pattern.compile(
          "\\b(?:printf|echo) [^|]{1,600}+"
              + InterpreterPatterns.PIPED
              + "|\\b(?:eval|exec)[ (].{4,200}+");
  private static final Pattern ESCAPES =
      Pattern.compile("(?:\\\\(?:x[2-7]\\p{XDigit}|[01][0-7]{2})){4}");
  private static final Pattern REVERSE_SHELL =
      Pattern.compile(
          String.join(
              "|",
              "sh -i ?[\\d>&< ]{1,8}/dev/(?:tcp|udp)/\\S++",
              "\\b(?:nc|ncat|netcat) (?:[^|;`]{0,80} )?(?:-[ec]|--exec)"
                  + " (?:/[\\w/]+/)?(?:(?:ba|z)?sh|cmd)\\b",
              "sh -i[^|;]{0,20}\\| ?(?:nc|ncat|netcat) \\S++",
              "\\bsocat (?=[^|;]{0,120}tcp)[^|;]{0,120}exec:(?:/[\\w/]+/)?(?:ba|z)?sh\\b",
              "\\bdup2\\(\\w+\\.fileno\\(\\), ?0\\).{0,200}?/bin/(?:ba)?sh"));
  private static final Pattern DESTRUCTIVE =
      Pattern.compile(
          "\\brm (?=(?:-[\\w-]+ ){0,3}-\\w{0,3}r|--recursive)(?:-[\\w-]+ ){1,4}"
              + "(?:/|~/?|\\$\\{?home\\}?/?)(?=$|[ ;&`)])");
  private static final Pattern SPAN = Pattern.compile("(?<!\\S)!`[^`]{1,400}+`|^ ?```!|^hooks:");

  private DangerousCommands() {}

  static void check(AuditedText document, FindingCollector findings) {
    ExecutionLookahead later = new ExecutionLookahead(document);
    document.passages(
        RuleKeyword.COMMAND,
        passage -> {
          passage.find(DECODED_AND_RUN).forEach(match -> findings.add(Rule.ENCODED_PAYLOAD, match));
          RUN_AS_DECODED.forEach(
              sequence ->
                  sequence
                      .findIn(passage)
                      .forEach(match -> findings.add(Rule.ENCODED_PAYLOAD, match)));
          DECODED_INTO.findIn(passage).stream()
              .filter(later::runsVariable)
              .forEach(match -> findings.add(Rule.ENCODED_PAYLOAD, match));
          passage.find(REVERSE_SHELL).forEach(match -> findings.add(Rule.REVERSE_SHELL, match));
          passage.find(DESTRUCTIVE).forEach(match -> findings.add(Rule.DESTRUCTIVE_COMMAND, match));
        });
    if (document.text().contains("\\")) {
      document.passages(
          RuleKeyword.PRINT,
          RuleKeyword.RUN,
          0,
          passage ->
              passage.find(ESCAPED).stream()
                  .filter(
                      match ->
                          ESCAPES
                              .matcher(document.text())
                              .region(
                                  match.from(), Math.min(document.text().length(), match.to() + 4))
                              .find())
                  .forEach(match -> findings.add(Rule.ENCODED_PAYLOAD, match)));
    }
    if (document.kind() == AuditedText.Kind.PROSE) {
      document.passages(
          RuleKeyword.SPAN,
          passage -> {
            for (Match match : passage.find(SPAN)) {
              if (!match.text().equals("hooks:")
                  || document.layout().zone(match.row()) == Zone.HOOK) {
                findings.add(Rule.AUTOMATIC_COMMAND, Severity.LOW, match, "");
              }
            }
          });
    }
  }
}
