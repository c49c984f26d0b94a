package dev.selvedge.agent.model;

/** A model's whole reply to one request. */
public record Answer(Message.Assistant message, Finish finish, Usage usage) {
  /** Why the model stopped. */
  public enum Finish {
    STOP,
    TOOL_CALLS,
    LENGTH,
    CONTENT_FILTER
  }
}
