package dev.selvedge.plugins.manage;

import static java.util.stream.Collectors.joining;

import dev.selvedge.api.Call;
import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Positional;
import dev.selvedge.api.Range;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Tool.Trait;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.api.Untrusted;
import dev.selvedge.api.View;
import dev.selvedge.api.View.Tone;
import dev.selvedge.io.file.Folders;
import dev.selvedge.plugins.discovery.DiscoveredPlugin;
import dev.selvedge.plugins.install.Installer;
import dev.selvedge.plugins.run.PluginMemory;
import dev.selvedge.plugins.run.PluginRegistry;
import dev.selvedge.plugins.store.AcceptedVersion;
import dev.selvedge.plugins.store.InstalledPlugins;
import dev.selvedge.plugins.store.PluginPaths;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Installs, updates, trusts and removes plugins. */
public record InstallTools(ToolsetContext context, Supplier<PluginRegistry> pluginRegistry) {
  static final String FORCE = "Accept the audit's warnings, and any new permissions";

  record Install(
      @Doc(
              "A folder, an archive or its URL, a git URL, github:owner/repo[/folder][@ref], or"
                  + " hub:HUB/NAME")
          @Positional("SOURCE")
          @Range(min = 1)
          String source,
      @Doc(FORCE) boolean force,
      @Doc("Replace a plugin of the same name from another source") boolean replace) {}

  record Update(
      @Doc("The plugin; without one, all that are installed") @Positional("NAME")
          @Nullable String name,
      @Doc(FORCE) boolean force) {}

  record Failed(
      @Doc("The plugin") String name,
      @Doc("The kind of failure, as an error code") String code,
      @Doc("Why it stays as it was") @Untrusted String reason) {}

  record Updated(
      @Doc("Those with new files") List<PluginSummary> updated,
      @Doc("Those that were current") List<String> unchanged,
      @Doc("Those that could not be updated") List<Failed> failed) {}

  record Accept(
      @Doc("The plugin") @Positional("NAME") String name,
      @Doc("Accept the audit's warnings") boolean force) {}

  record Remove(
      @Doc("The plugin") @Positional("NAME") String name,
      @Doc("Also delete the data that it has kept") boolean purge) {}

  record Removed(
      @Doc("The plugin") String name,
      @Doc("Whether its files were deleted; if not, only its trust was withdrawn") boolean deleted,
      @Doc("Whether its data was deleted") boolean purged) {}

  public List<Tool<?, ?>> tools() {
    return List.of(
        Tool.forOwner("install_plugin", Install.class, PluginSummary.class, Effect.WRITE)
            .description(
                "Fetches a plugin into quarantine, audits it, stamps it with a checksum, and"
                    + " enables it. A failure leaves what was there.")
            .traits(Trait.OPEN_WORLD)
            .command(
                "plugins install",
                "Audit, install and enable a plugin.",
                "plugins install ./calculator",
                "plugins install hub:hermes/holographic")
            .view(card -> PluginViews.brief("Installed", card))
            .handler(
                (input, call) ->
                    card(
                        installer()
                            .install(
                                input.source().strip(),
                                new Installer.Consent(input.force(), input.replace()),
                                call))),
        Tool.forOwner("update_plugins", Update.class, Updated.class, Effect.WRITE)
            .description(
                "Installs plugins again from their sources. One that fails the audit, or does not"
                    + " start, stays as it was.")
            .traits(Trait.OPEN_WORLD)
            .command(
                "plugins update",
                "Update one plugin, or all.",
                "plugins update",
                "plugins update calculator")
            .view(InstallTools::view)
            .shortfall(
                output ->
                    output.failed().stream()
                        .findFirst()
                        .map(
                            first ->
                                new ToolError(
                                    ErrorCode.valueOf(first.code()),
                                    "Not updated: "
                                        + output.failed().stream()
                                            .map(Failed::name)
                                            .collect(joining(", "))
                                        + ".")))
            .handler(this::update),
        Tool.forOwner("trust_plugin", Accept.class, PluginSummary.class, Effect.WRITE)
            .description(
                "Audits a plugin where it lies, such as in a project, and lets it run for as long"
                    + " as its files stay the same.")
            .command(
                "plugins trust",
                "Let a project's plugin run as it is now.",
                "plugins trust release-notes")
            .view(card -> PluginViews.brief("Trusted", card))
            .handler(
                (input, call) -> {
                  DiscoveredPlugin plugin = pluginRegistry.get().named(input.name()).plugin();
                  return PluginSummary.started(
                      plugin.name(),
                      pluginRegistry.get(),
                      context,
                      installer().trust(plugin, input.force(), call).findings());
                }),
        Tool.forOwner("remove_plugin", Remove.class, Removed.class, Effect.DESTRUCTIVE)
            .description(
                "Deletes an installed plugin, or withdraws the trust of one that lies elsewhere."
                    + " Its data stays unless purged.")
            .command("plugins remove", "Remove a plugin.", "plugins remove calculator --purge")
            .view(
                removed ->
                    new View()
                        .line(
                            (removed.deleted() ? "Removed " : "Withdrew the trust of ")
                                + removed.name()
                                + (removed.purged()
                                    ? ", and deleted its data."
                                    : ". Any data of its own is kept.")))
            .handler((input, _) -> remove(input)));
  }

