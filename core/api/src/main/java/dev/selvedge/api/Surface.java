package dev.selvedge.api;

/** The way by which a call arrived. */
public enum Surface {
  CLI,
  MCP,
  REST,
  PAGE,
  AGENT,
  /** A list in the agent's terminal interface that follows the person's typing. */
  TERMINAL_LIST;

  /** Whether a model reads the result, which must then fit its budget. */
  public boolean isModel() {
    return this == MCP || this == AGENT;
  }
}
