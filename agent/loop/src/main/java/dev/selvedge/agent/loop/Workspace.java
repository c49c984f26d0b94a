package dev.selvedge.agent.loop;

import dev.selvedge.api.Caller;
import dev.selvedge.api.Tool.NoInput;
import dev.selvedge.formats.json.Binder;
import dev.selvedge.formats.json.Json;
import dev.selvedge.runtime.dispatch.Dispatcher;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A conversation's folder, sandbox and worktree, which the toolset {@code workspace} keeps. */
final class Workspace {
  private record Wanted(String root, @Nullable Boolean worktree, @Nullable String sandbox) {}

  /** Where the conversation works, and what the model is told of it. */
  record Opened(String root, @Nullable String branch, String note) {}

  private record Closed(@Nullable String kept, String message) {}

  private final Dispatcher dispatcher;
  private final Caller owner;

  Workspace(Dispatcher dispatcher, Caller owner) {
    this.dispatcher = dispatcher;
    this.owner = owner;
  }

  Opened open(Opening opening) {
    Wanted wanted =
        new Wanted(
            opening.folder().toString(), opening.leave().worktree(), opening.leave().sandbox());
    return call("open_workspace", wanted, Opened.class).orElse(new Opened(wanted.root(), null, ""));
  }

  void beginTurn() {
    call("begin_turn", new NoInput(), NoInput.class);
  }

  /** Says what was left behind, if anything. */
  Optional<String> close() {
    return call("close_workspace", new NoInput(), Closed.class)
        .filter(closed -> closed.kept() != null)
        .map(Closed::message);
  }

  private <T> Optional<T> call(String tool, Record input, Class<T> output) {
    return dispatcher
        .registry()
        .find(tool)
        .map(
            _ ->
                Binder.TOLERANT.bind(
                    dispatcher.call(owner, tool, Json.tree(input)).orThrow().structured(),
                    output,
                    ""));
  }
}
