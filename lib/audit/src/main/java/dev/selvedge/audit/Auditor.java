package dev.selvedge.audit;

import java.util.List;

/**
 * Audits a folder of files. Thread-safe.
 *
 * <p>Each file becomes one or more {@link AuditedText}s. One pass over a document folds away
 * spelling tricks and marks the lines that hold a {@link RuleKeyword}. Patterns run only on those
 * lines, within a {@link Statement} of bounded length, so the cost is linear in the input. What a
 * match weighs depends on its {@link MatchContext}: whether the text runs it, orders it, or talks
 * about it.
 */
public final class Auditor {
  /** Rises whenever the same bytes could get another report. */
  public static final int RULES_VERSION = 5;

  private Auditor() {}

  public static Report audit(List<AuditedFile> files) {
    FindingCollector findings = new FindingCollector();
    RuleRunner inspection = new RuleRunner(new TopicWords(files), findings, 0);
    TextExtractor unpacker = new TextExtractor(inspection::inspect, findings);
    files.forEach(unpacker::unpack);
    return findings.report();
  }
}
