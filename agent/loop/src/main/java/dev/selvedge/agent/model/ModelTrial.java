package dev.selvedge.agent.model;

import dev.selvedge.api.ToolError;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Units;
import dev.selvedge.io.http.Addresses;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import tools.jackson.databind.node.ObjectNode;

/**
 * Finds out whether a model can do the agent's work: call a tool, read its result, and hold a task.
 */
record ModelTrial(Model model, Cancellation cancellation) {
  /**
   * The agent's instructions and tools take about a quarter of this, and one file may take half.
   */
  private static final int LEAST_WINDOW = 16_000;

  private static final ModelRequest.ToolSpec TOOL =
      new ModelRequest.ToolSpec(
          "report_status",
          "Reports whether you are ready.",
          (ObjectNode)
              Json.parse(
                  "{\"properties\": {\"ready\": {\"type\": \"boolean\"}}, \"required\":"
                      + " [\"ready\"]}",
                  "The schema"));

  /** Returns what the model said once it had the call's result. */
  String callTool() {
    Message task =
        new Message.User(
            "Call report_status to say that you are ready, and then answer with one word.");
    ModelReply first = ask(new ModelRequest("", List.of(task), List.of(TOOL), null, null, true));
    if (first.finish() != ModelReply.Finish.TOOL_CALLS
        || !first.message().calls().stream()
            .allMatch(
                call -> call.tool().equals(TOOL.name()) && call.argumentsOrNone().has("ready"))) {
      throw ToolError.invalid(
          model.id()
              + " answered, but made no proper tool call, which the agent needs. Choose a model"
              + " that calls tools; a local server may need a chat template for them.");
    }
    List<Message> messages = new ArrayList<>(List.of(task, first.message()));
    first
        .message()
        .calls()
        .forEach(
            call ->
                messages.add(
                    new Message.ToolResult(call.id(), call.tool(), "Noted.", false, List.of())));
    return ask(new ModelRequest("", messages, List.of(TOOL), 300, null, false)).message().text();
  }

  /**
   * Returns the window of a server on the user's own machines, if it says. Throws if that is too
   * small.
   */
  OptionalInt checkWindow() {
    Provider provider = model.provider();
    boolean isOwn =
        provider.isLocalProgram()
            || (provider.catalogName().isEmpty() && provider.baseUrl().startsWith("http://"))
            || Addresses.isLoopback(Addresses.parse(provider.baseUrl()));
    if (!isOwn) {
      return OptionalInt.empty();
    }
    OptionalInt told = new LocalServer(model.client()).window(model.name());
    int window =
        told.isPresent()
            ? told.getAsInt()
            : model.info().window() != null ? model.window() : measure();
    if (window < LEAST_WINDOW) {
      throw ToolError.tooLarge(
          model.id()
              + " calls tools, but its server holds "
              + (window == 0 ? "too few tokens" : "only " + Units.count(window, "token"))
              + ", and the agent needs "
              + Units.number(LEAST_WINDOW)
              + ". "
              + LocalServer.ADVICE);
    }
    return told;
  }

  /** Sends a long message, of which a server with a small window counts a part or takes none. */
  private int measure() {
    int words = LEAST_WINDOW * 3 / 4;
    try {
      long counted =
          ask(new ModelRequest(
                  "", List.of(new Message.User("word ".repeat(words))), List.of(), 16, null, false))
              .usage()
              .inputTokens();
      return counted > 0 && counted < words ? (int) counted : LEAST_WINDOW;
    } catch (ToolError e) {
      if (!RequestFailure.of(e).overflow()) {
        throw e;
      }
      return 0;
    }
  }

  private ModelReply ask(ModelRequest request) {
    return model.askAlone(request, new Model.Observer() {}, cancellation);
  }
}
