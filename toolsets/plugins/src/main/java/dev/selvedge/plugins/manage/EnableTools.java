package dev.selvedge.plugins.manage;

import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.Positional;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Tool.Trait;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.api.View;
import dev.selvedge.api.View.Tone;
import dev.selvedge.plugins.discovery.DiscoveredPlugin;
import dev.selvedge.plugins.discovery.PluginState;
import dev.selvedge.plugins.manifest.ManifestNames;
import dev.selvedge.plugins.run.PluginRegistry;
import dev.selvedge.plugins.store.InstalledPlugins;
import dev.selvedge.plugins.store.PluginHistory;
import dev.selvedge.plugins.store.PluginPaths;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Switches plugins on and off. Every running conversation follows at its next step. */
public record EnableTools(ToolsetContext context, Supplier<PluginRegistry> pluginRegistry) {
  record Enable(
      @Doc("The plugin") @Positional("NAME") String name,
      @Doc(
              "Also give it this variable or secret, which its manifest does not declare; `--env"
                  + " none` takes them back")
          List<String> env) {}

  record Toggle(
      @Doc("The plugin; without one, all are listed") @Positional("NAME") @Nullable String name) {}

  public List<Tool<?, ?>> tools() {
    return List.of(
        Tool.forOwner("enable_plugin", Enable.class, PluginSummary.class, Effect.WRITE)
            .description("Switches a plugin on, and starts it afresh if it had been stopped.")
            .traits(Trait.IDEMPOTENT)
            .command(
                "plugins enable",
                "Switch a plugin on, or restart it.",
                "plugins enable calculator",
                "plugins enable honcho --env HONCHO_API_KEY")
            .view(card -> PluginViews.brief("Enabled", card))
            .handler(
                (input, _) ->
                    choose(
                        input.name(),
                        true,
                        input.env().isEmpty()
                            ? null
                            : input.env().stream()
                                .filter(name -> !name.equals("none"))
                                .map(ManifestNames::variable)
                                .toList())),
        Tool.forOwner("disable_plugin", InspectTools.Named.class, PluginSummary.class, Effect.WRITE)
            .description("Switches a plugin off without removing it.")
            .traits(Trait.IDEMPOTENT)
            .command("plugins disable", "Switch a plugin off.", "plugins disable calculator")
            .view(
                card ->
                    new View()
                        .line(
                            Tone.PLAIN.of("Disabled "),
                            Tone.STRONG.of(card.name()),
                            Tone.PLAIN.of(".")))
            .handler((input, _) -> choose(input.name(), false, null)),
        Tool.forOwner("toggle_plugin", Toggle.class, InspectTools.Plugins.class, Effect.WRITE)
            .description(
                "Switches a plugin on if it is off, and off if it is on. Without a name it lists"
                    + " them.")
            .command("plugins toggle", "Flip a plugin on or off.", "plugins toggle calculator")
            .view(output -> PluginViews.list(output.plugins()))
            .handler((input, _) -> toggle(input.name())));
  }

  private InspectTools.Plugins toggle(@Nullable String name) {
    return new InspectTools.Plugins(
        name == null
            ? PluginSummary.of(pluginRegistry.get().all(), context)
            : List.of(choose(name, !pluginRegistry.get().named(name).plugin().enabled(), null)));
  }

  private PluginSummary choose(String typed, boolean enabled, @Nullable List<String> variables) {
    DiscoveredPlugin plugin = pluginRegistry.get().named(typed).plugin();
    if (enabled
        && (plugin.state() == PluginState.UNTRUSTED || plugin.state() == PluginState.TAMPERED)) {
      throw ToolError.forbidden("'" + plugin.name() + "' cannot be enabled. " + plugin.problem());
    }
    PluginPaths places = new PluginPaths(context.folder());
    new InstalledPlugins(places)
        .change(contents -> contents.choose(plugin.name(), enabled, variables));
    new PluginHistory(places, context.environment())
        .note(enabled ? "enable" : "disable", plugin.name(), null);
    return PluginSummary.started(plugin.name(), pluginRegistry.get(), context, List.of());
  }
}
