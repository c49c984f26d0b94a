package dev.selvedge.sources;

import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What reading an origin gave. Its files can be read until it is closed.
 *
 * @param fingerprint changes whenever the content does; null if that cannot be told cheaply
 * @param snapshots empty when the fingerprint is the one already known
 * @param skipped what belongs to no one source, such as a dump's unreadable lines
 */
public record FetchedSource(
    @Nullable String fingerprint,
    boolean unchanged,
    List<Snapshot> snapshots,
    List<SkippedFile> skipped,
    Closeable resources)
    implements AutoCloseable {
  public static FetchedSource unchanged(String fingerprint) {
    return new FetchedSource(fingerprint, true, List.of(), List.of(), () -> {});
  }

  public static FetchedSource of(
      @Nullable String fingerprint, Snapshot snapshot, Closeable resources) {
    return new FetchedSource(fingerprint, false, List.of(snapshot), List.of(), resources);
  }

  @Override
  public void close() throws IOException {
    resources.close();
  }
}
