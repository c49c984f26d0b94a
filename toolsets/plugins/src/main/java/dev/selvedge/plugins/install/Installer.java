package dev.selvedge.plugins.install;

import dev.selvedge.api.Call;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.audit.Report;
import dev.selvedge.io.file.Folders;
import dev.selvedge.plugins.PluginSettings;
import dev.selvedge.plugins.discovery.DiscoveredPlugin;
import dev.selvedge.plugins.discovery.GrantedValues;
import dev.selvedge.plugins.discovery.PluginOrigin;
import dev.selvedge.plugins.discovery.PluginScanner;
import dev.selvedge.plugins.discovery.PluginState;
import dev.selvedge.plugins.manifest.ManifestReader;
import dev.selvedge.plugins.manifest.PluginKind;
import dev.selvedge.plugins.manifest.PluginManifest;
import dev.selvedge.plugins.run.PluginRegistry;
import dev.selvedge.plugins.store.AcceptedVersion;
import dev.selvedge.plugins.store.InstalledPlugins;
import dev.selvedge.plugins.store.PluginFiles;
import dev.selvedge.plugins.store.PluginHistory;
import dev.selvedge.plugins.store.PluginPaths;
import dev.selvedge.plugins.store.TrustLevel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Takes a plugin through quarantine, the audit and its stamp. Until the last step, nothing has
 * changed.
 */
public record Installer(ToolsetContext context, PluginRegistry pluginRegistry) {
  private static final Duration ABANDONED = Duration.ofDays(1);

  /** What came of an install; {@code changed} is false if those very files were there already. */
  public record Outcome(String name, boolean changed, Report report) {}

  /** What the user has allowed beforehand. */
  public record Consent(boolean force, boolean replace) {}

  public Outcome install(String source, Consent consent, Call call) {
    return take(source, null, consent, call);
  }

  public Outcome update(String name, AcceptedVersion stamp, boolean force, Call call) {
    return take(stamp.source(), name, new Consent(force, true), call);
  }

  private Outcome take(String source, @Nullable String updating, Consent consent, Call call) {
    Path scratch = enterQuarantine();
    try {
      FetchedPlugin delivery =
          new PluginFetcher(context, scratch, call.progress()).fetch(source, updating != null);
      PluginManifest spec = ManifestReader.read(delivery.files(), delivery.folderName());
      if (updating != null && !updating.equals(spec.name())) {
        throw ToolError.conflict(
            "Its source now holds a plugin named '"
                + spec.name()
                + "'. Install that one if you want it.");
      }
      try {
        return stage(delivery, spec, scratch.resolve("plugin"), consent, updating != null, call);
      } catch (ToolError e) {
        journal().note("refuse", spec.name(), e.getMessage());
        throw e;
      }
    } finally {
      Folders.delete(scratch);
    }
  }

  private Outcome stage(
      FetchedPlugin delivery,
      PluginManifest spec,
      Path staged,
      Consent consent,
      boolean updating,
      Call call) {
    String name = spec.name();
    PluginFiles files = delivery.files();
    spec.unsupported()
        .ifPresent(
            why -> {
              throw ToolError.invalid("'" + name + "' cannot be installed. " + why);
            });
    ledger().recover();
    AcceptedVersion before = ledger().read().installed().get(name);
    call.progress().report("Auditing", 0, 0);
    Report report = files.audit();
    boolean same = before != null && before.files().equals(files.hashes());
    boolean inPlace = holds(places().installed(name), files);
    if (same && inPlace && updating) {
      return new Outcome(name, false, report);
    }
    boolean ours = before != null && before.source().equals(delivery.source());
    if (!ours && !inPlace && !consent.replace() && Files.exists(places().installed(name))) {
      throw ToolError.conflict(
          "A plugin named '"
              + name
              + "' is there already, from "
              + (before == null ? places().installed(name) : before.source())
              + ". Add --replace to replace it.");
    }
    InstallPolicy gate = new InstallPolicy(context, call, consent.force());
    boolean forced = !same && gate.admit(name, report, delivery.trust());
    forced |= before != null && gate.admitPermissions(spec, before, report);
    if (spec.kind() == PluginKind.TOOL_SERVER
        && spec.launch().command().getFirst().startsWith("./")) {
      files.markExecutable(spec.launch().command().getFirst().substring(2));
    }
    files.writeTo(staged);
    AcceptedVersion stamp = stamp(delivery, spec, report);
    if (before != null && !same) {
      train(spec, staged, stamp);
    }
    call.progress().checkCancelled();
    ledger()
        .change(
            contents -> {
              if (!Objects.equals(contents.installed().get(name), before)) {
                throw ToolError.conflict(
                    "'" + name + "' was changed by another command meanwhile. Try again.");
              }
              ledger().replace(name, staged);
              contents.installed().put(name, stamp);
              InstalledPlugins.Choice choice = contents.choices().get(name);
              contents.choose(
                  name, !updating || choice == null || choice.enabled(), ours ? null : List.of());
            });
    journal().accepted(before == null ? "install" : "update", name, stamp, forced);
    return new Outcome(name, !(same && inPlace), report);
  }

