package dev.selvedge.workspace.session;

import static java.util.stream.Collectors.joining;

import dev.selvedge.api.Call;
import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.Progress;
import dev.selvedge.api.Role;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Tool.Trait;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.api.Untrusted;
import dev.selvedge.api.WorkspaceTools;
import dev.selvedge.api.WorkspaceTools.Closed;
import dev.selvedge.api.WorkspaceTools.Opened;
import dev.selvedge.formats.text.Units;
import dev.selvedge.io.process.Git;
import dev.selvedge.workspace.access.SandboxMode;
import dev.selvedge.workspace.access.Workspace;
import dev.selvedge.workspace.access.Workspaces;
import dev.selvedge.workspace.git.Worktree;
import dev.selvedge.workspace.shell.CommandLauncher;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Opens, reports on and closes a conversation's workspace. */
public record SessionTools(ToolsetContext context, Workspaces workspaces, CommandLauncher runner) {
  record Open(
      @Doc("The folder to work in") String root,
      @Doc(
              "Work in a git worktree of the conversation's own; by default as the setting worktree"
                  + " says")
          @Nullable Boolean worktree,
      @Doc("How commands are confined; by default as the setting terminal.sandbox says")
          @Nullable SandboxMode sandbox) {}

  record Turn(@Doc("Names this turn to undo_edits") int turn) {}

  record Standing(
      @Doc("The folder that the conversation works in") String root,
      @Doc("The branch that is checked out there") @Untrusted @Nullable String branch,
      @Doc("Whether it is the conversation's own worktree") boolean worktree,
      @Doc("That worktree's uncommitted changes, as git status lists them") @Untrusted
          List<String> changes,
      @Doc("That worktree's commits that no remote has") int unpushed,
      @Doc("The worktrees of other conversations in this repository") @Untrusted
          List<String> others,
      @Doc("Whether new conversations get a worktree") boolean byDefault) {}

  public List<Tool<?, ?>> tools() {
    return List.of(
        declare(WorkspaceTools.OPEN, Open.class, Opened.class, Effect.WRITE)
            .description(
                "Gives the calling conversation its folder and sandbox. One whose worktree was kept"
                    + " returns to it.")
            .text(Opened::note)
            .handler(this::open),
        declare(WorkspaceTools.CLOSE, Tool.NoInput.class, Closed.class, Effect.WRITE)
            .description(
                "Ends the conversation's background commands, and removes its worktree unless that"
                    + " has changes, unpushed commits or another session.")
            .text(Closed::message)
            .handler((_, call) -> close(call)),
        declare(
                WorkspaceTools.SET_MODE,
                WorkspaceTools.ModeChange.class,
                WorkspaceTools.ModeChange.class,
                Effect.WRITE)
            .description("Says how freely the conversation's model changes files from now on.")
            .handler(
                (change, call) -> {
                  workspaces.of(call).setEditing(change.mode());
                  return change;
                }),
        declare("worktree_report", Tool.NoInput.class, Standing.class, Effect.READ)
            .description("Says where the conversation works, and what its worktree holds.")
            .text(SessionTools::say)
            .handler((_, call) -> report(workspaces.of(call), call.progress())),
        declare(WorkspaceTools.BEGIN_TURN, Tool.NoInput.class, Turn.class, Effect.WRITE)
            .description(
                "Marks the start of a turn, whose edits undo_edits takes back together. A"
                    + " sub-agent's edits belong to its parent's turn.")
            .traits(Trait.UNRECORDED)
            .handler(
                (_, call) ->
                    new Turn(
                        call.caller().isSubAgent()
                            ? 0
                            : workspaces.of(call).undoLog().beginTurn())));
  }

  private static <I, O> Tool.Builder<I, O> declare(
      String name, Class<I> input, Class<O> output, Effect effect) {
    return Tool.named(name, input, output)
        .effect(effect)
        .role(Role.OPERATOR)
        .traits(Trait.LOCAL_ONLY, Trait.NOT_FOR_MODELS);
  }

