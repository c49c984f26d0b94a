package dev.selvedge.workspace.shell;

import static java.util.stream.Collectors.joining;

import dev.selvedge.api.Doc;
import dev.selvedge.api.Untrusted;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How a command stands, and what it printed since the last report. */
record CommandStatus(
    @Doc("How it stands") Status status,
    @Doc("Its exit code, once it has ended by itself") @Nullable Integer exitCode,
    @Doc("The end of its output and errors, in their order") @Untrusted String output,
    @Doc("Whether it ran in the sandbox") boolean sandboxed,
    @Doc("Names a background command to the process tool") @Nullable Integer processId,
    @Doc("The first lines that name a failure, if it failed") @Untrusted List<String> failure,
    @Doc("What the sandbox refused, and what became of its processes") @Untrusted
        List<String> notes) {
  private static final Pattern CONFINED =
      Pattern.compile("(?i)read-only file system|EROFS|operation not permitted|resource busy");
  private static final Pattern OFFLINE =
      Pattern.compile(
          "(?i)network is unreachable|could not resolve host|name"
              + " resolution|ENOTFOUND|EAI_AGAIN|UnknownHost");

  private static final String LEAVING =
      " If the task needs more, call terminal with unsandboxed and a reason, and the user is"
          + " asked.";

  enum Status {
    RUNNING,
    EXITED,
    TIMED_OUT,
    KILLED
  }

  static CommandStatus of(RunningCommand child, boolean background) {
    Status status =
        child.isRunning()
            ? Status.RUNNING
            : !child.wasKilled() ? Status.EXITED : background ? Status.KILLED : Status.TIMED_OUT;
    Integer exitCode =
        status == Status.EXITED
            ? Integer.valueOf(child.exitCode())
            : child.detachedWith().orElse(null);
    boolean failed = exitCode != null && exitCode != 0;
    String output = child.output().take();
    List<String> notes = new ArrayList<>(child.takeNotes());
    if (failed && child.isSandboxed()) {
      if (CONFINED.matcher(output).find() && child.isReadOnly()) {
        notes.add("The workspace is read-only for commands, as it is in plan mode.");
      } else if (CONFINED.matcher(output).find()) {
        notes.add(
            "The sandbox may be the cause: git's hooks and settings and all outside the workspace"
                + " are read-only. So is .git for a background command, for one without git in it,"
                + " and for one that names .git or sweeps over files, so run git by itself."
                + LEAVING);
      } else if (OFFLINE.matcher(output).find()) {
        notes.add(
            "The sandbox may be the cause: "
                + (child.hasProxy()
                    ? "its only way out is the HTTP proxy in $HTTPS_PROXY."
                    : "here it has no network, and each command has its own localhost.")
                + LEAVING);
      }
    }
    return new CommandStatus(
        status,
        exitCode,
        output,
        child.isSandboxed(),
        background ? child.id() : null,
        failed ? child.output().failureLines() : List.of(),
        notes);
  }

  String say() {
    boolean failed = exitCode != null && exitCode != 0;
    String ending =
        switch (status) {
          case RUNNING ->
              (exitCode == null
                      ? "[Running"
                      : "[Exit code " + exitCode + ". What it started goes on running")
                  + " as process "
                  + processId
                  + ". The process tool shows more, waits for it or kills it.]";
          case TIMED_OUT ->
              "[Killed, because its time was up. Give a longer timeout, or run it in the"
                  + " background.]";
          case KILLED -> "[Killed.]";
          case EXITED ->
              failed || output.isEmpty() || processId != null
                  ? "[Exit code " + exitCode + ".]"
                  : "";
        };
    String earlier = failure.stream().filter(line -> !output.contains(line)).collect(joining("\n"));
    return Stream.concat(
            Stream.of(
                earlier.isEmpty() ? "" : "[Earlier lines that name a failure:]\n" + earlier,
                output,
                ending),
            notes.stream().map(note -> "[" + note + "]"))
        .filter(part -> !part.isEmpty())
        .collect(joining("\n"));
  }
}
