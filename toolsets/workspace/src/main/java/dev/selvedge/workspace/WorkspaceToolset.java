package dev.selvedge.workspace;

import dev.selvedge.api.DoctorCheck;
import dev.selvedge.api.Setting;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Toolset;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.workspace.access.ChildEnvironment;
import dev.selvedge.workspace.access.PathPolicy;
import dev.selvedge.workspace.access.Workspaces;
import dev.selvedge.workspace.edit.EditTools;
import dev.selvedge.workspace.network.HostApprovals;
import dev.selvedge.workspace.read.ReadFile;
import dev.selvedge.workspace.read.SearchFiles;
import dev.selvedge.workspace.session.SessionTools;
import dev.selvedge.workspace.session.UncommittedChanges;
import dev.selvedge.workspace.shell.CommandApproval;
import dev.selvedge.workspace.shell.CommandLauncher;
import dev.selvedge.workspace.shell.ProcessTool;
import dev.selvedge.workspace.shell.RunningCommands;
import dev.selvedge.workspace.shell.SandboxNetworks;
import dev.selvedge.workspace.shell.Sandboxes;
import dev.selvedge.workspace.shell.ShellTools;
import dev.selvedge.workspace.web.TextToSpeech;
import java.util.ArrayList;
import java.util.List;

/** The workspace toolset: its tools, settings and checks. */
public final class WorkspaceToolset implements Toolset {
  public static final String NAME = "workspace";

  private final ToolsetContext context;
  private final RunningCommands children = new RunningCommands();
  private final Workspaces workspaces;
  private final Sandboxes sandboxes;
  private final SandboxNetworks networks;

  public WorkspaceToolset(ToolsetContext context) {
    this.context = context;
    this.networks = new SandboxNetworks(context);
    this.workspaces =
        new Workspaces(
            context,
            workspace -> {
              children.endAll(workspace);
              networks.close(workspace);
            });
    this.sandboxes = new Sandboxes(context.environment());
  }

  @Override
  public List<Tool<?, ?>> tools() {
    CommandLauncher runner = new CommandLauncher(context, sandboxes, networks, children);
    List<Tool<?, ?>> tools = new ArrayList<>();
    tools.add(new ReadFile(context, workspaces).tool());
    tools.add(new SearchFiles(context, workspaces).tool());
    tools.addAll(new EditTools(context, workspaces).tools());
    tools.addAll(new ShellTools(context, workspaces, runner).tools());
    tools.add(new ProcessTool(context, workspaces, children).tool());
    tools.add(new TextToSpeech(context, workspaces).tool());
    tools.add(new UncommittedChanges(context, workspaces).tool());
    tools.addAll(new SessionTools(context, workspaces, runner).tools());
    return tools;
  }

  /** An MCP host has hands of its own, so these are offered only to one that asks for them. */
  @Override
  public boolean isConfigured() {
    return false;
  }

  @Override
  public List<Setting<?>> settings() {
    List<Setting<?>> settings =
        new ArrayList<>(
            List.of(
                Workspaces.WORKTREE,
                Workspaces.SANDBOX,
                CommandLauncher.SHELL,
                CommandLauncher.TIMEOUT,
                HostApprovals.ALLOWED.setting(),
                ChildEnvironment.PASSTHROUGH.setting(),
                PathPolicy.ALLOWED_ROOTS.setting(),
                PathPolicy.HIDDEN.setting(),
                CommandApproval.ALLOWED.setting(),
                CommandApproval.ASKED.setting(),
                CommandApproval.BLOCKED.setting()));
    settings.addAll(TextToSpeech.settings());
    return settings;
  }

  @Override
  public List<DoctorCheck> checks() {
    return List.of(sandboxes.check());
  }

  @Override
  public void close() {
    workspaces.close();
    children.close();
  }
}
