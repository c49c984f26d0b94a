package dev.selvedge.workspace.access;

import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.Call;
import dev.selvedge.api.Setting;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.formats.file.Sha256;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.io.file.AtomicFile;
import dev.selvedge.io.file.Folders;
import dev.selvedge.workspace.git.Worktree;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The workspace of each conversation, and the record by which a later run returns to it. */
public final class Workspaces implements AutoCloseable {
  public static final Setting<Boolean> WORKTREE =
      new Setting<>(
          "worktree",
          Boolean.class,
          false,
          "Give each of the agent's conversations a git worktree of its own");
  public static final Setting<SandboxMode> SANDBOX =
      new Setting<>(
          "terminal.sandbox",
          SandboxMode.class,
          SandboxMode.WORKSPACE_WRITE,
          "What the agent's commands may do without asking: read-only, workspace-write, or off to"
              + " ask for each");

  private static final int VERSION = 1;
  private static final Duration UNDO_KEPT = Duration.ofDays(30);

  private record Saved(
      int version, String root, SandboxMode sandbox, @Nullable Worktree worktree) {}

  private final ToolsetContext context;
  private final Consumer<Workspace> onRelease;
  private final Map<String, Workspace> open = new ConcurrentHashMap<>();

  /** {@code onRelease} ends whatever still runs in a workspace. */
  public Workspaces(ToolsetContext context, Consumer<Workspace> onRelease) {
    this.context = context;
    this.onRelease = onRelease;
  }

  public Workspace of(Call call) {
    return open.computeIfAbsent(call.caller().conversation(), this::resume);
  }

  public Workspace open(
      Call call, String typedRoot, @Nullable Boolean wantsWorktree, @Nullable SandboxMode wanted) {
    if (call.caller().isSubAgent()) {
      return of(call);
    }
    String id = call.caller().conversation();
    SandboxMode mode = wanted != null ? wanted : context.setting(SANDBOX);
    Path folder = PathPolicy.real(context.environment().resolve(typedRoot));
    Worktree worktree = saved(id).map(Saved::worktree).filter(Worktree::exists).orElse(null);
    if (worktree == null && !Files.isDirectory(folder)) {
      throw ToolError.notFound("There is no folder " + folder + " to work in. Check the path.");
    }
    if (worktree == null && (wantsWorktree != null ? wantsWorktree : context.setting(WORKTREE))) {
      worktree = Worktree.create(Workspace.gitIn(folder, context, call.progress()));
    }
    Path root = worktree == null ? folder : worktree.workingFolder();
    Workspace earlier = open.get(id);
    if (earlier != null && earlier.root().equals(root) && earlier.mode() == mode) {
      return earlier;
    }
    Workspace workspace = make(id, root, mode, worktree);
    AtomicFile.write(
        Folders.createPrivate(folderOf(id)).resolve("workspace.json"),
        Json.compact(new Saved(VERSION, root.toString(), mode, worktree)));
    Optional.ofNullable(open.put(id, workspace)).ifPresent(this::release);
    return workspace;
  }

  /** Ends a conversation's use of its workspace, whose files and worktree are left as they are. */
  public Workspace release(Call call) {
    Workspace workspace = of(call);
    open.remove(call.caller().conversation());
    release(workspace);
    sweep();
    return workspace;
  }

  /** Drops what is remembered of a conversation whose worktree is gone. */
  public void forget(Call call) {
    discard(folderOf(call.caller().conversation()));
  }

  @Override
  public void close() {
    open.values().forEach(this::release);
    open.clear();
  }

  private void release(Workspace workspace) {
    onRelease.accept(workspace);
    workspace.release();
  }

  private Workspace resume(String id) {
    return saved(id)
        .filter(saved -> Files.isDirectory(Path.of(saved.root())))
        .map(saved -> make(id, Path.of(saved.root()), saved.sandbox(), saved.worktree()))
        .orElseGet(
            () ->
                make(
                    id,
                    PathPolicy.real(context.environment().workingFolder()),
                    context.setting(SANDBOX),
                    null));
  }

  private Workspace make(String id, Path root, SandboxMode mode, @Nullable Worktree worktree) {
    String scratch =
        ProcessHandle.current().pid() + "-" + UUID.randomUUID().toString().substring(0, 8);
    return new Workspace(
        context,
        root,
        mode,
        worktree,
        new UndoLog(folderOf(id).resolve("undo")),
        context.folder().resolve("tmp").resolve(scratch));
  }

  private Optional<Saved> saved(String id) {
    Path file = folderOf(id).resolve("workspace.json");
    if (!Files.exists(file)) {
      return Optional.empty();
    }
    Saved saved = Json.read(Texts.read(file, 1 << 16), Saved.class);
    if (saved.version() > VERSION) {
      throw ToolError.conflict(file + " was written by a newer Selvedge. Upgrade this one.");
    }
    return Optional.of(saved);
  }

  /**
   * Removes the scratch folders of killed processes, old copies for undo and unused package caches.
   * Never a worktree.
   */
  private void sweep() {
    for (File scratch : children(context.folder().resolve("tmp"))) {
      String pid = scratch.getName().replaceFirst("-.*", "");
      if (pid.matches("\\d{1,18}") && ProcessHandle.of(Long.parseLong(pid)).isEmpty()) {
        discard(scratch.toPath());
      }
    }
    long oldest = context.clock().instant().minus(UNDO_KEPT).toEpochMilli();
    for (File cache : children(context.folder().resolve("cache"))) {
      if (cache.lastModified() < oldest) {
        discard(cache.toPath());
      }
    }
    for (File conversation : children(context.folder().resolve("conversations"))) {
      File undo = new File(conversation, "undo");
      if (undo.exists() && undo.lastModified() < oldest) {
        discard(undo.toPath());
      }
    }
  }

  static void discard(Path folder) {
    try {
      Folders.delete(folder);
    } catch (ToolError _) {
      // A command may leave what cannot be deleted, which must not keep a conversation open.
    }
  }

  private static File[] children(Path folder) {
    return requireNonNullElse(folder.toFile().listFiles(), new File[0]);
  }

  private Path folderOf(String id) {
    return context.folder().resolve("conversations").resolve(Sha256.of(id).substring(0, 24));
  }
}
