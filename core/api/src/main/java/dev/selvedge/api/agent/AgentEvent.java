package dev.selvedge.api.agent;

import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import tools.jackson.databind.JsonNode;

/** A point in a conversation, of which each {@link AgentHook} is told. */
public sealed interface AgentEvent {
  /** Before the first turn. */
  record SessionStart() implements AgentEvent {}

  /** The person has written, and the model has not been asked yet. */
  record BeforeTurn(String userMessage, Supplier<List<AgentHook.Remark>> history, boolean first)
      implements AgentEvent {}

  /** Before each attempt at asking the model. */
  record BeforeRequest(Request request, int approximateTokens, long characters, int maxTokens)
      implements AgentEvent {}

  record AfterRequest(
      Request request,
      Duration took,
      String finishReason,
      long inputTokens,
      long outputTokens,
      int answerCharacters,
      int toolCalls)
      implements AgentEvent {}

  record BeforeTool(String callId, String tool, JsonNode arguments) implements AgentEvent {}

  record AfterTool(String callId, String tool, JsonNode arguments, String result, Duration took)
      implements AgentEvent {}

  /** A turn has ended with an answer. */
  record AfterTurn(String userMessage, String answer, Supplier<List<AgentHook.Remark>> history)
      implements AgentEvent {}

  /** A turn has ended, in whatever way. */
  record TurnEnd(boolean completed, boolean interrupted) implements AgentEvent {}

  /** The conversation is being left. */
  record SessionFinalize() implements AgentEvent {}

  /** This new conversation takes the place of one that was left. */
  record SessionReset() implements AgentEvent {}

  /**
   * One request to a model.
   *
   * @param wire the provider's dialect
   * @param number counts the requests of a turn from one
   */
  record Request(
      String provider, String baseUrl, String wire, int number, int messages, int tools) {}
}
