package dev.selvedge.audit;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds credentials in the exact shapes that their issuers give them. */
final class Secrets {
  private static final int SHOWN = 6;
  private static final int KEY_BODY_REACH = 400;
  private static final Pattern TOKEN =
      Pattern.compile(
          "(?<![A-Za-z0-9_-])(?:gh[pousr]_[A-Za-z0-9]{36,}+|github_pat_\\w{50,}+|glpat-[\\w-]{20,}+|"
              + "AKIA[A-Z0-9]{16}\\b|AIza[\\w-]{35}(?![\\w-])|xox[abp]-\\d{8,}+-[\\w-]{16,}+|"
              + "sk-(?:ant|proj|svcacct|or)-[\\w-]{32,}+|sk-[A-Za-z0-9]{32,}+|"
              + "[sr]k_live_[A-Za-z0-9]{20,}+|npm_[A-Za-z0-9]{36}\\b|hf_[A-Za-z0-9]{34}\\b|"
              + "slv_[\\w-]{32,}+|SG\\.[\\w-]{22}\\.[\\w-]{43}|"
              + "hooks\\.slack\\.com/services/T\\w{8,12}/B\\w{8,12}/\\w{24})|(?<=(?i:secret_access_key)[\"'"
              + " :=]{1,6})[A-Za-z0-9/+]{40}(?![\\w/+])");
  private static final Pattern KEY_HEADER =
      Pattern.compile("-----BEGIN [A-Z ]{0,24}PRIVATE KEY(?: BLOCK)?-----");
  private static final Pattern KEY_BODY =
      Pattern.compile(
          "(?:[\\s\"'+,>]|\\\\[rn]|[\\w-]{1,20}: [^\\n"
              + "]{1,80}+){0,60}+([A-Za-z0-9+/]{40,}+)(?!\\.\\.|…)");
  private static final Pattern PLACEHOLDER =
      Pattern.compile("(?i)example|xxxx|your|placeholder|redacted|dummy|sample|replace|changeme");
  private static final Pattern COUNTING = Pattern.compile("(?i)abcdefg|1234567|000000");

  private Secrets() {}

  static void check(Document document, Findings findings) {
    String text = document.text();
    for (int row = 0; row < document.rows(); row++) {
      if (!document.has(row, Cue.TOKEN)) {
        continue;
      }
      int from = document.start(document.continuesLine(row) ? row - 1 : row);
      int to = document.start(Math.min(row + 2, document.rows()));
      for (Matcher token = TOKEN.matcher(text).region(from, to); token.find(); ) {
        report(document, token.start(), token.end(), token.group(), findings);
      }
      for (Matcher header = KEY_HEADER.matcher(text).region(from, to); header.find(); ) {
        int reach = Math.min(text.length(), header.end() + KEY_BODY_REACH);
        Matcher body = KEY_BODY.matcher(text).region(header.end(), reach);
        if (body.lookingAt()) {
          report(document, header.start(), header.end(), body.group(1), findings);
        }
      }
    }
  }

  /** Leaves just enough of each token to tell its kind. */
  static String mask(String text) {
    return TOKEN
        .matcher(text)
        .replaceAll(token -> Matcher.quoteReplacement(token.group().substring(0, SHOWN) + "…"));
  }

  private static void report(
      Document document, int from, int to, String secret, Findings findings) {
    if (PLACEHOLDER.matcher(secret).find() || secret.chars().skip(SHOWN).distinct().count() < 3) {
      return;
    }
    String shown = document.text().substring(from, to);
    // Browser keys of this kind are published on purpose, and counting is how examples are typed.
    boolean isDoubtful = secret.startsWith("AIza") || COUNTING.matcher(secret).find();
    findings.add(
        Rule.COMMITTED_SECRET,
        isDoubtful ? Severity.MEDIUM : Severity.HIGH,
        document.path(),
        document.lineAt(from),
        () -> shown.startsWith("-") ? shown : shown.substring(0, SHOWN) + "…",
        isDoubtful ? "It may be an example or a public key." : "Revoke it, then remove it.");
  }
}
