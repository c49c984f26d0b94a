package dev.selvedge.io.file;

import static java.util.Objects.requireNonNull;

import dev.selvedge.api.Progress;
import dev.selvedge.api.ToolError;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** A lock that one thread of one process holds at a time. A kill releases it. */
public final class ProcessLock implements AutoCloseable {
  /** Closing any channel to a file drops the whole process's lock, so only its holder opens one. */
  private static final Set<Path> HELD_HERE = ConcurrentHashMap.newKeySet();

  private static final Duration POLL = Duration.ofMillis(40);

  private final Path file;
  private final FileChannel channel;

  private ProcessLock(Path file, FileChannel channel) {
    this.file = file;
    this.channel = channel;
  }

  /** Waits for the lock, reporting {@code waitingFor} as the stage while another holds it. */
  public static ProcessLock acquire(Path file, String waitingFor, Progress progress) {
    while (true) {
      Optional<ProcessLock> lock = tryAcquire(file);
      if (lock.isPresent()) {
        return lock.get();
      }
      progress.pause(waitingFor, POLL);
    }
  }

  public static Optional<ProcessLock> tryAcquire(Path lockFile) {
    Path file = lockFile.toAbsolutePath().normalize();
    Folders.createPrivate(requireNonNull(file.getParent()));
    if (!HELD_HERE.add(file)) {
      return Optional.empty();
    }
    boolean held = false;
    try {
      FileChannel channel =
          FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
      try {
        held = channel.tryLock() != null;
        return held ? Optional.of(new ProcessLock(file, channel)) : Optional.empty();
      } finally {
        if (!held) {
          channel.close();
        }
      }
    } catch (IOException e) {
      throw ToolError.io("lock " + file, e);
    } finally {
      if (!held) {
        HELD_HERE.remove(file);
      }
    }
  }

  @Override
  public void close() {
    try {
      channel.close();
    } catch (IOException e) {
      throw ToolError.io("unlock " + file, e);
    } finally {
      HELD_HERE.remove(file);
    }
  }
}
