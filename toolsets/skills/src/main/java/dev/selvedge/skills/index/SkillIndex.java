package dev.selvedge.skills.index;

import static java.util.Objects.requireNonNull;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Lazy;
import dev.selvedge.api.Progress;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.formats.time.Elapsed;
import dev.selvedge.io.file.ProcessLock;
import dev.selvedge.search.encoder.EncoderFailure;
import dev.selvedge.search.index.EntryWriter;
import dev.selvedge.search.index.IndexVersions;
import dev.selvedge.search.index.Snapshot;
import dev.selvedge.skills.catalog.Catalog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The index of the catalog, shared by all processes on one home.
 *
 * <p>One process at a time writes, under a file lock. An add brings the index wholly level. A
 * search does only what is quick, and nothing while another process writes: it uses the last
 * commit, and skills that have since left the catalog drop out when their rows are read.
 */
public final class SkillIndex implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(SkillIndex.class);

  /**
   * With an encoder set, a search embeds at most this many skills itself, which covers the built-in
   * ones.
   */
  private static final int MAX_EMBEDDED_BY_SEARCH = 32;

  /** How often a search looks again for vectors that were missing. */
  private static final Duration RETRY = Duration.ofSeconds(30);

  private static final Duration POLL = Duration.ofMillis(50);

  /** Work on one snapshot. It may be run a second time, after a repair. */
  @FunctionalInterface
  public interface Reading<T> {
    T apply(Snapshot snapshot) throws IOException;
  }

  private record State(CommitMetadata notes, int size) {}

  private final ToolsetContext context;
  private final Supplier<Catalog> catalog;
  private final Encoders encoders;
  private final BooleanSupplier addIsRunning;
  private final Lazy<IndexVersions> generations;
  private final Lazy<LatestSnapshot> latest;
  private @Nullable Snapshot standIn;
  private volatile Instant lastTry = Instant.EPOCH;

  public SkillIndex(
      ToolsetContext context,
      Supplier<Catalog> catalog,
      Encoders encoders,
      BooleanSupplier addIsRunning) {
    this.context = context;
    this.catalog = catalog;
    this.encoders = encoders;
    this.addIsRunning = addIsRunning;
    this.generations = new Lazy<>(() -> new IndexVersions(context.folder().resolve("index")));
    this.latest = new Lazy<>(() -> new LatestSnapshot(generations.get()));
  }

  /** Runs a search on the newest snapshot. An index that turns out damaged is built again. */
  public <T> T read(Progress progress, Reading<T> reading) {
    try {
      try (Snapshot snapshot = snapshot(progress)) {
        return reading.apply(snapshot);
      } catch (ToolError e) {
        throw e;
      } catch (IOException | RuntimeException | InternalError e) {
        try (ProcessLock _ = lock(progress)) {
          if (isSound()) {
            throw e;
          }
          recover(progress);
        }
      }
      try (Snapshot snapshot = snapshot(progress)) {
        return reading.apply(snapshot);
      }
    } catch (IOException e) {
      throw ToolError.io("read the search index", e);
    }
  }

  private Snapshot snapshot(Progress progress) throws IOException {
    long generation = catalog.get().generation();

    for (boolean fixed = false; ; ) {
      Optional<Snapshot> last = latest.get().share();
      if (last.isEmpty() && Files.exists(context.folder()) && !Files.isWritable(context.folder())) {
        return standIn(progress);
      }
      if (last.isPresent()) {
        if (fixed || !Files.isWritable(context.folder()) || !needsWork(last.get(), generation)) {
          return last.get();
        }
        last.get().close();
      }
      Optional<ProcessLock> lock = ProcessLock.tryAcquire(lockFile());
      if (lock.isPresent()) {
        try (ProcessLock _ = lock.get()) {
          mendQuickly(progress);
        }
        if (state().isEmpty()) {
          throw new IOException("an index that was just built does not open");
        }
      } else if (last.isEmpty()) {
        progress.report("Waiting for the search index", 0, 0);
        progress.checkCancelled();
        LockSupport.parkNanos(POLL.toNanos());
        continue;
      }
      fixed = true;
    }
  }

  private synchronized Snapshot standIn(Progress progress) throws IOException {
    if (standIn == null) {
      standIn = builds().inMemory(progress);
    }
    return standIn.share();
  }

  private boolean needsWork(Snapshot snapshot, long generation) {
    CommitMetadata notes = CommitMetadata.of(snapshot);
    if (notes.generation() != generation) {
      // An add indexes what it published when it is done, and a search should not wait on that.
      return !addIsRunning.getAsBoolean();
    }
    boolean lacksVectors =
        encoders.configured().isPresent()
            && (snapshot.unencoded(SkillDocuments.WITHHELD) > 0 || !encoders.suit(notes));
    return lacksVectors && !Elapsed.isUnder(RETRY, lastTry, context.clock().instant());
  }

  private void mendQuickly(Progress progress) throws IOException {

    if (state().isEmpty()) {
      recover(progress);
    }
    State state = stateInUse();
    Optional<ChosenEncoder> encoder = encoders.configured();
    boolean quick = encoder.filter(ChosenEncoder::isAtHand).isPresent();
    try {
      try (Indexer indexer = indexer(state, progress)) {
        indexer.levelWords();
        if (encoder.isPresent()
            && encoders.suit(state.notes())
            && indexer.attachCached().size() <= MAX_EMBEDDED_BY_SEARCH
            && quick) {
          indexer.levelVectors(encoder.get());
        }
      }
      if (quick && !encoders.suit(state.notes()) && stateInUse().size() <= MAX_EMBEDDED_BY_SEARCH) {
        builds().rebuild(0, progress);
      }
    } catch (EncoderFailure e) {
      log.debug("The search will say that it went without the encoder", e);
    }
    lastTry = context.clock().instant();
  }

  /** Returns when every skill is searchable and, if an encoder is set and works, has its vector. */
  public void catchUp(Progress progress) {
    try (ProcessLock _ = lock(progress)) {
      if (!isSound()) {
        recover(progress);
      }
      State state = stateInUse();
      Optional<ChosenEncoder> encoder = encoders.configured();
      boolean sameEncoder = encoders.suit(state.notes());
      try (Indexer indexer = indexer(state, progress)) {
        indexer.levelWords();
        if (sameEncoder && encoder.isPresent()) {
          indexer.levelVectors(encoder.get());
        }
      }
      if (!sameEncoder) {
        builds().rebuild(0, progress);
      }
    } catch (EncoderFailure e) {
      log.warn(
          "{} New skills are found without it until `selvedge skills sync` succeeds.",
          e.getMessage());
    } catch (IOException e) {
      throw ToolError.io("write the search index", e);
    }
  }

  void rebuild(boolean allowSmaller, Progress progress) {
    try (ProcessLock _ = lock(progress)) {
      OptionalInt damaged = isSound() ? OptionalInt.empty() : generations.get().current();
      int size = allowSmaller ? 0 : state().map(State::size).orElse(0);
      builds().rebuild(size, progress);
      damaged.ifPresent(generations.get()::discard);
      if (!addIsRunning.getAsBoolean()) {
        new VectorCache(context.database(), encoders.space()).prune();
      }
    } catch (EncoderFailure e) {
      throw new ToolError(
          ErrorCode.UNAVAILABLE,
          e.getMessage()
              + " The rebuilt index would be incomplete, so the one in use stays. Check the"
              + " settings under skills.encoder.",
          e);
    } catch (IOException e) {
      throw ToolError.io("rebuild the search index", e);
    }
  }

  /** Goes back to the build before the one in use, and brings that level with the catalog. */
  void rollBack(Progress progress) {
    try (ProcessLock _ = lock(progress)) {
      IndexVersions builds = generations.get();
      int current = builds.current().orElse(Integer.MAX_VALUE);
      int previous =
          builds.kept().stream()
              .filter(build -> build < current && isSound(build))
              .findFirst()
              .orElseThrow(
                  () ->
                      ToolError.conflict(
                          "No sound, older build of the index is kept. `selvedge skills index"
                              + " rebuild` makes a new one."));
      CommitMetadata notes;
      try (Snapshot snapshot = Snapshot.open(builds.folder(previous))) {
        notes = CommitMetadata.of(snapshot);
      }
      if (!encoders.suit(notes)) {
        throw ToolError.conflict(
            "Build "
                + previous
                + " was made without the encoder that the settings name. Set skills.encoder back"
                + " first, then roll back.");
      }
      try (Indexer indexer =
          new Indexer(
              EntryWriter.open(builds.folder(previous)),
              notes,
              catalog.get(),
              context.database(),
              progress)) {
        indexer.levelWords();
        if (encoders.configured().isPresent()) {
          indexer.attachCached();
        }
      }
      builds.use(previous);
    } catch (IOException e) {
      throw ToolError.io("roll the search index back", e);
    }
  }

  IndexVersions generations() {
    return generations.get();
  }

  /** Whether a build's checksums are right and it opens. */
  boolean isSound(int build) {
    Path folder = generations.get().folder(build);
    for (int attempt = 0; attempt < 3; attempt++) {
      try {
        IndexVersions.verify(folder);
        Snapshot.open(folder).close();
        return true;
      } catch (IOException | RuntimeException | InternalError e) {
        // A writer may have replaced a file since it was listed, so one failure proves nothing.
        log.debug("Build {} of the index failed its check", build, e);
      }
    }
    return false;
  }

  private boolean isSound() throws IOException {
    OptionalInt current = generations.get().current();
    return current.isPresent() && isSound(current.getAsInt()) && state().isPresent();
  }

  private void recover(Progress progress) throws IOException {
    latest.get().close();
    builds().recover(progress);
  }

  private Optional<State> state() throws IOException {
    Optional<Snapshot> last = latest.get().share();
    if (last.isEmpty()) {
      return Optional.empty();
    }
    try (Snapshot snapshot = last.get()) {
      return Optional.of(new State(CommitMetadata.of(snapshot), snapshot.size()));
    }
  }

  private State stateInUse() throws IOException {
    return state().orElseThrow(() -> new IOException("it does not open after being built"));
  }

  private Indexer indexer(State state, Progress progress) throws IOException {
    Path folder = generations.get().folder(generations.get().current().orElseThrow());
    return new Indexer(
        EntryWriter.open(folder), state.notes(), catalog.get(), context.database(), progress);
  }

  private IndexBuilds builds() {
    return new IndexBuilds(context, catalog, generations.get(), encoders);
  }

  private ProcessLock lock(Progress progress) {
    // Opening the catalog first makes the home, with the right permissions.
    requireNonNull(catalog.get());
    return ProcessLock.acquire(lockFile(), "Waiting for another process to index", progress);
  }

  private Path lockFile() {
    return context.folder().resolve("index.lock");
  }

  @Override
  public void close() {
    latest.ifMade(
        snapshot -> {
          try {
            snapshot.close();
          } catch (IOException e) {
            throw ToolError.io("close the search index", e);
          }
        });
  }
}
