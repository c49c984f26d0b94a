package dev.selvedge.plugins.manage;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.Positional;
import dev.selvedge.api.Range;
import dev.selvedge.api.Tool;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.api.View;
import dev.selvedge.api.View.Tone;
import dev.selvedge.formats.text.Units;
import dev.selvedge.plugins.run.PluginRegistry;
import dev.selvedge.plugins.store.PluginHistory;
import dev.selvedge.plugins.store.PluginPaths;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Shows plugins and their history. */
public record InspectTools(ToolsetContext context, Supplier<PluginRegistry> pluginRegistry) {
  private static final int STOPS_SHOWN = 5;

  record Named(@Doc("The plugin") @Positional("NAME") String name) {}

  record Plugins(@Doc("The plugins") List<PluginSummary> plugins) {}

  record Status(
      @Doc("The plugins") List<PluginSummary> plugins,
      @Doc("The last times that one was stopped for a fault") List<PluginHistory.Line> stops) {}

  record AuditInput(
      @Doc("Only this plugin") @Positional("NAME") @Nullable String name,
      @Doc("How many of the newest entries; 20 by default") @Range(min = 1, max = 10_000)
          @Nullable Integer lines) {}

  record Audit(@Doc("What happened, oldest first") List<PluginHistory.Line> entries) {}

  public List<Tool<?, ?>> tools() {
    return List.of(
        Tool.forOwner("list_plugins", Tool.NoInput.class, Plugins.class, Effect.READ)
            .description("Lists the plugins that are installed or were found, starting none.")
            .command("plugins list", "List the plugins.", "plugins list")
            .view(output -> PluginViews.list(output.plugins()))
            .handler(
                (_, _) -> new Plugins(PluginSummary.of(pluginRegistry.get().afresh(), context))),
        Tool.forOwner("get_plugin", Named.class, PluginSummary.class, Effect.READ)
            .description(
                "Describes one plugin: what it offers, what it is given, and where it came from. It"
                    + " is started if it may run.")
            .command(
                "plugins info",
                "Show what a plugin offers and is given.",
                "plugins info calculator")
            .view(PluginViews::whole)
            .handler(
                (input, _) ->
                    PluginSummary.started(input.name(), pluginRegistry.get(), context, List.of())),
        Tool.forOwner("get_plugin_status", Tool.NoInput.class, Status.class, Effect.READ)
            .description(
                "Starts every plugin that may run, and reports what works and what was lately"
                    + " stopped.")
            .command("plugins status", "Check that each plugin starts.", "plugins status")
            .view(InspectTools::view)
            .handler(
                (_, _) ->
                    new Status(
                        PluginSummary.of(pluginRegistry.get().introduced(), context),
                        journal().last(STOPS_SHOWN, line -> line.action().equals("stop")))),
        Tool.forOwner("audit_plugins", AuditInput.class, Audit.class, Effect.READ)
            .description(
                "Shows the log of plugins' installs, updates, refusals, switches and faults.")
            .command(
                "plugins audit", "Show what has happened to plugins.", "plugins audit --lines 50")
            .view(
                output ->
                    output.entries().isEmpty()
                        ? new View().line("Nothing has happened yet.")
                        : PluginViews.journal(new View(), output.entries()))
            .handler(
                (input, _) ->
                    new Audit(
                        journal()
                            .last(
                                requireNonNullElse(input.lines(), 20),
                                line ->
                                    input.name() == null
                                        || line.plugin().equalsIgnoreCase(input.name())))));
  }

  private PluginHistory journal() {
    return new PluginHistory(new PluginPaths(context.folder()), context.environment());
  }

  private static View view(Status status) {
    if (status.plugins().isEmpty()) {
      return PluginViews.none();
    }
    View view =
        PluginViews.problems(
            new View()
                .table(
                    List.of("PLUGIN", "STATE", "HOOKS", "TOOLS AND COMMANDS"),
                    status.plugins(),
                    card ->
                        List.of(
                            Tone.STRONG.of(card.name()),
                            PluginViews.state(card),
                            Tone.PLAIN.of(Units.number(card.hooks().size())),
                            Tone.PLAIN.of(
                                Stream.concat(card.tools().stream(), card.commands().stream())
                                    .collect(joining(", "))))),
            status.plugins());
    return status.stops().isEmpty() ? view : PluginViews.journal(view.blank(), status.stops());
  }
}
