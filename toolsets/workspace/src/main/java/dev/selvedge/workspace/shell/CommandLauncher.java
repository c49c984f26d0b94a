package dev.selvedge.workspace.shell;

import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.Call;
import dev.selvedge.api.Setting;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.formats.text.ControlCodes;
import dev.selvedge.io.process.Subprocess;
import dev.selvedge.workspace.access.ChildEnvironment;
import dev.selvedge.workspace.access.ProgramFinder;
import dev.selvedge.workspace.access.SandboxMode;
import dev.selvedge.workspace.access.Workspace;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Starts a command in the sandbox, or outside it with consent. It never falls back silently. */
public record CommandLauncher(
    ToolsetContext context, Sandboxes sandboxes, RunningCommands children) {
  public static final Setting<String> SHELL =
      new Setting<>(
          "terminal.shell",
          String.class,
          "",
          "The shell of the agent's commands; by default bash, or else sh");
  public static final Setting<Integer> TIMEOUT =
      new Setting<>(
          "terminal.timeout",
          Integer.class,
          120,
          "Seconds that a command of the agent may take, unless it asks for more");

  /**
   * Something to run.
   *
   * @param text the command or code, as the person is shown it
   * @param interpreter the program that reads {@code text} from its input; null for the shell
   * @param whyLeave the model's reason to leave the sandbox; null to stay
   */
  record Request(
      String text,
      @Nullable String interpreter,
      @Nullable String folder,
      @Nullable String whyLeave) {}

  /** Why this workspace's commands have no sandbox, if so. */
  public Optional<String> whyUnconfined(Workspace workspace) {
    if (workspace.mode() == SandboxMode.OFF) {
      return Optional.of("the sandbox is off");
    }
    return sandboxes.forFolder(workspace.root()) instanceof Sandbox.Missing missing
        ? Optional.of(missing.reason())
        : Optional.empty();
  }

  RunningCommand start(Request request, Workspace workspace, Call call) {
    if (request.text().isBlank() || request.text().contains("\0")) {
      throw ToolError.invalid("There is nothing to run, or it holds a NUL character.");
    }
    Path folder = workspace.boundary().readable(requireNonNullElse(request.folder(), ".")).path();
    if (!Files.isDirectory(folder)) {
      throw ToolError.notFound("There is no folder " + folder + " to run in.");
    }
    String interpreter = request.interpreter();
    List<String> program =
        interpreter == null
            ? List.of(shell(workspace), "-c", request.text())
            : List.of(interpreter, "-");
    String whyUnconfined = whyUnconfined(workspace).orElse(request.whyLeave());
    boolean sandboxed = whyUnconfined == null;
    new CommandApproval(context)
        .obtain(
            call,
            "Run this "
                + (interpreter == null ? "command" : interpreter + " code")
                + " in "
                + ControlCodes.oneLine(folder.toString()),
            request.text(),
            whyUnconfined,
            interpreter == null);
    Map<String, String> variables = ChildEnvironment.of(context, !sandboxed);
    // A session of its own keeps the command from our terminal, and lets one signal end all of it.
    Optional<Path> setsid = ProgramFinder.find(context.environment(), "setsid", workspace.root());
    List<String> words = new ArrayList<>(setsid.map(Path::toString).stream().toList());
    if (sandboxed) {
      words.addAll(sandboxes.forFolder(workspace.root()).prefix(workspace, folder, variables));
    }
    words.addAll(program);
    Subprocess command = Subprocess.of(words).variables(variables);
    return children.start(
        workspace, request.text(), command, folder, sandboxed, setsid.isPresent());
  }

  private String shell(Workspace workspace) {
    String chosen = context.setting(SHELL).strip();
    if (chosen.isEmpty()) {
      return ProgramFinder.find(context.environment(), "bash", workspace.root())
          .map(Path::toString)
          .orElse("/bin/sh");
    }
    return (chosen.contains("/")
            ? Optional.of(context.environment().resolve(chosen)).filter(Files::isExecutable)
            : ProgramFinder.find(context.environment(), chosen, workspace.root()))
        .orElseThrow(
            () ->
                ToolError.notFound(
                    "The setting "
                        + SHELL.key()
                        + " names "
                        + chosen
                        + ", which is no program here. Fix it with `selvedge config set`."))
        .toString();
  }
}
