package dev.selvedge.workspace;

import dev.selvedge.api.Check;
import dev.selvedge.api.Setting;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Toolset;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.workspace.edit.EditTools;
import dev.selvedge.workspace.place.Boundary;
import dev.selvedge.workspace.place.ChildEnvironment;
import dev.selvedge.workspace.place.Workspaces;
import dev.selvedge.workspace.read.ReadFile;
import dev.selvedge.workspace.read.SearchFiles;
import dev.selvedge.workspace.session.SessionTools;
import dev.selvedge.workspace.shell.Children;
import dev.selvedge.workspace.shell.Consent;
import dev.selvedge.workspace.shell.ProcessTool;
import dev.selvedge.workspace.shell.Runner;
import dev.selvedge.workspace.shell.Sandboxes;
import dev.selvedge.workspace.shell.ShellTools;
import dev.selvedge.workspace.web.Speech;
import java.util.ArrayList;
import java.util.List;

/** The workspace toolset: its tools, settings and checks. */
public final class WorkspaceToolset implements Toolset {
  public static final String NAME = "workspace";

  private final ToolsetContext context;
  private final Children children = new Children();
  private final Workspaces workspaces;
  private final Sandboxes sandboxes;

  public WorkspaceToolset(ToolsetContext context) {
    this.context = context;
    this.workspaces = new Workspaces(context, children::endAll);
    this.sandboxes = new Sandboxes(context.environment());
  }

  @Override
  public List<Tool<?, ?>> tools() {
    Runner runner = new Runner(context, sandboxes, children);
    List<Tool<?, ?>> tools = new ArrayList<>();
    tools.add(new ReadFile(context, workspaces).tool());
    tools.add(new SearchFiles(context, workspaces).tool());
    tools.addAll(new EditTools(context, workspaces).tools());
    tools.addAll(new ShellTools(context, workspaces, runner).tools());
    tools.add(new ProcessTool(context, workspaces, children).tool());
    tools.add(new Speech(context, workspaces).tool());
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
                Runner.SHELL,
                Runner.TIMEOUT,
                ChildEnvironment.PASSTHROUGH.setting(),
                Boundary.ALLOWED_ROOTS.setting(),
                Boundary.HIDDEN.setting(),
                Consent.ALLOWED.setting(),
                Consent.ASKED.setting(),
                Consent.BLOCKED.setting()));
    settings.addAll(Speech.settings());
    return settings;
  }

  @Override
  public List<Check> checks() {
    return List.of(sandboxes.check());
  }

  @Override
  public void close() {
    workspaces.close();
    children.close();
  }
}
