package dev.selvedge.plugins.install;

import dev.selvedge.api.Call;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.audit.Report;
import dev.selvedge.io.file.Folders;
import dev.selvedge.plugins.PluginSettings;
import dev.selvedge.plugins.discovery.Discovery;
import dev.selvedge.plugins.discovery.Found;
import dev.selvedge.plugins.discovery.Grant;
import dev.selvedge.plugins.discovery.Origin;
import dev.selvedge.plugins.discovery.State;
import dev.selvedge.plugins.manifest.Kind;
import dev.selvedge.plugins.manifest.Spec;
import dev.selvedge.plugins.manifest.Specs;
import dev.selvedge.plugins.run.Fleet;
import dev.selvedge.plugins.store.Bundle;
import dev.selvedge.plugins.store.Journal;
import dev.selvedge.plugins.store.Ledger;
import dev.selvedge.plugins.store.Places;
import dev.selvedge.plugins.store.Stamp;
import dev.selvedge.plugins.store.Trust;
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
public record Installer(ToolsetContext context, Fleet fleet) {
  private static final Duration ABANDONED = Duration.ofDays(1);

  /** What came of an install; {@code changed} is false if those very files were there already. */
  public record Outcome(String name, boolean changed, Report report) {}

  /** What the user has allowed beforehand. */
  public record Consent(boolean force, boolean replace) {}

  public Outcome install(String source, Consent consent, Call call) {
    return take(source, null, consent, call);
  }

  public Outcome update(String name, Stamp stamp, boolean force, Call call) {
    return take(stamp.source(), name, new Consent(force, true), call);
  }

  private Outcome take(String source, @Nullable String updating, Consent consent, Call call) {
    Path scratch = enterQuarantine();
    try {
      Delivery delivery =
          new Courier(context, scratch, call.progress()).fetch(source, updating != null);
      Spec spec = Specs.read(delivery.files(), delivery.folderName());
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
      Delivery delivery, Spec spec, Path staged, Consent consent, boolean updating, Call call) {
    String name = spec.name();
    Bundle files = delivery.files();
    spec.unsupported()
        .ifPresent(
            why -> {
              throw ToolError.invalid("'" + name + "' cannot be installed. " + why);
            });
    ledger().recover();
    Stamp before = ledger().read().installed().get(name);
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
    Gate gate = new Gate(context, call, consent.force());
    boolean forced = !same && gate.admit(name, report, delivery.trust());
    forced |= before != null && gate.admitPermissions(spec, before, report);
    if (spec.kind() == Kind.TOOL_SERVER && spec.launch().command().getFirst().startsWith("./")) {
      files.markExecutable(spec.launch().command().getFirst().substring(2));
    }
    files.writeTo(staged);
    Stamp stamp = stamp(delivery, spec, report);
    if (before != null && !same) {
      rehearse(spec, staged, stamp);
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
              Ledger.Choice choice = contents.choices().get(name);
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
  private void rehearse(Spec spec, Path staged, Stamp stamp) {
    Ledger.Choice choice =
        ledger().read().choices().getOrDefault(spec.name(), new Ledger.Choice(true, List.of(), 0));
    Grant grant = Grant.of(spec, choice.variables(), context);
    if (choice.enabled()
        && context.setting(PluginSettings.ENABLED)
        && Discovery.suitsThisSystem(spec)
        && grant.lack(spec).isEmpty()) {
      fleet
          .rehearse(
              new Found(
                  spec.name(),
                  Origin.HOME,
                  staged.toString(),
                  spec,
                  stamp,
                  true,
                  State.AVAILABLE,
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
  public Report trust(Found plugin, boolean force, Call call) {
    if (plugin.origin() == Origin.PIP) {
      throw ToolError.invalid(
          "'"
              + plugin.name()
              + "' is a pip package, which needs no trusting. Enable or disable it.");
    }
    Bundle files = Bundle.of(plugin.folder(), Bundle.CLUTTER);
    Spec spec = Specs.read(files, String.valueOf(plugin.folder().getFileName()));
    Report report = files.audit();
    Stamp before = plugin.stamp();
    if (before != null && before.differences(files.hashes()).isEmpty()) {
      return report;
    }
    boolean forced = new Gate(context, call, force).admit(plugin.name(), report, Trust.UNVERIFIED);
    Stamp stamp =
        stamp(
            new Delivery(
                files,
                "",
                before == null ? plugin.location() : before.source(),
                null,
                Trust.UNVERIFIED),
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
  public boolean remove(Found plugin) {
    String name = plugin.name();
    boolean installed =
        plugin.origin() == Origin.HOME && plugin.folder().equals(places().installed(name));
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

  private Stamp stamp(Delivery delivery, Spec spec, Report report) {
    return new Stamp(
        delivery.source(),
        delivery.commit(),
        delivery.trust(),
        delivery.files().checksum(),
        delivery.files().hashes(),
        spec.wants().all(),
        report.verdict(),
        context.clock().instant());
  }

  private static boolean holds(Path folder, Bundle files) {
    try {
      return Bundle.hashesOf(folder).equals(files.hashes());
    } catch (ToolError _) {
      return false;
    }
  }

  /** Also clears away what a killed install has left. */
  private Path enterQuarantine() {
    long limit = System.currentTimeMillis() - ABANDONED.toMillis();
    Places.foldersIn(places().quarantine()).stream()
        .filter(folder -> folder.toFile().lastModified() < limit)
        .forEach(Folders::delete);
    try {
      return Files.createTempDirectory(Folders.createPrivate(places().quarantine()), "");
    } catch (IOException e) {
      throw ToolError.io("make a folder in " + places().quarantine(), e);
    }
  }

  private Places places() {
    return new Places(context.folder());
  }

  private Ledger ledger() {
    return new Ledger(places());
  }

  private Journal journal() {
    return new Journal(places(), context.environment());
  }
}
