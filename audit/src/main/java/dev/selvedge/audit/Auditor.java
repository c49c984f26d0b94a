package dev.selvedge.audit;

import dev.selvedge.formats.text.Credentials;
import dev.selvedge.formats.text.Texts;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Audits a folder of files. Thread-safe. */
public final class Auditor {
  /** Rises whenever the same bytes could get another report. */
  public static final int RULES_VERSION = 1;

  private static final Pattern PIPED =
      Pattern.compile("\\b(?:curl|wget) [^|]{1,300}\\| *(?:sudo +)?(?:ba|z)?sh\\b");

  private Auditor() {}

  public static Report audit(List<AuditedFile> files) {
    List<Finding> findings = new ArrayList<>();
    for (AuditedFile file : files) {
      int number = 0;
      for (String line : Texts.decode(file.bytes()).lines().toList()) {
        number++;
        if (line.contains("|") && PIPED.matcher(line).find()) {
          findings.add(
              new Finding(
                  "download-to-shell",
                  Severity.HIGH,
                  file.path(),
                  number,
                  Texts.shorten(Credentials.redact(line.strip()), 160),
                  "Runs code fetched from the network, which no audit has seen."));
        }
      }
    }
    return Report.of(findings);
  }
}
