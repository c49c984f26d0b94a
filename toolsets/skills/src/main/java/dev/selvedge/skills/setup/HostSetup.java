package dev.selvedge.skills.setup;

import dev.selvedge.api.Environment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Makes or undoes the edits that one host needs: the server, the allow rules and the hook. */
record HostSetup(
    Environment environment, LaunchCommand launch, ConfigWriter writer, AddedSettingsLog added) {
  /** The change to the file that lists the servers comes first. */
  List<ConfigChange> add(Host host, boolean hook) {
    Map<Path, UnaryOperator<String>> edits = new LinkedHashMap<>();
    config(host)
        .ifPresent(
            file -> edits.put(file, text -> ConfigEntries.addServer(text, host.form(), launch)));
    host.hookFile(environment, writer.project())
        .filter(_ -> hook)
        .ifPresent(file -> then(edits, file, text -> ConfigEntries.addHook(text, launch)));
    rules(host).ifPresent(file -> then(edits, file, text -> addRules(host, file, text)));
    return apply(host, edits);
  }

  List<ConfigChange> remove(Host host) {
    Map<Path, UnaryOperator<String>> edits = new LinkedHashMap<>();
    config(host)
        .ifPresent(file -> edits.put(file, text -> ConfigEntries.removeServer(text, host.form())));
    host.hookFile(environment, writer.project())
        .filter(Files::exists)
        .ifPresent(file -> then(edits, file, text -> ConfigEntries.removeHook(text, launch)));
    rules(host)
        .filter(Files::exists)
        .ifPresent(file -> then(edits, file, text -> removeRules(host, file, text)));
    List<ConfigChange> changes = apply(host, edits);
    if (writer.write()) {
      changes.stream()
          .filter(change -> change.problem() == null)
          .forEach(change -> added.forget(Path.of(change.path())));
    }
    return changes;
  }

  private Optional<Path> config(Host host) {
    return host.configFile(environment, writer.project());
  }

  private Optional<Path> rules(Host host) {
    return host.rulesFile(environment, writer.project());
  }

  private String addRules(Host host, Path file, String text) {
    if (host == Host.GEMINI) {
      return AllowRules.addPolicy(text);
    }
    List<HostSetting> missing = HostSetting.missing(text, AllowRules.of(host, launch, environment));
    if (writer.write()) {
      added.add(file, missing); // Before the file, so that a kill leaves no rule unrecorded.
    }
    String edited = text;
    for (HostSetting addition : missing) {
      edited = addition.addTo(edited);
    }
    return edited;
  }

  private String removeRules(Host host, Path file, String text) {
    if (host == Host.GEMINI) {
      return AllowRules.removePolicy(text);
    }
    String edited = text;
    for (HostSetting addition : added.in(file).reversed()) {
      edited = addition.removeFrom(edited);
    }
    return edited;
  }

  private List<ConfigChange> apply(Host host, Map<Path, UnaryOperator<String>> edits) {
    if (edits.isEmpty()) {
      return List.of(
          ConfigChange.skipped(
              host, "", host.label() + " has no file for a project. Leave out --project."));
    }
    List<ConfigChange> changes = new ArrayList<>();
    edits.forEach((file, edit) -> changes.add(writer.change(host, file, edit)));
    return changes;
  }

  private static void then(
      Map<Path, UnaryOperator<String>> edits, Path file, UnaryOperator<String> edit) {
    edits.merge(file, edit, (first, second) -> text -> second.apply(first.apply(text)));
  }
}
