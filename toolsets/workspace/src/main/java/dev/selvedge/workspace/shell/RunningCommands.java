package dev.selvedge.workspace.shell;

import dev.selvedge.api.Lazy;
import dev.selvedge.api.ToolError;
import dev.selvedge.io.process.Subprocess;
import dev.selvedge.workspace.access.Workspace;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;

/** Starts commands and keeps track of them, so that none outlives its workspace. */
public final class RunningCommands implements AutoCloseable {
  private static final int MAX_RUNNING = 32;
  private static final int ENDED_KEPT = 32;

  private final Map<Workspace, List<RunningCommand>> byWorkspace = new ConcurrentHashMap<>();
  private final AtomicInteger ids = new AtomicInteger();

  /** Linux ties bubblewrap's life to the thread that started it, so that thread must last. */
  private final Lazy<ExecutorService> starter =
      new Lazy<>(
          () ->
              Executors.newSingleThreadExecutor(
                  Thread.ofPlatform().daemon().name("command-starter").factory()));

  synchronized RunningCommand start(
      Workspace workspace, Subprocess command, RunningCommand.Setup setup) {
    List<RunningCommand> children =
        byWorkspace.computeIfAbsent(workspace, _ -> new CopyOnWriteArrayList<>());
    if (children.stream().filter(RunningCommand::isRunning).count() >= MAX_RUNNING) {
      throw ToolError.conflict(
          MAX_RUNNING + " commands are running already. End one with process.");
    }
    children.removeAll(
        children.reversed().stream().filter(child -> !child.isRunning()).skip(ENDED_KEPT).toList());
    int id = ids.incrementAndGet();
    Path log = workspace.outputs().resolve(id + ".log");
    RunningCommand child =
        CompletableFuture.supplyAsync(
                () -> spawn(setup.sandboxed() ? command : command.mergeErrors()), starter.get())
            .join()
            .map(process -> new RunningCommand(id, process, setup, log))
            .orElseThrow(
                () ->
                    ToolError.invalid(
                        "Could not start "
                            + command.program()
                            + ". Check that it and the folder exist."));
    children.add(child);
    return child;
  }

  List<RunningCommand> of(Workspace workspace) {
    return List.copyOf(byWorkspace.getOrDefault(workspace, List.of()));
  }

  void forget(Workspace workspace, RunningCommand child) {
    Optional.ofNullable(byWorkspace.get(workspace)).ifPresent(children -> children.remove(child));
  }

  public long running(Workspace workspace) {
    return of(workspace).stream().filter(RunningCommand::isRunning).count();
  }

  public void endAll(Workspace workspace) {
    Optional.ofNullable(byWorkspace.remove(workspace))
        .ifPresent(children -> children.forEach(RunningCommand::kill));
  }

  @Override
  public void close() {
    byWorkspace.keySet().forEach(this::endAll);
    starter.ifMade(ExecutorService::shutdown);
  }

  private static Optional<Process> spawn(Subprocess command) {
    try {
      return Optional.of(command.start());
    } catch (IOException _) {
      return Optional.empty();
    }
  }
}
