package dev.selvedge.audit;

/** What the gravest finding means for a folder. A pass says only that no rule objected. */
public enum Verdict {
  PASS,
  WARN,
  WITHHELD
}
