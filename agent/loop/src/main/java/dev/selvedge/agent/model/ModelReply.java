package dev.selvedge.agent.model;

/** A model's whole reply to one request. */
public record ModelReply(Message.Assistant message, Finish finish, TokenUsageTotals usage) {
  /** Why the model stopped. */
  public enum Finish {
    STOP,
    TOOL_CALLS,
    LENGTH,
    CONTENT_FILTER
  }
}
