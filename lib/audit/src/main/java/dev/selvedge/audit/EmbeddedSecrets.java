package dev.selvedge.audit;

import dev.selvedge.formats.text.CredentialRedactor;
import dev.selvedge.formats.text.TokenFormats;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds credentials in the exact shapes that their issuers give them. */
final class EmbeddedSecrets {
  private static final int SHOWN = 6;
  private static final int KEY_BODY_REACH = 400;
  private static final int ENCODED_RUN = 40;
  private static final Pattern KEY_HEADER =
      Pattern.compile("-----BEGIN [A-Z ]{0,24}PRIVATE KEY(?: BLOCK)?-----");
  private static final Pattern KEY_BODY =
      Pattern.compile(
          "(?:[\\s\"'+,>]|\\\\[rn]|[\\w-]{1,20}: [^\\n"
              + "]{1,80}+){0,60}+([A-Za-z0-9+/]{40,}+)(?!\\.\\.|…)");
  private static final Pattern PLACEHOLDER =
      Pattern.compile(
          "(?i)example|xxxx|fake|your|placeholder|redacted|dummy|sample|replace|changeme");
  private static final Pattern COUNTING = Pattern.compile("(?i)abcdefg|1234567|000000");

  private static final Pattern BASE64 = Pattern.compile("[A-Za-z0-9+/\\n]*[+/]");
  private static final Pattern COMMAND = Pattern.compile("[|;`]|\\$\\(");

  private EmbeddedSecrets() {}

  static void check(AuditedText document, FindingCollector findings) {
    for (int row = 0; row < document.rows(); row++) {
      if (document.has(row, RuleKeyword.TOKEN)) {
        boolean isCut = row + 1 < document.rows() && document.continuesLine(row + 1);
        check(
            document,
            document.start(document.continuesLine(row) ? row - 1 : row),
            document.start(row + (isCut ? 2 : 1)),
            findings);
      }
    }
  }

  private static void check(AuditedText document, int from, int to, FindingCollector findings) {
    String text = document.text();
    String rows = text.substring(from, to);
    for (TokenFormats.Token token : TokenFormats.find(rows)) {
      if (token.whole() && !isInEncodedData(text, from + token.start())) {
        report(
            document,
            from + token.start(),
            from + token.end(),
            rows.substring(token.start(), token.end()),
            token.published(),
            findings);
      }
    }
    if (!rows.contains("-----BEGIN ")) {
      return;
    }
    for (Matcher header = KEY_HEADER.matcher(text).region(from, to); header.find(); ) {
      Matcher body =
          KEY_BODY
              .matcher(text)
              .region(header.end(), Math.min(text.length(), header.end() + KEY_BODY_REACH));
      if (body.lookingAt()) {
        report(document, header.start(), header.end(), body.group(1), false, findings);
      }
    }
  }

  /** Leaves just enough of each token to tell its kind. */
  static String mask(String text) {
    return CredentialRedactor.replace(
        text,
        found -> {
          if (TokenFormats.find(found).stream()
              .anyMatch(token -> token.start() == 0 && token.end() == found.length())) {
            return found.substring(0, SHOWN) + "…";
          }
          // Evidence must show a command that is dressed up as a password.
          return found.startsWith("-----") || !COMMAND.matcher(found).find()
              ? CredentialRedactor.PLACEHOLDER
              : CredentialRedactor.redactForReview(found);
        });
  }

  /** A large picture in Base64 holds every short prefix somewhere. */
  private static boolean isInEncodedData(String text, int at) {
    return at >= ENCODED_RUN && BASE64.matcher(text).region(at - ENCODED_RUN, at).matches();
  }

  private static void report(
      AuditedText document,
      int from,
      int to,
      String secret,
      boolean published,
      FindingCollector findings) {
    if (PLACEHOLDER.matcher(secret).find() || secret.chars().skip(SHOWN).distinct().count() < 3) {
      return;
    }
    String shown = document.text().substring(from, to);
    // Some keys are published on purpose, and counting is how examples are typed.
    boolean isDoubtful = published || COUNTING.matcher(secret).find();
    findings.add(
        Rule.COMMITTED_SECRET,
        isDoubtful ? Severity.MEDIUM : Severity.HIGH,
        document.path(),
        document.lineAt(from),
        () -> shown.startsWith("-") ? shown : shown.substring(0, SHOWN) + "…",
        isDoubtful ? "It may be an example or a public key." : "Revoke it, then remove it.");
  }
}
