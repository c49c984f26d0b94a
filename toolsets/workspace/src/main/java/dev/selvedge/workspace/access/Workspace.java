package dev.selvedge.workspace.access;

import dev.selvedge.api.Caller;
import dev.selvedge.api.Progress;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.api.WorkspaceTools;
import dev.selvedge.formats.file.Sha256;
import dev.selvedge.io.file.Folders;
import dev.selvedge.io.process.Git;
import dev.selvedge.workspace.git.Worktree;
import dev.selvedge.workspace.git.WorktreeLock;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The folder that one conversation works in, which its sub-agents share. */
public final class Workspace {
  private final ToolsetContext context;
  private final Path root;
  private final SandboxMode mode;
  private final @Nullable Worktree worktree;
  private final UndoLog undoLog;
  private final Path scratch;
  private final Optional<WorktreeLock> presence;
  private final Map<String, SeenFiles> seen = new ConcurrentHashMap<>();
  private volatile WorkspaceTools.Mode editing = WorkspaceTools.Mode.EDIT;

  Workspace(
      ToolsetContext context,
      Path root,
      SandboxMode mode,
      @Nullable Worktree worktree,
      UndoLog undoLog,
      Path scratch) {
    this.context = context;
    this.root = root;
    this.mode = mode;
    this.worktree = worktree;
    this.undoLog = undoLog;
    this.scratch = scratch;
    if (boundary().hides(root)) {
      throw ToolError.forbidden(
          root
              + " cannot be a workspace, because keys or Selvedge's own data are kept there. Start"
              + " the agent in another folder.");
    }
    this.presence = WorktreeLock.in(root);
  }

  public Path root() {
    return root;
  }

  public SandboxMode mode() {
    return mode;
  }

  public WorkspaceTools.Mode editing() {
    return editing;
  }

  public void setEditing(WorkspaceTools.Mode next) {
    editing = next;
  }

  /** A sub-agent has a history of its own, and so has not seen what its parent has. */
  public SeenFiles seenBy(Caller caller) {
    return seen.computeIfAbsent(caller.connection(), _ -> new SeenFiles());
  }

  public Optional<Worktree> worktree() {
    return Optional.ofNullable(worktree);
  }

  public UndoLog undoLog() {
    return undoLog;
  }

  /** Made anew for each call, so that it follows the settings. */
  public PathPolicy boundary() {
    return new PathPolicy(
        context,
        root,
        editing == WorkspaceTools.Mode.PLAN ? SandboxMode.READ_ONLY : mode,
        scratch.resolve("output"));
  }

  /** Holds the whole output of commands, until the workspace is closed. */
  public Path outputs() {
    return PathPolicy.real(Folders.createPrivate(scratch.resolve("output")));
  }

  /** The temporary folder of sandboxed commands, which lasts as long. */
  public Path temporary() {
    return PathPolicy.real(Folders.createPrivate(scratch.resolve("tmp")));
  }

  /**
   * Where sandboxed package managers keep their downloads. It is the project's own, since a command
   * could plant code in a cache that the user's other builds read.
   */
  public Path packageCache() {
    String project = worktree == null ? root.toString() : worktree.repository();
    Path cache =
        Folders.createPrivate(
            context.folder().resolve("cache").resolve(Sha256.of(project).substring(0, 24)));
    boolean _ = cache.toFile().setLastModified(context.clock().millis());
    return PathPolicy.real(cache);
  }

  public Git git(Progress progress) {
    return gitIn(root, context, progress);
  }

  static Git gitIn(Path folder, ToolsetContext context, Progress progress) {
    return Git.offline(
        at -> ProgramFinder.find(context.environment(), "git", at),
        ChildEnvironment.of(context, false),
        folder,
        progress);
  }

  void release() {
    presence.ifPresent(WorktreeLock::close);
    Workspaces.discard(scratch);
  }
}
