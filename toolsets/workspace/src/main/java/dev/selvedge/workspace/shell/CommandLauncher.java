package dev.selvedge.workspace.shell;

import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.Call;
import dev.selvedge.api.Setting;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.api.WorkspaceTools;
import dev.selvedge.formats.text.ControlCodes;
import dev.selvedge.formats.text.EnvironmentAllowlist;
import dev.selvedge.io.process.Subprocess;
import dev.selvedge.workspace.access.ChildEnvironment;
import dev.selvedge.workspace.access.ProgramFinder;
import dev.selvedge.workspace.access.SandboxMode;
import dev.selvedge.workspace.access.Workspace;
import dev.selvedge.workspace.network.SandboxNetwork;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Starts a command in the sandbox, or outside it with consent. It never falls back silently. */
public record CommandLauncher(
    ToolsetContext context,
    Sandboxes sandboxes,
    SandboxNetworks networks,
    RunningCommands children) {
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
      @Nullable String whyLeave,
      boolean background) {}

  /** Why this workspace's commands have no sandbox, if so. */
  public Optional<String> whyUnconfined(Workspace workspace) {
    if (workspace.mode() == SandboxMode.OFF) {
      return Optional.of("the sandbox is off");
    }
    return sandboxes.forFolder(workspace.root()) instanceof Sandbox.Missing missing
        ? Optional.of(missing.reason())
        : Optional.empty();
  }

  public boolean hasNetwork(Workspace workspace) {
    return networks.isPossible(workspace, sandboxes.forFolder(workspace.root()));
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
    if (!sandboxed && call.caller().isModel() && workspace.editing() == WorkspaceTools.Mode.PLAN) {
      throw ToolError.forbidden(
          "In plan mode no command runs outside the sandbox. Put the step in your plan.");
    }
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
    Optional<GitGuard> git = Optional.empty();
    Optional<SandboxNetwork> network = Optional.empty();
    if (sandboxed) {
      Sandbox sandbox = sandboxes.forFolder(workspace.root());
      git = Optional.of(new GitGuard(request, workspace));
      PackageManagers.configure(
          variables, sandbox.cacheOf(workspace), workspace, context.environment());
      network = networks.of(workspace, sandbox);
      if (network.isPresent()) {
        network.get().standInForLocalServers();
        network.get().addProxyTo(variables);
        words.addAll(network.get().enter());
      }
      words.addAll(
          sandbox.prefix(
              new Sandbox.Confinement(workspace, folder, git.get().access, network.isPresent()),
              variables));
    }
    words.addAll(program);
    try {
      git.ifPresent(GitGuard::begin);
      return children.start(
          workspace,
          Subprocess.of(words).variables(variables).in(folder),
          new RunningCommand.Setup(
              request.text(),
              sandboxed,
              setsid.isPresent(),
              git,
              network.map(_ -> networks.approvalsOf(workspace)),
              EnvironmentAllowlist.secretValues(context.environment())));
    } catch (ToolError e) {
      git.ifPresent(guard -> guard.end(true));
      throw e;
    }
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
