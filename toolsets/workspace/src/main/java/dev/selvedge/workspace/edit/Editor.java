package dev.selvedge.workspace.edit;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.selvedge.api.Doc;
import dev.selvedge.api.Outside;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.formats.text.Controls;
import dev.selvedge.formats.text.LineDiff;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.formats.text.Units;
import dev.selvedge.workspace.place.Entry;
import dev.selvedge.workspace.place.Journal;
import dev.selvedge.workspace.read.Mask;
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
final class Editor {
  private static final int MAX_DIFF = 200_000;

  record Change(
      @Doc("The file") @Outside String path,
      @Doc("What became of it: created, updated or deleted") String action,
      @Doc("Lines added") long added,
      @Doc("Lines removed") long removed) {}

  record Edited(
      @Doc("The file, or the first of several") @Outside String path,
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

  private record Draft(Entry entry, Entry.@Nullable Stored before, Entry.@Nullable Stored after) {}

  private final ToolsetContext context;
  private final Journal journal;
  private final Map<Path, Draft> drafts = new LinkedHashMap<>();

  Editor(ToolsetContext context, Journal journal) {
    this.context = context;
    this.journal = journal;
  }

  /** What the file holds, counting the changes gathered so far. */
  Optional<Entry.Stored> current(Entry entry) {
    return Optional.ofNullable(draft(entry).after());
  }

  /** Gathers new content for a file; null deletes it. */
  void put(Entry entry, Entry.@Nullable Stored content) {
    if (content != null && content.bytes().length > Entry.MAX_BYTES) {
      throw tooLarge(entry.shown());
    }
    drafts.put(entry.path(), new Draft(entry, draft(entry).before(), content));
  }

  /** Gathers a change to a file's text, which {@code edit} makes with the file's real values. */
  void rewrite(Entry entry, BiFunction<TextFile, Mask, String> edit) {
    Optional<Entry.Stored> stored = current(entry);
    TextFile file =
        new TextFile(entry.shown(), stored.map(Entry.Stored::bytes).orElse(new byte[0]));
    Mask mask = new Mask(context, entry.shown(), file.text());
    String edited = edit.apply(file, mask);
    mask.checkNoMarkIn(edited);
    put(
        entry,
        new Entry.Stored(file.encode(edited), stored.map(Entry.Stored::permissions).orElse(null)));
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
    changed().forEach(draft -> journal.record(draft.entry().path(), draft.before(), draft.after()));
    return write();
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
            + Units.bytes(Entry.MAX_BYTES)
            + ". Write it with a program, through terminal.");
  }

  private Edited describe() {
    StringBuilder diffs = new StringBuilder();
    List<Change> changes = new ArrayList<>();
    for (Draft draft : changed()) {
      String name = Controls.oneLine(draft.entry().shown());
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

  private @Nullable String shown(String name, Entry.@Nullable Stored content) {
    if (content == null) {
      return null;
    }
    return Texts.isBinary(content.bytes())
        ? "[" + Units.bytes(content.bytes().length) + " that are not text]\n"
        : new Mask(context, name, Texts.decode(content.bytes())).shown();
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

  private Draft draft(Entry entry) {
    return drafts.computeIfAbsent(
        entry.path(),
        _ -> {
          Entry.Stored stored = entry.read().orElse(null);
          return new Draft(entry, stored, stored);
        });
  }

  private static void store(Entry entry, Entry.@Nullable Stored content) {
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
