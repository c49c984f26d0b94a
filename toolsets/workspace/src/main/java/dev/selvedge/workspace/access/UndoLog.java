package dev.selvedge.workspace.access;

import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.ToolError;
import dev.selvedge.formats.file.Sha256;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.io.file.AtomicFile;
import dev.selvedge.io.file.Folders;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What files held before each edit, by turn, kept on disk so that undo survives a restart. */
public final class UndoLog {
  private static final int VERSION = 1;
  private static final int TURNS_KEPT = 100;

  /**
   * One edit, recorded before it is made.
   *
   * @param before the earlier bytes in base64; null if there was no file
   * @param after the hash of the new bytes; null if the file is deleted
   */
  public record Step(
      int version,
      String path,
      @Nullable String before,
      @Nullable String permissions,
      @Nullable String after) {
    public Optional<CheckedFile.Stored> earlier() {
      return Optional.ofNullable(before)
          .map(text -> new CheckedFile.Stored(Base64.getDecoder().decode(text), permissions));
    }
  }

  private final Path folder;
  private int turn;

  UndoLog(Path folder) {
    this.folder = folder;
  }

  public synchronized int beginTurn() {
    if (turn == 0) {
      turn = turns().stream().reduce(0, Math::max);
    }
    return ++turn;
  }

  public synchronized void record(
      Path file, CheckedFile.@Nullable Stored before, CheckedFile.@Nullable Stored after) {
    Path steps = Folders.createPrivate(folderOf(turn == 0 ? beginTurn() : turn));
    int number = numbersIn(steps).size() + 1;
    Step step =
        new Step(
            VERSION,
            file.toString(),
            before == null ? null : Base64.getEncoder().encodeToString(before.bytes()),
            before == null ? null : before.permissions(),
            after == null ? null : Sha256.of(after.bytes()));
    AtomicFile.write(steps.resolve(String.valueOf(number)), Json.compact(step));
    if (number == 1) {
      turns().reversed().stream().skip(TURNS_KEPT).forEach(this::forget);
    }
  }

  /** The turns that made edits, oldest first. */
  public synchronized List<Integer> turns() {
    return numbersIn(folder);
  }

  public synchronized List<Step> steps(int ofTurn) {
    Path steps = folderOf(ofTurn);
    return numbersIn(steps).stream()
        .map(number -> read(steps.resolve(String.valueOf(number))))
        .toList();
  }

  public synchronized void forget(int ofTurn) {
    Folders.delete(folderOf(ofTurn));
  }

  private Path folderOf(int ofTurn) {
    return folder.resolve(String.valueOf(ofTurn));
  }

  private static Step read(Path file) {
    Step step = Json.read(Texts.read(file, 2 * CheckedFile.MAX_BYTES), Step.class);
    if (step.version() > VERSION) {
      throw ToolError.conflict(file + " was written by a newer Selvedge. Upgrade this one.");
    }
    return step;
  }

  private static List<Integer> numbersIn(Path parent) {
    return Arrays.stream(requireNonNullElse(parent.toFile().list(), new String[0]))
        .filter(name -> name.matches("\\d{1,9}"))
        .map(Integer::valueOf)
        .sorted()
        .toList();
  }
}
