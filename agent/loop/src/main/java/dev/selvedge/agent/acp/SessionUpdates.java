package dev.selvedge.agent.acp;

import dev.selvedge.agent.loop.Agent;
import dev.selvedge.agent.loop.ToolCallSummary;
import dev.selvedge.agent.loop.TurnEvent;
import dev.selvedge.agent.model.Message;
import dev.selvedge.api.WorkspaceTools;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.json.JsonShape;
import dev.selvedge.formats.text.Texts;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Says events and stored messages as {@code session/update}s. */
final class SessionUpdates {
  private static final int MAX_SHOWN = 20_000;

  private SessionUpdates() {}

  static List<ObjectNode> of(TurnEvent event, Agent agent) {
    return switch (event) {
      case TurnEvent.Text text -> List.of(chunk("agent_message_chunk", text.text()));
      case TurnEvent.Thinking thinking -> List.of(chunk("agent_thought_chunk", thinking.text()));
      case TurnEvent.Retry retry -> List.of(aside(retry.message()));
      case TurnEvent.Notice notice -> List.of(aside(notice.message()));
      case TurnEvent.ToolStart start ->
          List.of(started(agent, start.id(), start.tool(), start.arguments()));
      case TurnEvent.ToolProgress _ -> List.of();
      case TurnEvent.ToolOutput output ->
          List.of(
              update("tool_call_update")
                  .put("toolCallId", output.id())
                  .set("content", content("````\n" + output.tail() + "\n````")));
      case TurnEvent.Spent spent when spent.window() == 0 -> List.of();
      case TurnEvent.ToolEnd end when end.output().path("todos").isArray() ->
          List.of(ended(end.id(), false, end.text()), plan(end.output().path("todos")));
      case TurnEvent.ToolEnd end ->
          List.of(
              ended(
                  end.id(),
                  end.failed(),
                  end.output().path("diff").isString()
                      ? "````diff\n"
                          + Texts.shorten(end.output().path("diff").asString(), MAX_SHOWN / 2)
                          + "\n````"
                      : end.text()));
      case TurnEvent.Spent spent ->
          List.of(
              update("usage_update")
                  .put("used", spent.contextTokens())
                  .put("size", spent.window()));
    };
  }

  static List<ObjectNode> of(Message message, Agent agent) {
    return switch (message) {
      case Message.User user -> List.of(chunk("user_message_chunk", user.text()));
      case Message.Assistant said ->
          Stream.concat(
                  said.text().isEmpty()
                      ? Stream.empty()
                      : Stream.of(chunk("agent_message_chunk", said.text())),
                  said.calls().stream()
                      .map(call -> started(agent, call.id(), call.tool(), call.argumentsOrNone())))
              .toList();
      case Message.ToolResult result ->
          List.of(ended(result.callId(), result.failed(), result.text()));
    };
  }

  static ObjectNode aside(String text) {
    return chunk("agent_message_chunk", "\n\n> " + text.replace("\n", "\n> ") + "\n\n");
  }

  static ObjectNode commands(Map<String, String> commands) {
    ObjectNode update = update("available_commands_update");
    ArrayNode list = update.putArray("availableCommands");
    commands.forEach((name, help) -> list.addObject().put("name", name).put("description", help));
    return update;
  }

  static ObjectNode modes(WorkspaceTools.Mode current) {
    ObjectNode modes = Json.object().put("currentModeId", JsonShape.nameOf(current));
    ArrayNode list = modes.putArray("availableModes");
    list.addObject()
        .put("id", "edit")
        .put("name", "Edit")
        .put("description", "Edits files without asking");
    list.addObject()
        .put("id", "review")
        .put("name", "Review")
        .put("description", "Asks before each edit");
    list.addObject().put("id", "plan").put("name", "Plan").put("description", "Changes nothing");
    return modes;
  }

  static ArrayNode content(String text) {
    return Json.array()
        .add(
            Json.object()
                .put("type", "content")
                .set("content", block(Texts.shorten(text, MAX_SHOWN))));
  }

  private static ObjectNode started(Agent agent, String id, String tool, ObjectNode arguments) {
    return update("tool_call")
        .put("toolCallId", id)
        .put("title", ToolCallSummary.title(tool, arguments))
        .put("kind", JsonShape.nameOf(agent.kindOf(tool)))
        .put("status", "in_progress")
        .set("rawInput", arguments);
  }

  private static ObjectNode ended(String id, boolean failed, String text) {
    return update("tool_call_update")
        .put("toolCallId", id)
        .put("status", failed ? "failed" : "completed")
        .set("content", content(text));
  }

  private static ObjectNode plan(JsonNode todos) {
    ObjectNode update = update("plan");
    ArrayNode entries = update.putArray("entries");
    todos.forEach(
        item ->
            entries
                .addObject()
                .put("content", item.path("content").asString(""))
                .put("priority", "medium")
                .put("status", item.path("status").asString("pending")));
    return update;
  }

  private static ObjectNode chunk(String kind, String text) {
    return update(kind).set("content", block(text));
  }

  private static ObjectNode block(String text) {
    return Json.object().put("type", "text").put("text", text);
  }

  private static ObjectNode update(String kind) {
    return Json.object().put("sessionUpdate", kind);
  }
}
