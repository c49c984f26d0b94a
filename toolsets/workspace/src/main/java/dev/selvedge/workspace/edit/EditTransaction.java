package dev.selvedge.workspace.edit;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.selvedge.api.Call;
import dev.selvedge.api.Doc;
import dev.selvedge.api.Preview;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.api.Untrusted;
import dev.selvedge.api.WorkspaceTools;
import dev.selvedge.formats.text.ControlCodes;
import dev.selvedge.formats.text.LineDiff;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.formats.text.Units;
import dev.selvedge.workspace.access.CheckedFile;
import dev.selvedge.workspace.access.SeenFiles;
import dev.selvedge.workspace.access.UndoLog;
import dev.selvedge.workspace.read.RedactedText;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Gathers the changes of one call, and then makes all of them or none. */
final class EditTransaction {
  private static final int MAX_DIFF = 200_000;

  record Change(
      @Doc("The file") @Untrusted String path,
      @Doc("What became of it: created, updated or deleted") String action,
      @Doc("Lines added") long added,
      @Doc("Lines removed") long removed) {}

  record Edited(
      @Doc("The file, or the first of several") @Untrusted String path,
      @Doc("Every change as a unified diff, with credentials masked") String diff,
      @Doc("Each file that changed") List<Change> files) {
    String say() {
      return files.isEmpty()
          ? path + " already has this content."
          : files.stream()
              .map(
                  file ->
                      file.path()
                          + " "
                          + file.action()
                          + " (+"
                          + file.added()
                          + " -"
                          + file.removed()
                          + ")")
              .collect(joining("\n"));
    }
  }

  private record Draft(
      CheckedFile entry, CheckedFile.@Nullable Stored before, CheckedFile.@Nullable Stored after) {}

  private final ToolsetContext context;
  private final UndoLog undoLog;
  private final SeenFiles seen;
  private final Map<Path, Draft> drafts = new LinkedHashMap<>();

  EditTransaction(ToolsetContext context, UndoLog undoLog, SeenFiles seen) {
    this.context = context;
    this.seen = seen;
    this.undoLog = undoLog;
  }

  /** What the file holds, counting the changes gathered so far. */
  Optional<CheckedFile.Stored> current(CheckedFile entry) {
    return Optional.ofNullable(draft(entry).after());
  }

  /** Gathers new content for a file; null deletes it. */
  void put(CheckedFile entry, CheckedFile.@Nullable Stored content) {
    if (content != null && content.bytes().length > CheckedFile.MAX_BYTES) {
      throw tooLarge(entry.shown());
    }
    drafts.put(entry.path(), new Draft(entry, draft(entry).before(), content));
  }

  /** Gathers a change to a file's text, which {@code edit} makes with the file's real values. */
  void rewrite(CheckedFile entry, BiFunction<TextFile, RedactedText, String> edit) {
    Optional<CheckedFile.Stored> stored = current(entry);
    TextFile file =
        new TextFile(entry.shown(), stored.map(CheckedFile.Stored::bytes).orElse(new byte[0]));
    RedactedText mask = new RedactedText(context, entry.shown(), file.text());
    String edited = edit.apply(file, mask);
    mask.checkNoMarkIn(edited);
    put(
        entry,
        new CheckedFile.Stored(
            file.encode(edited), stored.map(CheckedFile.Stored::permissions).orElse(null)));
  }

  /** Gathers a file's whole new text, unless that would lose what the model has not seen. */
  void replaceWhole(CheckedFile entry, String content) {
    rewrite(entry, (_, mask) -> mask.unmask(content));
    CheckedFile.Stored before = draft(entry).before();
    if (before == null || changed().isEmpty()) {
      return;
    }
    Optional<String> why = seen.whyUnknown(entry.path(), before.bytes());
    if (why.isPresent()) {
      throw ToolError.conflict(
          Texts.isBinary(before.bytes())
              ? entry.shown()
                  + " exists, and is not text. Nothing was changed. If it is meant to go, delete it"
                  + " first."
              : entry.shown()
                  + " "
                  + why.get()
                  + ". Nothing was changed. Read it with read_file first, or change a part of it"
                  + " with patch.");
    }
  }

