package dev.selvedge.skills.index;

import dev.selvedge.search.index.IndexVersions;
import dev.selvedge.search.index.Snapshot;
import java.io.Closeable;
import java.io.IOException;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * Follows the index on disk, whoever writes it, while searches finish on the snapshot they have.
 */
final class LatestSnapshot implements Closeable {
  /** A larger index is checked by a sync or the doctor, not by every process that opens it. */
  private static final long MAX_VERIFIED_AT_OPEN = 160 << 20;

  /** A writer may delete the files of the commit that is being opened. */
  private static final int ATTEMPTS = 3;

  private final IndexVersions generations;
  private @Nullable Snapshot snapshot;
  private int generation;

  LatestSnapshot(IndexVersions generations) {
    this.generations = generations;
  }

  /** The newest commit, which the caller closes. Empty if there is no index, or it is damaged. */
  synchronized Optional<Snapshot> share() throws IOException {
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
      OptionalInt current = generations.current();
      if (current.isEmpty()) {
        break;
      }
      try {
        return Optional.of(refresh(current.getAsInt()).share());
      } catch (IOException | RuntimeException | InternalError _) {
        // Lucene meets bad bytes with exceptions of every kind. The caller builds a new index.
        close();
      }
    }
    close();
    return Optional.empty();
  }

  private Snapshot refresh(int current) throws IOException {
    Snapshot old = snapshot;
    Snapshot fresh;
    if (old != null && generation == current) {
      Optional<Snapshot> newer = old.newer();
      if (newer.isEmpty()) {
        return old;
      }
      fresh = newer.get();
    } else {
      if (generations.bytes(current) <= MAX_VERIFIED_AT_OPEN) {
        IndexVersions.verify(generations.folder(current));
      }
      fresh = Snapshot.open(generations.folder(current));
    }
    close();
    snapshot = fresh;
    generation = current;
    return fresh;
  }

  @Override
  public synchronized void close() throws IOException {
    Snapshot old = snapshot;
    snapshot = null;
    if (old != null) {
      old.close();
    }
  }
}
