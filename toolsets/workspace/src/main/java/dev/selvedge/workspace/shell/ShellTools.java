package dev.selvedge.workspace.shell;

import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.Call;
import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Range;
import dev.selvedge.api.Role;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Tool.Trait;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.api.WorkspaceTools;
import dev.selvedge.formats.text.ControlCodes;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.workspace.access.Workspace;
import dev.selvedge.workspace.access.Workspaces;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The tools that run a command or a piece of code. */
public record ShellTools(ToolsetContext context, Workspaces workspaces, CommandLauncher runner) {
  static final int MAX_SECONDS = 3_600;

  /** Long enough for a background command that fails at once to say so. */
  private static final Duration FIRST_LOOK = Duration.ofMillis(200);

  record Terminal(
      @Doc("The shell command") @Range(max = 30_000) String command,
      @Doc("The folder to run in; by default the workspace") @Nullable String workdir,
      @Doc("Seconds after which it is killed; 120 unless the user set otherwise")
          @Range(min = 1, max = MAX_SECONDS)
          @Nullable Integer timeout,
      @Doc("Leave it running, with no timeout, and give an id for the process tool")
          boolean background,
      @Doc("Ask the user to let this one command run outside the sandbox") boolean unsandboxed,
      @Doc("With unsandboxed: why, in a sentence for the user") @Nullable String reason) {}

  record Code(
      @Doc("The program; print what you want to see") @Range(max = 30_000) String code,
      @Doc("python (the default), javascript, bash, ruby or perl") @Nullable String language,
      @Doc("Seconds after which it is killed; 120 unless the user set otherwise")
          @Range(min = 1, max = MAX_SECONDS)
          @Nullable Integer timeout) {}

  public List<Tool<?, ?>> tools() {
    return List.of(
        declare(WorkspaceTools.TERMINAL, Terminal.class)
            .kind(Tool.Kind.EXECUTE)
            .description(
                "Runs a shell command in the workspace and gives the end of its output. Each call"
                    + " is a new shell with no input, so cd and variables do not carry over. Use"
                    + " read_file, search_files and patch for files, since their edits can be"
                    + " undone.")
            .traits(Trait.ALWAYS_LOADED)
            .handler(this::terminal),
        declare("execute_code", Code.class)
            .kind(Tool.Kind.EXECUTE)
            .traits(Trait.MAIN_AGENT_ONLY)
            .description(
                "Runs a short program in the workspace, in the same sandbox as terminal, and gives"
                    + " what it prints. Nothing is kept between calls but files.")
            .handler(this::execute));
  }

  private static <I> Tool.Builder<I, CommandStatus> declare(String name, Class<I> input) {
    return Tool.named(name, input, CommandStatus.class)
        .effect(Effect.DESTRUCTIVE)
        .role(Role.OPERATOR)
        .traits(Trait.LOCAL_ONLY)
        .text(CommandStatus::say);
  }

  private CommandStatus terminal(Terminal input, Call call) {
    Workspace workspace = workspaces.of(call);
    String whyLeave =
        !input.unsandboxed()
            ? null
            : input.reason() == null
                ? "the model asks for that"
                : "the model says: " + Texts.shorten(ControlCodes.oneLine(input.reason()), 200);
    RunningCommand child =
        runner.start(
            new CommandLauncher.Request(
                input.command(), null, input.workdir(), whyLeave, input.background()),
            workspace,
            call);
    if (input.background()) {
      awaitOrKill(child, FIRST_LOOK, call);
      return CommandStatus.of(child, true);
    }
    return finish(child, "", input.timeout(), workspace, call);
  }

  private CommandStatus execute(Code input, Call call) {
    String language =
        requireNonNullElse(input.language(), "python").strip().toLowerCase(Locale.ROOT);
    String interpreter =
        switch (language) {
          case "python", "python3", "py" -> "python3";
          case "javascript", "js", "node", "nodejs" -> "node";
          case "ruby", "rb" -> "ruby";
          case "perl" -> "perl";
          case "bash", "sh", "shell" -> null;
          default ->
              throw ToolError.invalid(
                  "The language is python, javascript, bash, ruby or perl. For another, write a"
                      + " file and run it with terminal.");
        };
    Workspace workspace = workspaces.of(call);
    RunningCommand child =
        runner.start(
            new CommandLauncher.Request(input.code(), interpreter, null, null, false),
            workspace,
            call);
    return finish(child, interpreter == null ? "" : input.code(), input.timeout(), workspace, call);
  }

  private CommandStatus finish(
      RunningCommand child,
      String input,
      @Nullable Integer timeout,
      Workspace workspace,
      Call call) {
    boolean livesOn = false;
    try {
      child.send(input, true);
      awaitOrKill(
          child,
          Duration.ofSeconds(timeout != null ? timeout : context.setting(CommandLauncher.TIMEOUT)),
          call);
      livesOn = child.detachedWith().isPresent();
    } finally {
      if (!livesOn) {
        child.kill();
        runner.children().forget(workspace, child);
      }
    }
    return CommandStatus.of(child, livesOn);
  }

  private static void awaitOrKill(RunningCommand child, Duration timeout, Call call) {
    try {
      child.await(timeout, true, call);
    } catch (ToolError e) {
      child.kill();
      if (e.code() != ErrorCode.CANCELLED) {
        throw e;
      }
      String output = child.output().take();
      throw new ToolError(
          e.code(),
          "The user cancelled the command, and it was killed. "
              + (output.isEmpty() ? "It had printed nothing." : "Its output so far:\n" + output),
          e);
    }
  }
}
