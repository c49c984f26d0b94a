package dev.selvedge.plugins.discovery;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.selvedge.api.ToolsetContext;
import dev.selvedge.audit.Verdict;
import dev.selvedge.plugins.PluginSettings;
import dev.selvedge.plugins.manifest.PluginManifest;
import dev.selvedge.plugins.store.AcceptedVersion;
import dev.selvedge.plugins.store.InstalledPlugins;
import dev.selvedge.plugins.store.PluginPaths;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Looks over the plugins. It is cheap when nothing has changed, so it is done before every use. */
public final class PluginScanner {
  private static final int CHANGES_NAMED = 5;

  private record Standing(PluginState state, String problem) {}

  private final ToolsetContext context;
  private final PluginPaths places;
  private final InstalledPlugins ledger;
  private final Python python;
  private final Map<Path, CachedPluginFolder> readings = new HashMap<>();

  public PluginScanner(ToolsetContext context, Python python) {
    this.context = context;
    this.places = new PluginPaths(context.folder());
    this.ledger = new InstalledPlugins(places);
    this.python = python;
  }

  public synchronized List<DiscoveredPlugin> survey() {
    ledger.recover();
    InstalledPlugins.Contents contents = ledger.read();
    List<DiscoveredPlugin> all = new ArrayList<>();
    contents
        .installed()
        .forEach(
            (name, stamp) ->
                all.add(
                    inFolder(
                        new PluginRoots.Candidate(PluginOrigin.HOME, places.installed(name)),
                        stamp,
                        contents)));
    Set<Path> installed = all.stream().map(DiscoveredPlugin::folder).collect(Collectors.toSet());
    new PluginRoots(context)
        .candidates().stream()
            .filter(
                candidate ->
                    !installed.contains(candidate.folder())
                        && !installed.contains(candidate.folder().getParent()))
            .forEach(
                candidate ->
                    all.add(
                        inFolder(
                            candidate,
                            contents.trusted().get(candidate.folder().toString()),
                            contents)));
    python.entryPoints().forEach(point -> all.add(inPackage(point, contents)));
    Set<String> seen = new HashSet<>();
    List<DiscoveredPlugin> firsts =
        all.stream().sorted(Comparator.comparing(DiscoveredPlugin::origin)).toList();
    return firsts.stream().filter(found -> seen.add(found.name())).toList();
  }

  private DiscoveredPlugin inFolder(
      PluginRoots.Candidate candidate,
      @Nullable AcceptedVersion stamp,
      InstalledPlugins.Contents contents) {
    Path folder = candidate.folder();
    String folderName = String.valueOf(folder.getFileName());
    boolean installed =
        folder.equals(places.installed(folderName)) && contents.installed().containsKey(folderName);
    boolean pinned =
        stamp != null
            || candidate.origin() == PluginOrigin.HOME
            || candidate.origin() == PluginOrigin.PROJECT;
    CachedPluginFolder reading = CachedPluginFolder.of(folder, pinned, readings.get(folder));
    readings.put(folder, reading);
    PluginManifest spec = reading.spec();
    String name = installed || spec == null ? folderName : spec.name();
    InstalledPlugins.Choice choice =
        contents.choices().getOrDefault(name, new InstalledPlugins.Choice(true, List.of(), 0));
    return judge(
        name,
        candidate.origin(),
        folder.toString(),
        spec,
        stamp,
        choice,
        reading.fingerprint(),
        objection(name, reading, stamp, installed));
  }

  private DiscoveredPlugin inPackage(Python.EntryPoint point, InstalledPlugins.Contents contents) {
    PluginManifest spec = point.spec();
    return judge(
        spec.name(),
        PluginOrigin.PIP,
        point.target(),
        spec,
        null,
        contents
            .choices()
            .getOrDefault(spec.name(), new InstalledPlugins.Choice(true, List.of(), 0)),
        "",
        Optional.empty());
  }

