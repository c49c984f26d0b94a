package dev.selvedge.apps.run;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A local process group that the supervisor started, in the form in which it is stored.
 *
 * @param leaderStarted tells its leader from a later process with the same id
 * @param folder the name of the release's folder that it runs in, if it runs in one
 * @param retired whether it has been told to stop, and is only waited for
 */
record ProcessGroup(
    String token,
    long app,
    int replica,
    long launch,
    long pid,
    Instant leaderStarted,
    @Nullable Integer port,
    @Nullable String folder,
    int restarts,
    int quickExits,
    @Nullable Integer lastExit,
    boolean retired) {
  /** Two JVMs may place the machine's boot, and so any process's start, a moment apart. */
  private static final Duration TOLERANCE = Duration.ofSeconds(3);

  /** The replica that serves while the others are replaced. */
  static final int STAND_IN = -1;

  ProcessGroup retire() {
    return new ProcessGroup(
        token,
        app,
        replica,
        launch,
        pid,
        leaderStarted,
        port,
        folder,
        restarts,
        quickExits,
        lastExit,
        true);
  }

  /** A leader that nobody has reaped still has its id, but has ended. */
  boolean isAlive() {
    return leader().isPresent() && !isZombie(pid);
  }

  /** What to signal in order to stop it: the group, and any descendant that has left the group. */
  List<String> targets() {
    if (leader().isEmpty() && ProcessHandle.of(pid).isPresent()) {
      return List.of();
    }
    return Stream.concat(
            Stream.of("-" + pid),
            leader().stream()
                .flatMap(ProcessHandle::descendants)
                .map(child -> String.valueOf(child.pid())))
        .toList();
  }

  private Optional<ProcessHandle> leader() {
    return ProcessHandle.of(pid)
        .filter(
            process ->
                process
                    .info()
                    .startInstant()
                    .map(
                        started ->
                            Duration.between(started, leaderStarted).abs().compareTo(TOLERANCE)
                                <= 0)
                    .orElse(false));
  }

  private static boolean isZombie(long pid) {
    try {
      String status = Files.readString(Path.of("/proc", String.valueOf(pid), "stat"));
      return status.startsWith(") Z", status.lastIndexOf(')'));
    } catch (IOException _) {
      return false;
    }
  }
}
