package dev.selvedge.plugins.manage;

import dev.selvedge.api.Doc;
import dev.selvedge.api.Outside;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.audit.Finding;
import dev.selvedge.audit.Verdict;
import dev.selvedge.plugins.discovery.Found;
import dev.selvedge.plugins.discovery.Origin;
import dev.selvedge.plugins.discovery.State;
import dev.selvedge.plugins.manifest.Spec;
import dev.selvedge.plugins.run.Fleet;
import dev.selvedge.plugins.run.Offering;
import dev.selvedge.plugins.run.Runner;
import dev.selvedge.plugins.store.Stamp;
import dev.selvedge.plugins.store.Trust;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One plugin, as the operator's tools describe it. */
record Card(
    @Doc("Its name") @Outside String name,
    @Doc("Its version") @Outside String version,
    @Doc("skill, tool-server, script or hermes; empty if its manifest is unreadable") String kind,
    @Doc("What it does") @Outside String description,
    @Doc("Whether it may run") State state,
    @Doc("Whether the user has it switched on") boolean enabled,
    @Doc("Why it may not run, and what to do") @Outside @Nullable String problem,
    @Doc("Where it was found") Origin origin,
    @Doc("Its folder, or its pip entry point") @Outside String location,
    @Doc("Where it was installed from") @Outside @Nullable String source,
    @Doc("The commit that was installed") @Nullable String commit,
    @Doc("How far its source is trusted") Trust trust,
    @Doc("The checksum that its files are held to") @Nullable String checksum,
    @Doc("What the audit said of those files") @Nullable Verdict verdict,
    @Doc("Its tools: as its manifest names them, until it has been started") @Outside
        List<String> tools,
    @Doc("Its hooks, once it has been started") @Outside List<String> hooks,
    @Doc("Its slash commands and command-line commands, once it has been started") @Outside
        List<String> commands,
    @Doc("The host methods that it may call") List<String> capabilities,
    @Doc("The variables and secrets that it is given") List<String> variables,
    @Doc("What it declares or registers to no effect") @Outside List<String> notes,
    @Doc("What the audit has just found in it") @Outside List<Finding> findings) {

  /** Describes a plugin; {@code all} tells whose tools come before its own. */
  static Card of(Runner runner, List<Runner> all, ToolsetContext context, List<Finding> findings) {
    Found plugin = runner.plugin();
    Optional<Spec> spec = Optional.ofNullable(plugin.spec());
    Optional<Stamp> stamp = Optional.ofNullable(plugin.stamp());
    Offering offering = runner.offering();
    List<Spec.DeclaredTool> tools =
        runner.isAvailable() && runner.known().isPresent()
            ? offering.tools()
            : spec.map(Spec::tools).orElse(List.of());
    Predicate<String> taken =
        tool ->
            context.isDeclaredTool(tool)
                || all.stream()
                    .takeWhile(other -> !other.plugin().name().equals(plugin.name()))
                    .anyMatch(other -> other.offering().hasTool(tool));
    List<String> notes = new ArrayList<>(spec.map(Spec::notes).orElse(List.of()));
    notes.addAll(offering.notes());
    tools.stream()
        .map(Spec.DeclaredTool::name)
        .filter(taken)
        .forEach(tool -> notes.add("The tool '" + tool + "' is left out: another has that name."));
    return new Card(
        plugin.name(),
        spec.map(Spec::version).orElse(""),
        spec.map(found -> found.kind().label()).orElse(""),
        spec.map(Spec::description).orElse(""),
        runner.state(),
        plugin.enabled(),
        runner.isAvailable() ? null : runner.problem(),
        plugin.origin(),
        plugin.location(),
        stamp.map(Stamp::source).orElse(null),
        stamp.map(Stamp::commit).orElse(null),
        plugin.trust(),
        stamp.map(Stamp::checksum).orElse(null),
        stamp.map(Stamp::verdict).orElse(null),
        tools.stream().map(Spec.DeclaredTool::name).filter(taken.negate()).toList(),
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

  static List<Card> of(List<Runner> all, ToolsetContext context) {
    return all.stream().map(runner -> of(runner, all, context, List.of())).toList();
  }

  /** One plugin, after starting it if it may run. */
  static Card started(String name, Fleet fleet, ToolsetContext context, List<Finding> findings) {
    return of(fleet.introduced(name), fleet.all(), context, findings);
  }
}
