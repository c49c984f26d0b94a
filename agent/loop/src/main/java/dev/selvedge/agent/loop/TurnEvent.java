package dev.selvedge.agent.loop;

import dev.selvedge.agent.model.TokenUsageTotals;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What happens during a turn, for whatever shows it. Events come one at a time. */
public sealed interface TurnEvent {
  /** A piece of the model's answer. */
  record Text(String text) implements TurnEvent {}

  /** A piece of its reasoning. */
  record Thinking(String text) implements TurnEvent {}

  /** A request failed and is made again, so the pieces of its answer are void. */
  record Retry(String message) implements TurnEvent {}

  record ToolStart(String id, String tool, ObjectNode arguments) implements TurnEvent {}

  record ToolProgress(String id, String stage, long done, long total) implements TurnEvent {}

  /** The last lines that a running command has printed, in place of those before. */
  record ToolOutput(String id, String tail) implements TurnEvent {}

  /**
   * A call has ended.
   *
   * @param text what the model reads
   * @param output the output record, or the error document
   */
  record ToolEnd(String id, String tool, boolean failed, String text, JsonNode output, long millis)
      implements TurnEvent {}

  /** Something that the person should know. */
  record Notice(String message) implements TurnEvent {}

  /** A request was answered. The usage is the whole conversation's; an unknown window is 0. */
  record Spent(TokenUsageTotals usage, int contextTokens, int window) implements TurnEvent {}
}
