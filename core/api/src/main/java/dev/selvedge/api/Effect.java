package dev.selvedge.api;

/** What calling a tool does to the world. */
public enum Effect {
  /** Changes nothing. */
  READ,
  /** Changes nothing, but costs enough to count against an allowance. */
  METERED,
  /** Adds or changes something. */
  WRITE,
  /** May remove or overwrite something for good. */
  DESTRUCTIVE;

  public boolean changesState() {
    return this == WRITE || this == DESTRUCTIVE;
  }
}