  private Opened open(Open input, Call call) {
    Workspace workspace = workspaces.open(call, input.root(), input.worktree(), input.sandbox());
    Optional<String> unconfined = runner.whyUnconfined(workspace);
    List<String> note =
        new ArrayList<>(
            List.of("You work in " + workspace.root() + ", and relative paths start there."));
    workspace
        .worktree()
        .ifPresent(
            worktree ->
                note.add(
                    "It is a git worktree of "
                        + worktree.repository()
                        + " on the branch "
                        + worktree.branch()
                        + "; leave the main checkout alone."));
    List<Path> roots = workspace.boundary().roots();
    if (roots.size() > 1) {
      note.add(
          roots.stream()
              .skip(1)
              .map(Path::toString)
              .collect(joining(", ", "You may also use ", ".")));
    }
    if (workspace.mode() == SandboxMode.READ_ONLY) {
      note.add("The workspace is read-only, so do not try to change files.");
    }
    note.add(
        unconfined
            .map(why -> "The user is asked before each command, because " + why + ".")
            .orElseGet(() -> sandboxNote(workspace)));
    return new Opened(
        workspace.root().toString(),
        workspace.worktree().map(Worktree::branch).orElse(null),
        workspace.mode().label(),
        unconfined.isEmpty(),
        String.join(" ", note));
  }

  private String sandboxNote(Workspace workspace) {
    return "Commands run in a sandbox, and can write only to "
        + (workspace.mode() == SandboxMode.READ_ONLY
            ? "$TMPDIR. "
            : "the workspace, $TMPDIR and package caches. Git can commit and branch there, but not"
                + " change its hooks or settings. ")
        + (runner.hasNetwork(workspace)
            ? "They share one localhost, so start a server with background and then use it. They"
                + " reach other hosts through an HTTP proxy, which asks the user once for each."
            : "It has no network.")
        + " For a command that needs more, such as the user's keys for git push, set unsandboxed,"
        + " and the user is asked.";
  }

  private Closed close(Call call) {
    if (call.caller().isSubAgent()) {
      return new Closed(null, "");
    }
    long running = runner.children().running(workspaces.of(call));
    Workspace workspace = workspaces.release(call);
    String ended = running == 0 ? "" : "Ended " + Units.count(running, "background command") + ". ";
    Worktree worktree = workspace.worktree().filter(Worktree::exists).orElse(null);
    if (worktree == null) {
      return new Closed(null, ended.strip());
    }
    // A conversation that was cancelled is cleared away too.
    Optional<String> whyKept = worktree.removeIfClean(workspace.git(Progress.NONE));
    if (whyKept.isPresent()) {
      return new Closed(
          worktree.path(),
          ended
              + "Kept the worktree "
              + worktree.path()
              + " on the branch "
              + worktree.branch()
              + ", because "
              + whyKept.get()
              + ". Resuming the conversation returns to it.");
    }
    workspaces.forget(call);
    return new Closed(null, ended + "Removed the worktree, which held no work of its own.");
  }

  private Standing report(Workspace workspace, Progress progress) {
    Git git = workspace.git(progress);
    Optional<Worktree> own = workspace.worktree();
    return new Standing(
        workspace.root().toString(),
        git.ask("symbolic-ref", "--short", "HEAD").orElse(null),
        own.isPresent(),
        own.map(worktree -> worktree.changes(git)).orElse(List.of()),
        own.map(worktree -> worktree.unpushed(git)).orElse(0),
        Worktree.allOf(git).stream().filter(path -> !workspace.root().startsWith(path)).toList(),
        context.setting(Workspaces.WORKTREE));
  }

  private static String say(Standing standing) {
    List<String> lines = new ArrayList<>();
    lines.add((standing.worktree() ? "Worktree: " : "No worktree; working in ") + standing.root());
    if (standing.branch() != null) {
      lines.add("Branch: " + standing.branch());
    }
    if (standing.worktree()) {
      lines.add(
          Units.count(standing.changes().size(), "uncommitted change")
              + ", "
              + Units.count(standing.unpushed(), "unpushed commit"));
      standing.changes().stream().limit(40).forEach(change -> lines.add("  " + change));
    }
    standing.others().forEach(other -> lines.add("Another conversation's: " + other));
    lines.add(
        "New conversations "
            + (standing.byDefault() ? "get" : "do not get")
            + " a worktree (the setting worktree).");
    return String.join("\n", lines);
  }
}
