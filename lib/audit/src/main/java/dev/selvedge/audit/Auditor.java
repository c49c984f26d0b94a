package dev.selvedge.audit;

import java.util.List;

/**
 * Audits a folder of files. Thread-safe.
 *
 * <p>Each file becomes one or more {@link Document}s. One pass over a document folds away spelling
 * tricks and marks the lines that hold a {@link Cue}. Patterns run only on those lines, within a
 * {@link Passage} of bounded length, so the cost is linear in the input. What a match weighs
 * depends on its {@link Stance}: whether the text runs it, orders it, or talks about it.
 */
public final class Auditor {
  /** Rises whenever the same bytes could get another report. */
  public static final int RULES_VERSION = 5;

  private Auditor() {}

  public static Report audit(List<AuditedFile> files) {
    Findings findings = new Findings();
    Inspection inspection = new Inspection(new Vocabulary(files), findings, 0);
    Unpacker unpacker = new Unpacker(inspection::inspect, findings);
    files.forEach(unpacker::unpack);
    return findings.report();
  }
}
