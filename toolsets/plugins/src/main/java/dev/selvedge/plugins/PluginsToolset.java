package dev.selvedge.plugins;

import dev.selvedge.api.DoctorCheck;
import dev.selvedge.api.Lazy;
import dev.selvedge.api.Setting;
import dev.selvedge.api.Tool;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.Toolset;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.api.agent.AgentHook;
import dev.selvedge.api.db.Migration;
import dev.selvedge.formats.text.ControlCodes;
import dev.selvedge.plugins.discovery.Python;
import dev.selvedge.plugins.hooks.PluginAgentHook;
import dev.selvedge.plugins.manage.EnableTools;
import dev.selvedge.plugins.manage.HubTools;
import dev.selvedge.plugins.manage.InspectTools;
import dev.selvedge.plugins.manage.InstallTools;
import dev.selvedge.plugins.manage.RunCommand;
import dev.selvedge.plugins.run.PluginRegistry;
import dev.selvedge.plugins.run.PluginTools;
import dev.selvedge.plugins.store.PluginPaths;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The plugins toolset: the operator's tools, and whatever the plugins themselves offer. */
public final class PluginsToolset implements Toolset {
  private final ToolsetContext context;
  private final Lazy<PluginRegistry> pluginRegistry;

  public PluginsToolset(ToolsetContext context) {
    this.context = context;
    this.pluginRegistry = new Lazy<>(() -> new PluginRegistry(context));
  }

  @Override
  public List<Tool<?, ?>> tools() {
    return Stream.of(
            new InspectTools(context, pluginRegistry).tools(),
            new InstallTools(context, pluginRegistry).tools(),
            new EnableTools(context, pluginRegistry).tools(),
            new HubTools(context).tools(),
            List.<Tool<?, ?>>of(new RunCommand(pluginRegistry).tool()))
        .flatMap(List::stream)
        .toList();
  }

  @Override
  public List<Tool<?, ?>> discoveredTools() {
    return new PluginTools(pluginRegistry.get()).all();
  }

  @Override
  public Optional<ToolError> whyMissing(String tool) {
    return new PluginTools(pluginRegistry.get()).whyMissing(tool);
  }

  @Override
  public List<AgentHook> hooks() {
    return List.of(new PluginAgentHook(pluginRegistry.get()));
  }

  @Override
  public Map<String, String> commandGroups() {
    return Map.of("plugins", "Install and manage plugins, which add tools, hooks and commands.");
  }

  /** Another program's plugins alone do not count: a host's model should not get them unasked. */
  @Override
  public boolean isConfigured() {
    return Files.exists(new PluginPaths(context.folder()).ledger())
        || !context.setting(PluginSettings.FOLDERS).folders().isEmpty()
        || Python.chosenIn(context).isPresent();
  }

  @Override
  public List<Setting<?>> settings() {
    return PluginSettings.ALL;
  }

  @Override
  public List<Migration> migrations() {
    return List.of(new Migration(PluginsToolset.class, "1-plugins.sql"));
  }

  @Override
  public List<DoctorCheck> checks() {
    return pluginRegistry.get().all().stream()
        .filter(runner -> runner.plugin().enabled() && !runner.isAvailable())
        .map(
            runner ->
                DoctorCheck.warning(
                    "plugin " + ControlCodes.oneLine(runner.plugin().name()),
                    ControlCodes.oneLine(runner.problem())))
        .toList();
  }

  @Override
  public void close() {
    pluginRegistry.ifMade(PluginRegistry::close);
  }
}
