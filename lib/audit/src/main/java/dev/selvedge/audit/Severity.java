package dev.selvedge.audit;

/** How much a finding weighs, from least to most. */
public enum Severity {
  LOW(Verdict.PASS),
  MEDIUM(Verdict.WARN),
  HIGH(Verdict.WITHHELD);

  private final Verdict verdict;

  Severity(Verdict verdict) {
    this.verdict = verdict;
  }

  /** The verdict of a folder whose gravest finding is this grave. */
  public Verdict verdict() {
    return verdict;
  }
}
