package dev.selvedge.workspace.access;

import dev.selvedge.formats.file.Sha256;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What one model has seen of each file, so that it replaces none whose content it does not know.
 */
public final class SeenFiles {
  private record Seen(String hash, BitSet unread) {}

  private final Map<Path, Seen> files = new HashMap<>();

  /** Lines count from 0, and {@code to} is the first that was not shown. */
  public synchronized void read(Path file, byte[] content, int from, int to, int lines) {
    String hash = Sha256.of(content);
    Seen seen = files.get(file);
    if (seen == null || !seen.hash().equals(hash)) {
      seen = new Seen(hash, new BitSet());
      seen.unread().set(0, lines);
      files.put(file, seen);
    }
    seen.unread().clear(from, to);
  }

  /** A model knows the result of its own edit if it knew the file before. */
  public synchronized void edited(
      Path file, CheckedFile.@Nullable Stored before, CheckedFile.@Nullable Stored after) {
    if (after != null && (before == null || whyUnknown(file, before.bytes()).isEmpty())) {
      files.put(file, new Seen(Sha256.of(after.bytes()), new BitSet()));
    } else {
      files.remove(file);
    }
  }

  /** Empty if the model knows all of this content. */
  public synchronized Optional<String> whyUnknown(Path file, byte[] content) {
    Seen seen = files.get(file);
    if (content.length == 0) {
      return Optional.empty();
    } else if (seen == null) {
      return Optional.of("exists, and you have not read it");
    } else if (!seen.hash().equals(Sha256.of(content))) {
      return Optional.of("has changed since you read it");
    }
    return seen.unread().isEmpty()
        ? Optional.empty()
        : Optional.of(
            "has lines that you have not read, from line " + (seen.unread().nextSetBit(0) + 1));
  }
}
