package dev.selvedge.workspace.shell;

import static java.util.stream.Collectors.joining;

import dev.selvedge.api.Doc;
import dev.selvedge.api.Environment;
import dev.selvedge.api.Untrusted;
import dev.selvedge.formats.text.EnvironmentAllowlist;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How a command stands, and what it printed since the last report. */
record CommandStatus(
    @Doc("How it stands") Status status,
    @Doc("Its exit code, once it has ended by itself") @Nullable Integer exitCode,
    @Doc("The end of its output and errors, in their order") @Untrusted String output,
    @Doc("Whether it ran in the sandbox") boolean sandboxed,
    @Doc("Names a background command to the process tool") @Nullable Integer processId) {
  private static final Pattern CONFINED =
      Pattern.compile(
          "(?i)read-only file system|network is unreachable|could not resolve|name"
              + " resolution|ENOTFOUND|EAI_AGAIN|EROFS|operation not permitted|UnknownHost");

  enum Status {
    RUNNING,
    EXITED,
    TIMED_OUT,
    KILLED
  }

  static CommandStatus of(RunningCommand child, boolean background, Environment environment) {
    Status status =
        child.isRunning()
            ? Status.RUNNING
            : !child.wasKilled() ? Status.EXITED : background ? Status.KILLED : Status.TIMED_OUT;
    return new CommandStatus(
        status,
        status == Status.EXITED ? child.exitCode() : null,
        child.newOutput(EnvironmentAllowlist.secretValues(environment)),
        child.isSandboxed(),
        background ? child.id() : null);
  }

  String say() {
    boolean failed = exitCode != null && exitCode != 0;
    String ending =
        switch (status) {
          case RUNNING ->
              "[Running as process "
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
    String advice =
        failed && sandboxed && CONFINED.matcher(output).find()
            ? "[The sandbox may be the cause: it has no network, and .git and all outside the"
                + " workspace are read-only. If the task needs more, call terminal with"
                + " unsandboxed and a reason, and the user is asked.]"
            : "";
    return Stream.of(output, ending, advice).filter(part -> !part.isEmpty()).collect(joining("\n"));
  }
}