  /** Returns only if the person approves the diff, and the files are still as it shows them. */
  void review(Call call) {
    if (changed().isEmpty()) {
      return;
    }
    call.confirm(
        Preview.answerOnly("Make this edit?\n" + describe().diff().stripTrailing(), "")
            .withScope(WorkspaceTools.ALL_EDITS));
    for (Draft draft : changed()) {
      CheckedFile.Stored before = draft.before();
      if (!Arrays.equals(
          draft.entry().read().map(CheckedFile.Stored::bytes).orElse(null),
          before == null ? null : before.bytes())) {
        throw ToolError.conflict(
            draft.entry().shown()
                + " changed while the user looked at the edit. Nothing was changed. Read it"
                + " again.");
      }
    }
  }

  /** Makes the changes so that they can be undone. */
  Edited commit() {
    for (Draft draft : changed()) {
      if (draft.before() != null
          && requireNonNullElse(draft.before().permissions(), "rw").charAt(1) != 'w') {
        throw ToolError.forbidden(
            draft.entry().shown()
                + " is marked read-only. If it is meant to change, run chmod u+w on it first.");
      }
    }
    changed().forEach(draft -> undoLog.record(draft.entry().path(), draft.before(), draft.after()));
    Edited edited = write();
    changed().forEach(draft -> seen.edited(draft.entry().path(), draft.before(), draft.after()));
    return edited;
  }

  /** Makes the changes and keeps no record, as undo does. */
  Edited write() {
    List<Draft> made = new ArrayList<>();
    try {
      // Deleting comes last, so that a kill in the middle of a move leaves two copies and not none.
      for (Draft draft :
          changed().stream().sorted(Comparator.comparing(each -> each.after() == null)).toList()) {
        store(draft.entry(), draft.after());
        made.add(draft);
      }
    } catch (ToolError e) {
      made.reversed().forEach(draft -> store(draft.entry(), draft.before()));
      throw e;
    }
    return describe();
  }

  static ToolError tooLarge(String name) {
    return ToolError.tooLarge(
        name
            + " would be over the limit of "
            + Units.bytes(CheckedFile.MAX_BYTES)
            + ". Write it with a program, through terminal.");
  }

  private Edited describe() {
    StringBuilder diffs = new StringBuilder();
    List<Change> changes = new ArrayList<>();
    for (Draft draft : changed()) {
      String name = ControlCodes.oneLine(draft.entry().shown());
      String diff = LineDiff.unified(name, shown(name, draft.before()), shown(name, draft.after()));
      diffs.append(diff);
      changes.add(
          new Change(
              name,
              draft.before() == null ? "created" : draft.after() == null ? "deleted" : "updated",
              count(diff, "+"),
              count(diff, "-")));
    }
    String first =
        drafts.values().stream()
            .filter(draft -> draft.after() != null)
            .findFirst()
            .or(() -> drafts.values().stream().findFirst())
            .map(draft -> draft.entry().shown())
            .orElse("");
    return new Edited(
        first,
        diffs.length() > MAX_DIFF
            ? Texts.head(diffs.toString(), MAX_DIFF) + "\n[The diff is cut here.]\n"
            : diffs.toString(),
        changes);
  }

  private @Nullable String shown(String name, CheckedFile.@Nullable Stored content) {
    if (content == null) {
      return null;
    }
    return Texts.isBinary(content.bytes())
        ? "[" + Units.bytes(content.bytes().length) + " that are not text]\n"
        : new RedactedText(context, name, Texts.decode(content.bytes())).shown();
  }

  private List<Draft> changed() {
    return drafts.values().stream()
        .filter(
            draft ->
                (draft.before() == null || draft.after() == null)
                    ? (draft.before() != null || draft.after() != null)
                    : !Arrays.equals(draft.before().bytes(), draft.after().bytes()))
        .toList();
  }

  private Draft draft(CheckedFile entry) {
    return drafts.computeIfAbsent(
        entry.path(),
        _ -> {
          CheckedFile.Stored stored = entry.read().orElse(null);
          return new Draft(entry, stored, stored);
        });
  }

  private static void store(CheckedFile entry, CheckedFile.@Nullable Stored content) {
    if (content == null) {
      entry.delete();
    } else {
      entry.write(content);
    }
  }

  private static long count(String diff, String sign) {
    return diff.lines().skip(2).filter(line -> line.startsWith(sign)).count();
  }
}
