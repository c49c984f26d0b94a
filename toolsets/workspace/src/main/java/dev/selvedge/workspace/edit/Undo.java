package dev.selvedge.workspace.edit;

import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.Role;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Tool.Trait;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.api.Untrusted;
import dev.selvedge.api.WorkspaceTools;
import dev.selvedge.formats.file.Sha256;
import dev.selvedge.workspace.access.CheckedFile;
import dev.selvedge.workspace.access.PathPolicy;
import dev.selvedge.workspace.access.SeenFiles;
import dev.selvedge.workspace.access.UndoLog;
import dev.selvedge.workspace.access.Workspace;
import dev.selvedge.workspace.access.Workspaces;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Takes back what the file tools did in one turn. */
record Undo(ToolsetContext context, Workspaces workspaces) {
  record Input(
      @Doc("A number from begin_turn; by default the last turn that made edits")
          @Nullable Integer turn,
      @Doc("Leave files that were changed since as they are, and undo the others")
          boolean skipChanged) {}

  record Output(
      @Doc("The turn that was undone") int turn,
      @Doc("The files that were put back") @Untrusted List<String> files,
      @Doc("What undoing changed, as a unified diff") String diff,
      @Doc("What happened, for the person") @Untrusted String message) {}

  Tool<Input, Output> tool() {
    return Tool.named(WorkspaceTools.UNDO, Input.class, Output.class)
        .description(
            "Undoes what the file tools did in the conversation's last turn that made edits. It"
                + " refuses if one of those files has changed since. What commands did is not"
                + " undone.")
        .effect(Effect.WRITE)
        .role(Role.OPERATOR)
        .traits(Trait.LOCAL_ONLY, Trait.NOT_FOR_MODELS)
        .text(Output::message)
        .handler(
            (input, call) -> {
              Workspace workspace = workspaces.of(call);
              synchronized (workspace) {
                return undo(input, workspace);
              }
            });
  }

  private Output undo(Input input, Workspace workspace) {
    UndoLog undoLog = workspace.undoLog();
    for (int turn : undoLog.turns().reversed()) {
      if (input.turn() == null || input.turn() == turn) {
        Optional<Output> undone = undo(turn, input.skipChanged(), workspace);
        if (undone.isPresent()) {
          return undone.get();
        }
      }
    }
    throw ToolError.notFound(
        "There are no edits to undo"
            + (input.turn() == null ? "." : " in turn " + input.turn() + "."));
  }

  /** Empty if the files are as they were before the turn anyway. */
  private Optional<Output> undo(int turn, boolean skipChanged, Workspace workspace) {
    Map<String, List<UndoLog.Step>> byFile =
        workspace.undoLog().steps(turn).stream()
            .collect(
                Collectors.groupingBy(UndoLog.Step::path, LinkedHashMap::new, Collectors.toList()));
    EditTransaction editor = new EditTransaction(context, workspace.undoLog(), new SeenFiles());
    PathPolicy boundary = workspace.boundary();
    List<String> changed = new ArrayList<>();
    byFile.forEach(
        (path, steps) -> {
          CheckedFile entry = boundary.writable(path);
          if (entry.path().toString().equals(path)
              && !Files.isDirectory(entry.path())
              && isAsLeft(editor.current(entry), steps)) {
            editor.put(entry, steps.getFirst().earlier().orElse(null));
          } else {
            changed.add(entry.shown());
          }
        });
    String names = String.join(", ", changed);
    if (!changed.isEmpty() && !skipChanged) {
      throw ToolError.conflict(
          "Nothing was undone, because that would lose later changes to "
              + names
              + ". Take those back first, or undo only the other files with skip_changed.");
    }
    EditTransaction.Edited edited = editor.write();
    workspace.undoLog().forget(turn);
    List<String> files = edited.files().stream().map(EditTransaction.Change::path).toList();
    String message =
        (files.isEmpty()
                ? "Nothing was undone."
                : "Undid the edits to " + String.join(", ", files) + ".")
            + (changed.isEmpty() ? "" : " Left as changed since: " + names + ".");
    return files.isEmpty() && changed.isEmpty()
        ? Optional.empty()
        : Optional.of(new Output(turn, files, edited.diff(), message));
  }

  /**
   * Whether only the turn's own edits lie between the first record and now. A kill may have come
   * between a record and its edit, or in the middle of an undo.
   */
  private static boolean isAsLeft(Optional<CheckedFile.Stored> now, List<UndoLog.Step> steps) {
    String first = hash(steps.getFirst().earlier());
    Set<String> possible = Set.of(first);
    for (UndoLog.Step step : steps) {
      String before = hash(step.earlier());
      if (!possible.contains(before)) {
        return hash(now).equals(first);
      }
      possible = new HashSet<>(List.of(before, requireNonNullElse(step.after(), "")));
    }
    return possible.contains(hash(now)) || hash(now).equals(first);
  }

  private static String hash(Optional<CheckedFile.Stored> content) {
    return content.map(stored -> Sha256.of(stored.bytes())).orElse("");
  }
}
