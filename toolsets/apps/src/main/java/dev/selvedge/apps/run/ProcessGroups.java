package dev.selvedge.apps.run;

import static java.util.stream.Collectors.joining;

import dev.selvedge.api.Lazy;
import dev.selvedge.api.Resources;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.apps.config.AppConfig;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.ShellQuoting;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.io.file.AtomicFile;
import dev.selvedge.io.file.Folders;
import dev.selvedge.io.process.Subprocess;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The record of the process groups that were started here, and the means to stop them. */
final class ProcessGroups {
  private final ToolsetContext context;
  private final Lazy<Map<String, ProcessGroup>> groups = new Lazy<>(this::loadGroups);

  ProcessGroups(ToolsetContext context) {
    this.context = context;
  }

  List<ProcessGroup> all() {
    return List.copyOf(groups.get().values());
  }

  /** Forgets those that were told to stop, and have. Returns their tokens. */
  List<String> forgetEnded() {
    List<ProcessGroup> ended =
        all().stream()
            .filter(group -> group.retired() && !group.isAlive() && !isBeingStopped(group))
            .toList();
    ended.forEach(this::forget);
    return ended.stream().map(ProcessGroup::token).toList();
  }

  List<ProcessGroup> of(long app) {
    return groups.get().values().stream().filter(group -> group.app() == app).toList();
  }

  Subprocess leader(
      Path status, Duration grace, List<ProcessGroup> replaced, Path log, List<String> command) {
    List<String> arguments =
        new ArrayList<>(
            List.of(
                status.toString(),
                String.valueOf(grace.toMillis() / 100),
                replaced.stream().flatMap(group -> group.targets().stream()).collect(joining(" ")),
                replaced.stream()
                    .map(ProcessGroup::token)
                    .filter(token -> Files.exists(stopScript(token)))
                    .collect(joining(" ")),
                log.toString()));
    arguments.addAll(command);
    Path script = Folders.createPrivate(context.folder().resolve("run")).resolve("workload.sh");
    String text = Resources.text(ProcessGroups.class, "workload.sh");
    if (!Files.exists(script) || !Texts.read(script, 1 << 16).equals(text)) {
      AtomicFile.write(script, text);
    }
    return Subprocess.of(
            DetachedProcesses.shell(". " + ShellQuoting.quote(script.toString()), arguments))
        .discardOutput();
  }

  /** Starts stopping them, and returns the process that sees it through. */
  Optional<Process> stop(List<ProcessGroup> stopping, Duration grace) {
    if (stopping.isEmpty()) {
      return Optional.empty();
    }
    try {
      Process stopper =
          leader(statusFile("none"), grace, stopping, Path.of("/dev/null"), List.of()).start();
      try (OutputStream permission = stopper.getOutputStream()) {
        permission.write('\n');
      }
      save(null, stopping);
      return Optional.of(stopper);
    } catch (IOException e) {
      throw ToolError.io("stop the workload", e);
    }
  }

  /** Stops every workload, each in its own time, and returns when all are gone. */
  int stopAll(Function<Long, Duration> graceOf) {
    List<ProcessGroup> all = List.copyOf(groups.get().values());
    int running = (int) all.stream().filter(ProcessGroup::isAlive).count();
    all.stream().collect(Collectors.groupingBy(ProcessGroup::app)).entrySet().stream()
        .flatMap(app -> stop(app.getValue(), graceOf.apply(app.getKey())).stream())
        .toList()
        .forEach(stopper -> stopper.onExit().join());
    if (Files.isDirectory(context.folder())) {
      all.forEach(this::forget);
    }
    return running;
  }

  Optional<Integer> exitStatus(ProcessGroup group) {
    Path file = statusFile(group.token());
    return Files.exists(file)
        ? Optional.of(Texts.read(file, 64).strip())
            .filter(text -> text.matches("\\d{1,3}"))
            .map(Integer::valueOf)
        : Optional.empty();
  }

  void save(@Nullable ProcessGroup started, List<ProcessGroup> retiring) {
    List<ProcessGroup> changed =
        Stream.concat(Stream.ofNullable(started), retiring.stream().map(ProcessGroup::retire))
            .toList();
    context
        .database()
        .change(
            sql ->
                changed.forEach(
                    group ->
                        sql.update(
                            "INSERT INTO app_process (token, process) VALUES (?, ?) ON CONFLICT"
                                + " (token) DO UPDATE SET process = excluded.process",
                            group.token(),
                            Json.compact(group))));
    changed.forEach(group -> groups.get().put(group.token(), group));
  }

  private void forget(ProcessGroup group) {
    context.database().update("DELETE FROM app_process WHERE token = ?", group.token());
    groups.get().remove(group.token());
    List.of(statusFile(group.token()), began(group)).forEach(Folders::delete);
  }

  /** One that was retired just before a kill may never have been signalled, so it is told again. */
  void adopt() {
    stop(
        groups.get().values().stream()
            .filter(group -> group.retired() && (group.isAlive() || isBeingStopped(group)))
            .toList(),
        AppConfig.USUAL_TIME_TO_STOP);
  }

  private Map<String, ProcessGroup> loadGroups() {
    return context
        .database()
        .list(
            "SELECT process FROM app_process",
            row -> Json.read(row.text("process"), ProcessGroup.class))
        .stream()
        .collect(Collectors.toConcurrentMap(ProcessGroup::token, group -> group));
  }

  Path statusFile(String token) {
    return context.folder().resolve("run").resolve(token);
  }

  Path stopScript(String token) {
    return Folders.createPrivate(context.folder().resolve("run")).resolve(token + ".stop");
  }

  /** A container may outlive its client, so its script stays until it has been run to its end. */
  private boolean isBeingStopped(ProcessGroup group) {
    return Files.exists(statusFile(group.token() + ".stop"));
  }

  Path began(ProcessGroup group) {
    return statusFile(group.token() + ".began");
  }
}
