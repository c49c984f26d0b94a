package dev.selvedge.plugins.run;

import dev.selvedge.api.ToolsetContext;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.io.file.Folders;
import dev.selvedge.plugins.discovery.Found;
import dev.selvedge.plugins.discovery.Origin;
import dev.selvedge.plugins.discovery.Programs;
import dev.selvedge.plugins.discovery.Python;
import dev.selvedge.plugins.store.Places;
import java.util.List;
import java.util.Map;

/** Starts a plugin of any kind that has code. */
record Starter(ToolsetContext context, Python python) {
  private static final int MAX_SCRIPT = 4 << 20;

  Link start(Found plugin, String chat, Link.Host betweenRequests) {
    List<String> command = plugin.declared().launch().command();
    return switch (plugin.declared().kind()) {
      case SCRIPT ->
          new Sandbox(Texts.read(plugin.folder().resolve(command.getFirst()), MAX_SCRIPT));
      case TOOL_SERVER ->
          new Child(furnish(server(plugin, command), plugin, chat), betweenRequests);
      case HERMES -> new Child(furnish(hermes(plugin, chat), plugin, chat), betweenRequests);
      case SKILL -> throw new IllegalArgumentException("A skill has nothing to start");
    };
  }

  private ProcessBuilder server(Found plugin, List<String> command) {
    ProcessBuilder builder = Programs.scrubbed(context.environment(), command);
    if (command.getFirst().startsWith("./")) {
      builder.command().set(0, plugin.folder().resolve(command.getFirst()).toString());
    }
    // Compiled files beside the code are not covered by the checksum, so none may be read.
    builder.environment().put("PYTHONPYCACHEPREFIX", places().cache().resolve("python").toString());
    return builder.directory(plugin.folder().resolve(plugin.declared().launch().folder()).toFile());
  }

  private ProcessBuilder hermes(Found plugin, String chat) {
    ProcessBuilder builder = python.bridge();
    builder
        .command()
        .addAll(
            List.of(
                plugin.origin() == Origin.PIP ? "entry-point" : "folder",
                plugin.name(),
                plugin.location()));

    builder.environment().put("HERMES_HOME", places().data(plugin.name(), chat).toString());
    return builder;
  }

  private ProcessBuilder furnish(ProcessBuilder builder, Found plugin, String chat) {
    Map<String, String> variables = builder.environment();
    variables.putAll(plugin.grant().variables());
    plugin
        .declared()
        .launch()
        .variables()
        .forEach((name, value) -> variables.put(name, plugin.grant().expand(value)));
    variables.put(
        "SELVEDGE_PLUGIN_DATA",
        Folders.createPrivate(places().data(plugin.name(), chat)).toString());
    return builder;
  }

  private Places places() {
    return new Places(context.folder());
  }
}