  private Installer installer() {
    return new Installer(context, pluginRegistry.get());
  }

  private PluginSummary card(Installer.Outcome outcome) {
    return PluginSummary.started(
        outcome.name(), pluginRegistry.get(), context, outcome.report().findings());
  }

  private Updated update(Update input, Call call) {
    Map<String, AcceptedVersion> installed =
        new InstalledPlugins(new PluginPaths(context.folder())).read().installed();
    String only =
        input.name() == null ? null : pluginRegistry.get().named(input.name()).plugin().name();
    if (only != null && !installed.containsKey(only)) {
      throw ToolError.conflict(
          "'" + only + "' was not installed by Selvedge. Update it where it lies.");
    }
    Updated result = new Updated(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    installed.forEach(
        (name, stamp) -> {
          call.progress().checkCancelled();
          try {
            if (only == null || only.equals(name)) {
              Installer.Outcome outcome = installer().update(name, stamp, input.force(), call);
              if (outcome.changed()) {
                result.updated().add(card(outcome));
              } else {
                result.unchanged().add(name);
              }
            }
          } catch (ToolError e) {
            result.failed().add(new Failed(name, e.code().name(), e.getMessage()));
          }
        });
    return result;
  }

  private Removed remove(Remove input) {
    DiscoveredPlugin plugin = pluginRegistry.get().named(input.name()).plugin();
    boolean deleted = installer().remove(plugin);
    pluginRegistry.get().all(); // Ends its process, which may still be writing its data.
    if (input.purge()) {
      Folders.delete(new PluginPaths(context.folder()).data(plugin.name()));
      Folders.delete(new PluginPaths(context.folder()).chatData(plugin.name()));
      PluginMemory.forgetAll(context.database(), plugin.name());
    }
    return new Removed(plugin.name(), deleted, input.purge());
  }

  private static View view(Updated result) {
    View view = new View();
    result
        .updated()
        .forEach(
            card ->
                view.line(
                    Tone.GOOD.of("Updated "),
                    Tone.STRONG.of(card.name()),
                    Tone.PLAIN.of((" " + card.version()).stripTrailing())));
    result
        .unchanged()
        .forEach(name -> view.line(Tone.STRONG.of(name), Tone.PLAIN.of(" is current.")));
    result
        .failed()
        .forEach(
            failed ->
                view.line(Tone.STRONG.of(failed.name()), Tone.BAD.of(" stays as it was."))
                    .verbatim(failed.reason()));
    return view.blocks().isEmpty()
        ? view.line("No plugin is installed.")
        : PluginViews.problems(view, result.updated());
  }
}