  /** What is wrong with the files themselves. */
  private static Optional<Standing> objection(
      String name, CachedPluginFolder reading, @Nullable AcceptedVersion stamp, boolean installed) {
    String accept = "`selvedge plugins trust " + name + "`";
    List<String> changed =
        stamp == null || reading.files().isEmpty() ? List.of() : stamp.differences(reading.files());
    if (!changed.isEmpty()) {
      String which =
          " ("
              + changed.stream().limit(CHANGES_NAMED).collect(joining(", "))
              + (changed.size() > CHANGES_NAMED ? " and more). " : "). ");
      return Optional.of(
          installed
              ? new Standing(
                  PluginState.TAMPERED,
                  "Its files no longer match their checksum"
                      + which
                      + "Restore them with `selvedge plugins update "
                      + name
                      + "`, or accept the change with "
                      + accept
                      + ".")
              : new Standing(
                  PluginState.UNTRUSTED,
                  "It has changed since you trusted it"
                      + which
                      + "Review it, then run "
                      + accept
                      + "."));
    }
    PluginManifest spec = reading.spec();
    if (spec == null) {
      return Optional.of(new Standing(PluginState.ERROR, reading.problem()));
    }
    if (spec.unsupported().isPresent()) {
      return Optional.of(new Standing(PluginState.UNSUPPORTED, spec.unsupported().get()));
    }
    if (stamp == null && reading.verdict() != Verdict.PASS) {
      return Optional.of(
          new Standing(
              PluginState.UNTRUSTED,
              (reading.verdict() == null
                      ? "It was found, not installed."
                      : "The audit objects to it.")
                  + " Review it, then run "
                  + accept
                  + "."));
    }
    return Optional.empty();
  }

  private DiscoveredPlugin judge(
      String name,
      PluginOrigin origin,
      String location,
      @Nullable PluginManifest spec,
      @Nullable AcceptedVersion stamp,
      InstalledPlugins.Choice choice,
      String fingerprint,
      Optional<Standing> objection) {
    Optional<Standing> bar =
        (choice.enabled()
                ? objection
                : objection.filter(found -> found.state() != PluginState.UNTRUSTED))
            .or(() -> switchedOff(name, choice))
            .or(() -> excluded(requireNonNull(spec)));
    GrantedValues grant =
        bar.isPresent()
            ? GrantedValues.NONE
            : GrantedValues.of(requireNonNull(spec), choice.variables(), context);
    Standing standing =
        bar.or(
                () ->
                    grant
                        .lack(requireNonNull(spec))
                        .map(lack -> new Standing(PluginState.SETUP_NEEDED, lack)))
            .orElse(new Standing(PluginState.AVAILABLE, ""));
    return new DiscoveredPlugin(
        name,
        origin,
        location,
        spec,
        stamp,
        choice.enabled(),
        standing.state(),
        standing.problem(),
        grant,
        fingerprint + " " + choice.generation() + " " + python.program());
  }

  private Optional<Standing> switchedOff(String name, InstalledPlugins.Choice choice) {
    if (!context.setting(PluginSettings.ENABLED)) {
      return Optional.of(
          new Standing(
              PluginState.DISABLED,
              "All plugins are off. Run `selvedge config set plugins.enabled true`."));
    }
    return choice.enabled()
        ? Optional.empty()
        : Optional.of(
            new Standing(
                PluginState.DISABLED,
                "It is disabled. Run `selvedge plugins enable " + name + "`."));
  }

  public static boolean suitsThisSystem(PluginManifest spec) {
    String system = System.getProperty("os.name").toLowerCase(Locale.ROOT);
    return spec.platforms().isEmpty()
        || spec.platforms()
            .contains(
                system.startsWith("mac")
                    ? "macos"
                    : system.startsWith("windows") ? "windows" : system);
  }

  private static Optional<Standing> excluded(PluginManifest spec) {
    return suitsThisSystem(spec)
        ? Optional.empty()
        : Optional.of(
            new Standing(
                PluginState.PLATFORM_EXCLUDED,
                "It runs only on " + String.join(", ", spec.platforms()) + "."));
  }
}
