package dev.selvedge.plugins.run;

import dev.selvedge.api.ToolsetContext;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.io.file.Folders;
import dev.selvedge.io.process.Subprocess;
import dev.selvedge.plugins.discovery.DiscoveredPlugin;
import dev.selvedge.plugins.discovery.PluginOrigin;
import dev.selvedge.plugins.discovery.PluginProcessFactory;
import dev.selvedge.plugins.discovery.Python;
import dev.selvedge.plugins.store.PluginPaths;
import java.util.List;

/** Starts a plugin of any kind that has code. */
record PluginLauncher(ToolsetContext context, Python python) {
  private static final int MAX_SCRIPT = 4 << 20;

  PluginConnection start(
      DiscoveredPlugin plugin, String chat, PluginConnection.Host betweenRequests) {
    List<String> command = plugin.declared().launch().command();
    return switch (plugin.declared().kind()) {
      case SCRIPT ->
          new ScriptSandbox(Texts.read(plugin.folder().resolve(command.getFirst()), MAX_SCRIPT));
      case TOOL_SERVER ->
          new PluginProcess(furnish(server(plugin, command), plugin, chat), betweenRequests);
      case HERMES ->
          new PluginProcess(furnish(hermes(plugin, chat), plugin, chat), betweenRequests);
      case SKILL -> throw new IllegalArgumentException("A skill has nothing to start");
    };
  }

  private Subprocess server(DiscoveredPlugin plugin, List<String> command) {
    String first = command.getFirst();
    String program = first.startsWith("./") ? plugin.folder().resolve(first).toString() : first;
    // Compiled files beside the code are not covered by the checksum, so none may be read.
    return PluginProcessFactory.scrubbed(context.environment(), List.of(program))
        .arguments(command.subList(1, command.size()))
        .variable("PYTHONPYCACHEPREFIX", places().cache().resolve("python").toString())
        .in(plugin.folder().resolve(plugin.declared().launch().folder()));
  }

  private Subprocess hermes(DiscoveredPlugin plugin, String chat) {
    return python
        .bridge()
        .arguments(
            List.of(
                plugin.origin() == PluginOrigin.PIP ? "entry-point" : "folder",
                plugin.name(),
                plugin.location()))
        .variable("HERMES_HOME", places().data(plugin.name(), chat).toString());
  }

  private Subprocess furnish(Subprocess builder, DiscoveredPlugin plugin, String chat) {
    builder.variables(plugin.grant().variables());
    plugin
        .declared()
        .launch()
        .variables()
        .forEach((name, value) -> builder.variable(name, plugin.grant().expand(value)));
    return builder.variable(
        "SELVEDGE_PLUGIN_DATA",
        Folders.createPrivate(places().data(plugin.name(), chat)).toString());
  }

  private PluginPaths places() {
    return new PluginPaths(context.folder());
  }
}