  /**
   * A version that does not start must not take the place of one that may. A disabled plugin is not
   * run even for this.
   */
  private void train(PluginManifest spec, Path staged, AcceptedVersion stamp) {
    InstalledPlugins.Choice choice =
        ledger()
            .read()
            .choices()
            .getOrDefault(spec.name(), new InstalledPlugins.Choice(true, List.of(), 0));
    GrantedValues grant = GrantedValues.of(spec, choice.variables(), context);
    if (choice.enabled()
        && context.setting(PluginSettings.ENABLED)
        && PluginScanner.suitsThisSystem(spec)
        && grant.lack(spec).isEmpty()) {
      pluginRegistry
          .train(
              new DiscoveredPlugin(
                  spec.name(),
                  PluginOrigin.HOME,
                  staged.toString(),
                  spec,
                  stamp,
                  true,
                  PluginState.AVAILABLE,
                  "",
                  grant,
                  ""))
          .ifPresent(
              problem -> {
                throw ToolError.invalid(
                    "The new version does not work, so the old one stays. " + problem);
              });
    }
  }

  /** Accepts a plugin where it lies, as its files are now. */
  public Report trust(DiscoveredPlugin plugin, boolean force, Call call) {
    if (plugin.origin() == PluginOrigin.PIP) {
      throw ToolError.invalid(
          "'"
              + plugin.name()
              + "' is a pip package, which needs no trusting. Enable or disable it.");
    }
    PluginFiles files = PluginFiles.of(plugin.folder(), PluginFiles.CLUTTER);
    PluginManifest spec = ManifestReader.read(files, String.valueOf(plugin.folder().getFileName()));
    Report report = files.audit();
    AcceptedVersion before = plugin.stamp();
    if (before != null && before.differences(files.hashes()).isEmpty()) {
      return report;
    }
    boolean forced =
        new InstallPolicy(context, call, force).admit(plugin.name(), report, TrustLevel.UNVERIFIED);
    AcceptedVersion stamp =
        stamp(
            new FetchedPlugin(
                files,
                "",
                before == null ? plugin.location() : before.source(),
                null,
                TrustLevel.UNVERIFIED),
            spec,
            report);
    ledger()
        .change(
            contents -> {
              if (plugin.folder().equals(places().installed(plugin.name()))) {
                contents.installed().put(plugin.name(), stamp);
              } else {
                contents.trusted().put(plugin.location(), stamp);
              }
              contents.choose(plugin.name(), true, before == null ? List.of() : null);
            });
    journal().accepted("trust", plugin.name(), stamp, forced);
    return report;
  }

  /** Deletes an installed plugin. Of one that lies elsewhere, only the trust is withdrawn. */
  public boolean remove(DiscoveredPlugin plugin) {
    String name = plugin.name();
    boolean installed =
        plugin.origin() == PluginOrigin.HOME && plugin.folder().equals(places().installed(name));
    if (!installed && plugin.stamp() == null) {
      throw ToolError.conflict(
          "'"
              + name
              + "' was not installed by Selvedge, so its files are left alone ("
              + plugin.location()
              + "). Run `selvedge plugins disable "
              + name
              + "`.");
    }
    ledger()
        .change(
            contents -> {
              if (installed) {
                ledger().replace(name, null);
                contents.installed().remove(name);
              }
              contents.trusted().remove(plugin.location());
              contents.choices().remove(name);
            });
    journal().note("remove", name, null);
    return installed;
  }

  private AcceptedVersion stamp(FetchedPlugin delivery, PluginManifest spec, Report report) {
    return new AcceptedVersion(
        delivery.source(),
        delivery.commit(),
        delivery.trust(),
        delivery.files().checksum(),
        delivery.files().hashes(),
        spec.wants().all(),
        report.verdict(),
        context.clock().instant());
  }

  private static boolean holds(Path folder, PluginFiles files) {
    try {
      return PluginFiles.hashesOf(folder).equals(files.hashes());
    } catch (ToolError _) {
      return false;
    }
  }

  /** Also clears away what a killed install has left. */
  private Path enterQuarantine() {
    long limit = System.currentTimeMillis() - ABANDONED.toMillis();
    PluginPaths.foldersIn(places().quarantine()).stream()
        .filter(folder -> folder.toFile().lastModified() < limit)
        .forEach(Folders::delete);
    try {
      return Files.createTempDirectory(Folders.createPrivate(places().quarantine()), "");
    } catch (IOException e) {
      throw ToolError.io("make a folder in " + places().quarantine(), e);
    }
  }

  private PluginPaths places() {
    return new PluginPaths(context.folder());
  }

  private InstalledPlugins ledger() {
    return new InstalledPlugins(places());
  }

  private PluginHistory journal() {
    return new PluginHistory(places(), context.environment());
  }
}
