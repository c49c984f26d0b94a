package dev.selvedge.api;

import org.jspecify.annotations.Nullable;

/** The tools through which the agent manages a conversation's folder. A toolset provides them. */
public final class WorkspaceTools {
  public static final String OPEN = "open_workspace";
  public static final String CLOSE = "close_workspace";
  public static final String BEGIN_TURN = "begin_turn";
  public static final String UNDO = "undo_edits";

  public record Opened(
      @Doc("The folder that the conversation works in") String root,
      @Doc("The branch of its worktree, if it has one") @Nullable String branch,
      @Doc("read-only, workspace-write or off") String sandbox,
      @Doc("Whether commands run in a sandbox; if not, the person is asked for each")
          boolean confined,
      @Doc("What the model should know of this, for the system prompt") String note) {}

  public record Closed(
      @Doc("The worktree's folder, if it was kept") @Nullable String kept,
      @Doc("What happened, for the person; empty if there is nothing to tell") @Untrusted
          String message) {}

  private WorkspaceTools() {}
}
