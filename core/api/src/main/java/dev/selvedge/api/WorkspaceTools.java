package dev.selvedge.api;

import org.jspecify.annotations.Nullable;

/** The tools through which the agent manages a conversation's folder. A toolset provides them. */
public final class WorkspaceTools {
  public static final String OPEN = "open_workspace";
  public static final String CLOSE = "close_workspace";
  public static final String BEGIN_TURN = "begin_turn";
  public static final String UNDO = "undo_edits";
  public static final String SET_MODE = "set_workspace_mode";
  public static final String READ = "read_file";
  public static final String TERMINAL = "terminal";

  /** The scope of the questions that {@link Mode#REVIEW} puts. */
  public static final String ALL_EDITS = "all edits";

  /** How freely the model changes files. */
  public enum Mode {
    EDIT,
    /** The person approves each edit by its diff. */
    REVIEW,
    /** Nothing changes. */
    PLAN
  }

  public record ModeChange(
      @Doc("edit; review, to ask before each edit; or plan, to change nothing") Mode mode) {}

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
