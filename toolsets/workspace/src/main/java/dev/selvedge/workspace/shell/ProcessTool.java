package dev.selvedge.workspace.shell;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.selvedge.api.Call;
import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.Range;
import dev.selvedge.api.Role;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Tool.Trait;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.api.Untrusted;
import dev.selvedge.api.WorkspaceTools;
import dev.selvedge.formats.text.ControlCodes;
import dev.selvedge.formats.text.CredentialRedactor;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.workspace.access.Workspaces;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Looks after the commands that run in the background. */
public record ProcessTool(ToolsetContext context, Workspaces workspaces, RunningCommands children) {
  enum Action {
    LIST,
    POLL,
    LOG,
    WAIT,
    WRITE,
    KILL
  }

  record Input(
      @Doc("list them; poll (or log) for new output; wait for the end; write to its input; or kill")
          Action action,
      @Doc("The id that terminal gave") @Nullable Integer processId,
      @Doc("With write: the text, with a line end if one is wanted") @Range(max = 100_000)
          @Nullable String data,
      @Doc("With write: end its input after this") boolean close,
      @Doc("With wait: the most seconds to wait; it is left running after that")
          @Range(min = 1, max = ShellTools.MAX_SECONDS)
          @Nullable Integer timeout) {}

  record Listed(
      @Doc("Its id") int processId,
      @Doc("The start of its command") @Untrusted String command,
      @Doc("Whether it still runs") boolean running) {}

  record Output(
      @Doc("The one that was named") @Nullable CommandStatus process,
      @Doc("With list: all of this conversation") List<Listed> processes) {}

  public Tool<?, ?> tool() {
    return Tool.named("process", Input.class, Output.class)
        .kind(Tool.Kind.EXECUTE)
        .description(
            "Lists, reads, waits for, writes to or kills the commands that terminal started in the"
                + " background. Each call gives the output since the last one.")
        .effect(Effect.WRITE)
        .role(Role.OPERATOR)
        .traits(Trait.LOCAL_ONLY)
        .text(ProcessTool::say)
        .handler(this::act);
  }

  private Output act(Input input, Call call) {
    List<RunningCommand> all = children.of(workspaces.of(call));
    if (input.action() == Action.LIST) {
      return new Output(
          null,
          all.stream()
              .map(
                  child ->
                      new Listed(
                          child.id(),
                          Texts.shorten(
                              CredentialRedactor.redact(ControlCodes.oneLine(child.label())), 200),
                          child.isRunning()))
              .toList());
    }
    RunningCommand child =
        all.stream()
            .filter(each -> Objects.equals(each.id(), input.processId()))
            .findFirst()
            .orElseThrow(
                () ->
                    ToolError.notFound(
                        "Give the process_id of a background command of this conversation. The"
                            + " action list shows them; none outlives the agent."));
    switch (input.action()) {
      case WAIT ->
          child.await(
              Duration.ofSeconds(
                  input.timeout() != null
                      ? input.timeout()
                      : context.setting(CommandLauncher.TIMEOUT)),
              false,
              call);
      case WRITE -> {
        if (workspaces.of(call).editing() == WorkspaceTools.Mode.PLAN) {
          throw ToolError.forbidden(
              "In plan mode nothing is typed into a command, which could still change files.");
        }
        write(child, input, call);
      }
      case KILL -> child.kill();
      case LIST, POLL, LOG -> child.await(Duration.ofMillis(100), false, call);
    }
    return new Output(CommandStatus.of(child, true), List.of());
  }

  /**
   * What is typed into a shell or an interpreter is a command too, so it needs the same consent.
   */
  private void write(RunningCommand child, Input input, Call call) {
    if (!child.isRunning()) {
      throw ToolError.conflict(
          "Process " + child.id() + " has ended. The action poll shows its last output.");
    }
    String data = requireNonNullElse(input.data(), "");
    if (!data.isEmpty()) {
      new CommandApproval(context)
          .obtain(
              call,
              "Type this into `" + Texts.shorten(ControlCodes.oneLine(child.label()), 200) + "`",
              data,
              child.isSandboxed() ? null : "that command is not confined",
              false);
    }
    child.send(data, input.close());
    child.await(Duration.ofMillis(200), false, call);
  }

  private static String say(Output output) {
    if (output.process() != null) {
      return output.process().say();
    }
    return output.processes().isEmpty()
        ? "There are no background commands."
        : output.processes().stream()
            .map(
                each ->
                    each.processId()
                        + (each.running() ? " running: " : " ended: ")
                        + each.command())
            .collect(joining("\n"));
  }
}
