package dev.selvedge.plugins.manage;

import dev.selvedge.api.Doc;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.api.Untrusted;
import dev.selvedge.audit.Finding;
import dev.selvedge.audit.Verdict;
import dev.selvedge.plugins.discovery.DiscoveredPlugin;
import dev.selvedge.plugins.discovery.PluginOrigin;
import dev.selvedge.plugins.discovery.PluginState;
import dev.selvedge.plugins.manifest.PluginManifest;
import dev.selvedge.plugins.run.PluginCapabilities;
import dev.selvedge.plugins.run.PluginRegistry;
import dev.selvedge.plugins.run.PluginRunner;
import dev.selvedge.plugins.store.AcceptedVersion;
import dev.selvedge.plugins.store.TrustLevel;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One plugin, as the operator's tools describe it. */
record PluginSummary(
    @Doc("Its name") @Untrusted String name,
    @Doc("Its version") @Untrusted String version,
    @Doc("skill, tool-server, script or hermes; empty if its manifest is unreadable") String kind,
    @Doc("What it does") @Untrusted String description,
    @Doc("Whether it may run") PluginState state,
    @Doc("Whether the user has it switched on") boolean enabled,
    @Doc("Why it may not run, and what to do") @Untrusted @Nullable String problem,
    @Doc("Where it was found") PluginOrigin origin,
    @Doc("Its folder, or its pip entry point") @Untrusted String location,
    @Doc("Where it was installed from") @Untrusted @Nullable String source,
    @Doc("The commit that was installed") @Nullable String commit,
    @Doc("How far its source is trusted") TrustLevel trust,
    @Doc("The checksum that its files are held to") @Nullable String checksum,
    @Doc("What the audit said of those files") @Nullable Verdict verdict,
    @Doc("Its tools: as its manifest names them, until it has been started") @Untrusted
        List<String> tools,
    @Doc("Its hooks, once it has been started") @Untrusted List<String> hooks,
    @Doc("Its slash commands and command-line commands, once it has been started") @Untrusted
        List<String> commands,
    @Doc("The host methods that it may call") List<String> capabilities,
    @Doc("The variables and secrets that it is given") List<String> variables,
    @Doc("What it declares or registers to no effect") @Untrusted List<String> notes,
    @Doc("What the audit has just found in it") @Untrusted List<Finding> findings) {

  /** Describes a plugin; {@code all} tells whose tools come before its own. */
  static PluginSummary of(
      PluginRunner runner, List<PluginRunner> all, ToolsetContext context, List<Finding> findings) {
    DiscoveredPlugin plugin = runner.plugin();
    Optional<PluginManifest> spec = Optional.ofNullable(plugin.spec());
    Optional<AcceptedVersion> stamp = Optional.ofNullable(plugin.stamp());
    PluginCapabilities offering = runner.offering();
    List<PluginManifest.DeclaredTool> tools =
        runner.isAvailable() && runner.known().isPresent()
            ? offering.tools()
            : spec.map(PluginManifest::tools).orElse(List.of());
    Predicate<String> taken =
        tool ->
            context.isDeclaredTool(tool)
                || all.stream()
                    .takeWhile(other -> !other.plugin().name().equals(plugin.name()))
                    .anyMatch(other -> other.offering().hasTool(tool));
    List<String> notes = new ArrayList<>(spec.map(PluginManifest::notes).orElse(List.of()));
    notes.addAll(offering.notes());
    tools.stream()
        .map(PluginManifest.DeclaredTool::name)
        .filter(taken)
        .forEach(tool -> notes.add("The tool '" + tool + "' is left out: another has that name."));
    return new PluginSummary(
        plugin.name(),
        spec.map(PluginManifest::version).orElse(""),
        spec.map(found -> found.kind().label()).orElse(""),
        spec.map(PluginManifest::description).orElse(""),
        runner.state(),
        plugin.enabled(),
        runner.isAvailable() ? null : runner.problem(),
        plugin.origin(),
        plugin.location(),
        stamp.map(AcceptedVersion::source).orElse(null),
        stamp.map(AcceptedVersion::commit).orElse(null),
        plugin.trust(),
        stamp.map(AcceptedVersion::checksum).orElse(null),
        stamp.map(AcceptedVersion::verdict).orElse(null),
        tools.stream().map(PluginManifest.DeclaredTool::name).filter(taken.negate()).toList(),
        offering.hooks(),
        Stream.concat(
                offering.commands().keySet().stream().map(name -> "/" + name),
                offering.cli().keySet().stream().map(name -> "selvedge " + name))
            .toList(),
        spec.map(found -> found.wants().host()).orElse(List.of()),
        Stream.concat(
                spec.stream().flatMap(found -> found.wants().variables().stream()),
                plugin.grant().variables().keySet().stream())
            .distinct()
            .toList(),
        notes,
        findings);
  }

  static List<PluginSummary> of(List<PluginRunner> all, ToolsetContext context) {
    return all.stream().map(runner -> of(runner, all, context, List.of())).toList();
  }

  /** One plugin, after starting it if it may run. */
  static PluginSummary started(
      String name, PluginRegistry pluginRegistry, ToolsetContext context, List<Finding> findings) {
    return of(pluginRegistry.introduced(name), pluginRegistry.all(), context, findings);
  }
}
