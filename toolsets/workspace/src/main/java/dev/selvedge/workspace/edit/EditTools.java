package dev.selvedge.workspace.edit;

import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.Role;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Tool.Trait;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.api.View;
import dev.selvedge.api.WorkspaceTools;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.workspace.access.CheckedFile;
import dev.selvedge.workspace.access.PathPolicy;
import dev.selvedge.workspace.access.Workspace;
import dev.selvedge.workspace.access.Workspaces;
import java.util.List;

/** The tools that change files. They take turns, so that parallel edits of one file all land. */
public final class EditTools {
  record Write(
      @Doc("The file, relative to the workspace or absolute") String path,
      @Doc("All that it is to hold") String content) {}

  record Replace(
      @Doc("The file, relative to the workspace or absolute") String path,
      @Doc("The text to replace, with enough around it to be the only such text") String oldString,
      @Doc("What takes its place") String newString,
      @Doc("Replace it wherever it occurs") boolean replaceAll) {}

  record Apply(@Doc("The whole patch, from *** Begin Patch to *** End Patch") String patch) {}

  private final ToolsetContext context;
  private final Workspaces workspaces;

  public EditTools(ToolsetContext context, Workspaces workspaces) {
    this.context = context;
    this.workspaces = workspaces;
  }

  public List<Tool<?, ?>> tools() {
    return List.of(
        declare(
            "write_file",
            Write.class,
            "Creates a file, with its folders, or replaces all of one that you have read. To change"
                + " a part of a file, use patch.",
            EditTools::write),
        declare(
            "patch",
            Replace.class,
            "Replaces one piece of text in a file. Read the file first, and copy old_string from it"
                + " exactly, without line numbers.",
            EditTools::replace),
        declare(
            "apply_patch",
            Apply.class,
            """
            Changes several places or files at once: all of them, or none. The format has no line numbers:
            *** Begin Patch
            *** Update File: src/app.py
            *** Move to: src/main.py   (optional)
            @@ def greet():   (optional: a line above the change)
             a line that stays
            -a line to remove
            +a line to add
            *** Add File: notes.txt
            +each line of it
            *** Delete File: old.txt
            *** End Patch
            Give about three lines that stay around each change, and start each further change with @@.\
            """,
            EditTools::apply),
        new Undo(context, workspaces).tool());
  }

  private interface Edit<I> {
    void gather(I input, PathPolicy boundary, EditTransaction editor);
  }

  private <I> Tool<I, EditTransaction.Edited> declare(
      String name, Class<I> input, String description, Edit<I> edit) {
    return Tool.named(name, input, EditTransaction.Edited.class)
        .kind(Tool.Kind.EDIT)
        .description(description)
        .effect(Effect.WRITE)
        .role(Role.OPERATOR)
        .traits(Trait.LOCAL_ONLY, Trait.ALWAYS_LOADED)
        .text(EditTransaction.Edited::say)
        .view(edited -> new View().verbatim(edited.diff()).line(edited.say()))
        .handler(
            (given, call) -> {
              Workspace workspace = workspaces.of(call);
              synchronized (workspace) {
                call.progress().checkCancelled();
                EditTransaction editor =
                    new EditTransaction(
                        context, workspace.undoLog(), workspace.seenBy(call.caller()));
                edit.gather(given, workspace.boundary(), editor);
                if (workspace.editing() == WorkspaceTools.Mode.REVIEW) {
                  editor.review(call);
                }
                return editor.commit();
              }
            });
  }

  private static void write(Write input, PathPolicy boundary, EditTransaction editor) {
    editor.replaceWhole(boundary.writable(input.path()), input.content());
  }

  private static void replace(Replace input, PathPolicy boundary, EditTransaction editor) {
    CheckedFile entry = existing(boundary.writable(input.path()), editor);
    editor.rewrite(
        entry,
        (file, mask) ->
            Replacement.apply(
                entry.shown(),
                file.editable().text(),
                mask.unmask(Texts.withUnixLineEnds(input.oldString())),
                mask.unmask(Texts.withUnixLineEnds(input.newString())),
                input.replaceAll()));
  }

  private static void apply(Apply input, PathPolicy boundary, EditTransaction editor) {
    for (PatchText.Operation operation : PatchText.parse(input.patch())) {
      CheckedFile entry = boundary.writable(operation.path());
      switch (operation) {
        case PatchText.Add add -> editor.rewrite(vacant(entry, editor), (_, _) -> add.content());
        case PatchText.Delete delete ->
            remove(delete.path(), existing(entry, editor), boundary, editor);
        case PatchText.Update update -> update(update, existing(entry, editor), boundary, editor);
      }
    }
  }

  private static void update(
      PatchText.Update update, CheckedFile entry, PathPolicy boundary, EditTransaction editor) {
    if (!update.hunks().isEmpty()) {
      editor.rewrite(
          entry,
          (file, mask) ->
              Hunk.applyAll(
                  entry.shown(),
                  file.editable().text(),
                  update.hunks().stream().map(hunk -> hunk.map(mask::unmask)).toList()));
    }
    CheckedFile target = update.moveTo() == null ? entry : boundary.writable(update.moveTo());
    if (!target.path().equals(entry.path())) {
      editor.put(vacant(target, editor), editor.current(entry).orElseThrow());
      remove(update.path(), entry, boundary, editor);
    }
  }

  private static void remove(
      String typed, CheckedFile entry, PathPolicy boundary, EditTransaction editor) {
    if (boundary.isLink(typed)) {
      throw ToolError.invalid(
          typed + " is a link to " + entry.shown() + ". Move or remove the link through terminal.");
    }
    editor.put(entry, null);
  }

  private static CheckedFile existing(CheckedFile entry, EditTransaction editor) {
    if (editor.current(entry).isEmpty()) {
      throw entry.missing();
    }
    return entry;
  }

  private static CheckedFile vacant(CheckedFile entry, EditTransaction editor) {
    if (editor.current(entry).isPresent()) {
      throw ToolError.conflict(
          entry.shown()
              + " exists already. Nothing was changed. Update it, or delete it earlier in the"
              + " patch.");
    }
    return entry;
  }
}
