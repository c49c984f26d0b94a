package dev.selvedge.plugins.hooks;

import dev.selvedge.api.agent.AgentEvent;
import dev.selvedge.api.agent.AgentHook.Scene;
import dev.selvedge.formats.json.Json;
import dev.selvedge.io.http.Addresses;
import java.util.function.Supplier;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A moment as Hermes names it, with the keyword arguments that its callbacks expect. */
record HermesHook(String name, Supplier<ObjectNode> arguments) {
  static HermesHook of(Scene scene, AgentEvent moment) {
    ObjectNode all =
        Json.object()
            .put("session_id", scene.sessionId())
            .put("model", scene.model())
            .put("platform", scene.platform());
    return switch (moment) {
      case AgentEvent.SessionStart _ -> new HermesHook("on_session_start", () -> all);
      case AgentEvent.BeforeTurn turn ->
          new HermesHook(
              "pre_llm_call",
              () ->
                  all.put("user_message", turn.userMessage())
                      .put("is_first_turn", turn.first())
                      .set("conversation_history", Json.tree(turn.history().get())));
      case AgentEvent.BeforeRequest before ->
          new HermesHook(
              "pre_api_request",
              () ->
                  request(all, scene, before.request())
                      .put("tool_count", before.request().tools())
                      .put("approx_input_tokens", before.approximateTokens())
                      .put("request_char_count", before.characters())
                      .put("max_tokens", before.maxTokens()));
      case AgentEvent.AfterRequest after ->
          new HermesHook(
              "post_api_request",
              () ->
                  request(all, scene, after.request())
                      .put("api_duration", after.took().toMillis() / 1000.0)
                      .put("finish_reason", after.finishReason())
                      .put("response_model", scene.model())
                      .put("assistant_content_chars", after.answerCharacters())
                      .put("assistant_tool_call_count", after.toolCalls())
                      .set(
                          "usage",
                          Json.object()
                              .put("input_tokens", after.inputTokens())
                              .put("output_tokens", after.outputTokens())
                              .put("total_tokens", after.inputTokens() + after.outputTokens())));
      case AgentEvent.BeforeTool call ->
          new HermesHook(
              "pre_tool_call",
              () -> tool(all, scene, call.callId(), call.tool(), call.arguments()));
      case AgentEvent.AfterTool call ->
          new HermesHook(
              "post_tool_call",
              () ->
                  tool(all, scene, call.callId(), call.tool(), call.arguments())
                      .put("result", call.result())
                      .put("duration_ms", call.took().toMillis()));
      case AgentEvent.AfterTurn turn ->
          new HermesHook(
              "post_llm_call",
              () ->
                  all.put("user_message", turn.userMessage())
                      .put("assistant_response", turn.answer())
                      .set("conversation_history", Json.tree(turn.history().get())));
      case AgentEvent.TurnEnd end ->
          new HermesHook(
              "on_session_end",
              () -> all.put("completed", end.completed()).put("interrupted", end.interrupted()));
      case AgentEvent.SessionFinalize _ -> new HermesHook("on_session_finalize", () -> all);
      case AgentEvent.SessionReset _ -> new HermesHook("on_session_reset", () -> all);
    };
  }

  private static ObjectNode request(ObjectNode all, Scene scene, AgentEvent.Request request) {
    return all.put("task_id", scene.sessionId())
        .put("provider", request.provider())
        .put("base_url", Addresses.withoutCredentials(request.baseUrl()))
        .put("api_mode", request.wire())
        .put("api_call_count", request.number())
        .put("message_count", request.messages());
  }

  private static ObjectNode tool(
      ObjectNode all, Scene scene, String id, String tool, JsonNode arguments) {
    return all.put("task_id", scene.sessionId())
        .put("tool_call_id", id)
        .put("tool_name", tool)
        .set("args", arguments);
  }
}
