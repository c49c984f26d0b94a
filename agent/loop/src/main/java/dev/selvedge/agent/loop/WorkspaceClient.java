package dev.selvedge.agent.loop;

import dev.selvedge.api.Caller;
import dev.selvedge.api.Progress;
import dev.selvedge.api.Tool.NoInput;
import dev.selvedge.api.UserPrompter;
import dev.selvedge.api.WorkspaceTools;
import dev.selvedge.api.WorkspaceTools.Closed;
import dev.selvedge.api.WorkspaceTools.Opened;
import dev.selvedge.formats.json.Binder;
import dev.selvedge.formats.json.Json;
import dev.selvedge.runtime.dispatch.Dispatcher;
import dev.selvedge.runtime.dispatch.Result;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** A conversation's folder, sandbox and worktree, which the toolset {@code workspace} keeps. */
final class WorkspaceClient {
  private final Dispatcher dispatcher;
  private final Caller owner;

  WorkspaceClient(Dispatcher dispatcher, Caller owner) {
    this.dispatcher = dispatcher;
    this.owner = owner;
  }

  Opened open(ConversationOptions opening) {
    String root = opening.folder().toString();
    JsonNode wanted =
        Json.object()
            .put("root", root)
            .put("worktree", opening.limits().worktree())
            .put("sandbox", opening.limits().sandbox());
    return call(WorkspaceTools.OPEN, wanted, Opened.class)
        .orElse(new Opened(root, null, "off", false, ""));
  }

  void setMode(WorkspaceTools.Mode mode) {
    call(WorkspaceTools.SET_MODE, Json.tree(new WorkspaceTools.ModeChange(mode)), NoInput.class);
  }

  Result run(String command, Progress progress) {
    return dispatcher.call(
        owner,
        WorkspaceTools.TERMINAL,
        Json.object().put("command", command).put("unsandboxed", true).put("timeout", 3_600),
        progress,
        new ApprovalPrompts(UserPrompter.ABSENT, true, _ -> {}));
  }

  void beginTurn() {
    call(WorkspaceTools.BEGIN_TURN, Json.object(), NoInput.class);
  }

  /** Says what was left behind, if anything. */
  Optional<String> close() {
    return call(WorkspaceTools.CLOSE, Json.object(), Closed.class)
        .filter(closed -> closed.kept() != null)
        .map(Closed::message);
  }

  private <T> Optional<T> call(String tool, JsonNode input, Class<T> output) {
    return dispatcher
        .registry()
        .find(tool)
        .map(
            _ ->
                Binder.TOLERANT.bind(
                    dispatcher.call(owner, tool, input).orThrow().structured(), output, ""));
  }
}
