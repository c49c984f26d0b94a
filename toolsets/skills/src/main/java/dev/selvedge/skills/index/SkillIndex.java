package dev.selvedge.skills.index;

import static java.util.Objects.requireNonNull;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Lazy;
import dev.selvedge.api.Progress;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.formats.file.ProcessLock;
import dev.selvedge.formats.time.Elapsed;
import dev.selvedge.search.encoder.EncoderFailure;
import dev.selvedge.search.index.Generations;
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

  /** A search embeds at most this many skills itself, which covers the built-in ones. */
  private static final int MAX_EMBEDDED_BY_SEARCH = 32;

  /** How often a search looks again for vectors that were missing. */
  private static final Duration RETRY = Duration.ofSeconds(30);

  private static final Duration PATIENCE = Duration.ofSeconds(10);
  private static final Duration POLL = Duration.ofMillis(50);

  /** Work on one snapshot. It may be run a second time, after a repair. */
  @FunctionalInterface
  public interface Reading<T> {
    T apply(Snapshot snapshot) throws IOException;
  }

  private record State(Notes notes, int size, int unembedded) {}

  private final ToolsetContext context;
  private final Supplier<Catalog> catalog;
  private final Encoders encoders;
  private final BooleanSupplier addIsRunning;
  private final Lazy<Generations> generations;
  private final Lazy<LatestSnapshot> latest;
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
    this.generations = new Lazy<>(() -> new Generations(context.folder().resolve("index")));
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
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    for (boolean mended = false; ; ) {
      Optional<Snapshot> last = latest.get().share();
      boolean worthWaiting =
          last.isEmpty() || (isAlmostReady(last.get()) && System.nanoTime() < deadline);
      if (last.isPresent()) {
        if (mended || !Files.isWritable(context.folder()) || !needsWork(last.get(), generation)) {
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
      } else if (worthWaiting) {
        progress.report("Waiting for the search index", 0, 0);
        progress.checkCancelled();
        LockSupport.parkNanos(POLL.toNanos());
        continue;
      }
      mended = true;
    }
  }

  /** As on a new home, where another search is giving the built-in skills their vectors. */
  private static boolean isAlmostReady(Snapshot snapshot) {
    return snapshot.unembedded() > 0 && snapshot.size() <= MAX_EMBEDDED_BY_SEARCH;
  }

  private boolean needsWork(Snapshot snapshot, long generation) {
    Notes notes = Notes.of(snapshot);
    if (notes.generation() != generation) {
      // An add indexes what it published when it is done, and a search should not wait on that.
      return !addIsRunning.getAsBoolean();
    }
    boolean lacksVectors =
        snapshot.unembedded() > 0 || !notes.space().equals(encoders.configured().space());
    return lacksVectors && !Elapsed.isUnder(RETRY, lastTry, context.clock().instant());
  }

  private void mendQuickly(Progress progress) throws IOException {

    if (state().isEmpty()) {
      recover(progress);
    }
    State state = stateInUse();
    ChosenEncoder configured = encoders.configured();
    try {
      try (Indexer indexer = indexer(state, progress)) {
        indexer.levelWords();
        int missing = indexer.attachCached().size();
        Optional<ChosenEncoder> encoder = encoders.forSpace(state.notes().space());
        if (missing <= MAX_EMBEDDED_BY_SEARCH && encoder.isPresent() && !encoder.get().isRemote()) {
          indexer.levelVectors(encoder.get());
        }
      }
      if (!state.notes().space().equals(configured.space())
          && !configured.isRemote()
          && stateInUse().size() <= MAX_EMBEDDED_BY_SEARCH) {
        builds().rebuild(configured, 0, progress);
      }
    } catch (EncoderFailure e) {
      log.debug("The search will say that it went without the encoder", e);
    }
    lastTry = context.clock().instant();
  }

  /** Returns when every skill is searchable by words and, if the encoder works, by meaning. */
  public void catchUp(Progress progress) {
    try (ProcessLock _ = lock(progress)) {
      if (!isSound()) {
        recover(progress);
      }
      State state = stateInUse();
      ChosenEncoder configured = encoders.configured();
      boolean sameEncoder = state.notes().space().equals(configured.space());
      try (Indexer indexer = indexer(state, progress)) {
        indexer.levelWords();
        if (sameEncoder) {
          indexer.levelVectors(configured);
        }
      }
      if (!sameEncoder) {
        builds().rebuild(configured, 0, progress);
      }
    } catch (EncoderFailure e) {
      log.warn(
          "{} New skills are found by their words alone until `selvedge skills sync` succeeds.",
          e.getMessage());
    } catch (IOException e) {
      throw ToolError.io("write the search index", e);
    }
  }

  void rebuild(boolean allowSmaller, Progress progress) {
    try (ProcessLock _ = lock(progress)) {
      OptionalInt damaged = isSound() ? OptionalInt.empty() : generations.get().current();
      int size = allowSmaller ? 0 : state().map(State::size).orElse(0);
      ChosenEncoder encoder = encoders.configured();
      builds().rebuild(encoder, size, progress);
      damaged.ifPresent(generations.get()::discard);
      if (!addIsRunning.getAsBoolean()) {
        new VectorCache(context.database(), encoder.space()).prune();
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
      Generations builds = generations.get();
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
      Notes notes;
      try (Snapshot snapshot = Snapshot.open(builds.folder(previous))) {
        notes = Notes.of(snapshot);
      }
      if (!notes.space().equals(encoders.configured().space())) {
        throw ToolError.conflict(
            "Build "
                + previous
                + " was made with another encoder, "
                + notes.space()
                + ". Set skills.encoder back first, then roll back.");
      }
      try (Indexer indexer =
          new Indexer(
              builds.folder(previous), notes, catalog.get(), context.database(), progress)) {
        indexer.levelWords();
        indexer.attachCached();
      }
      builds.use(previous);
    } catch (IOException e) {
      throw ToolError.io("roll the search index back", e);
    }
  }

  Generations generations() {
    return generations.get();
  }

  /** Whether a build's checksums are right and it opens. */
  boolean isSound(int build) {
    Path folder = generations.get().folder(build);
    for (int attempt = 0; attempt < 3; attempt++) {
      try {
        Generations.verify(folder);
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
    builds().recover(encoders.configured(), progress);
  }

  private Optional<State> state() throws IOException {
    Optional<Snapshot> last = latest.get().share();
    if (last.isEmpty()) {
      return Optional.empty();
    }
    try (Snapshot snapshot = last.get()) {
      return Optional.of(new State(Notes.of(snapshot), snapshot.size(), snapshot.unembedded()));
    }
  }

  private State stateInUse() throws IOException {
    return state().orElseThrow(() -> new IOException("it does not open after being built"));
  }

  private Indexer indexer(State state, Progress progress) throws IOException {
    Path folder = generations.get().folder(generations.get().current().orElseThrow());
    return new Indexer(folder, state.notes(), catalog.get(), context.database(), progress);
  }

  private Builds builds() {
    return new Builds(context, catalog, generations.get());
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
