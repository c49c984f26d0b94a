package dev.selvedge.plugins.discovery;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.selvedge.api.ToolsetContext;
import dev.selvedge.audit.Verdict;
import dev.selvedge.plugins.PluginSettings;
import dev.selvedge.plugins.manifest.Spec;
import dev.selvedge.plugins.store.Ledger;
import dev.selvedge.plugins.store.Places;
import dev.selvedge.plugins.store.Stamp;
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
public final class Discovery {
  private static final int CHANGES_NAMED = 5;

  private record Standing(State state, String problem) {}

  private final ToolsetContext context;
  private final Places places;
  private final Ledger ledger;
  private final Python python;
  private final Map<Path, Reading> readings = new HashMap<>();

  public Discovery(ToolsetContext context, Python python) {
    this.context = context;
    this.places = new Places(context.folder());
    this.ledger = new Ledger(places);
    this.python = python;
  }

  public synchronized List<Found> survey() {
    ledger.recover();
    Ledger.Contents contents = ledger.read();
    List<Found> all = new ArrayList<>();
    contents
        .installed()
        .forEach(
            (name, stamp) ->
                all.add(
                    inFolder(
                        new Roots.Candidate(Origin.HOME, places.installed(name)),
                        stamp,
                        contents)));
    Set<Path> installed = all.stream().map(Found::folder).collect(Collectors.toSet());
    new Roots(context)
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
    List<Found> firsts = all.stream().sorted(Comparator.comparing(Found::origin)).toList();
    return firsts.stream().filter(found -> seen.add(found.name())).toList();
  }

  private Found inFolder(
      Roots.Candidate candidate, @Nullable Stamp stamp, Ledger.Contents contents) {
    Path folder = candidate.folder();
    String folderName = String.valueOf(folder.getFileName());
    boolean installed =
        folder.equals(places.installed(folderName)) && contents.installed().containsKey(folderName);
    boolean pinned =
        stamp != null || candidate.origin() == Origin.HOME || candidate.origin() == Origin.PROJECT;
    Reading reading = Reading.of(folder, pinned, readings.get(folder));
    readings.put(folder, reading);
    Spec spec = reading.spec();
    String name = installed || spec == null ? folderName : spec.name();
    Ledger.Choice choice =
        contents.choices().getOrDefault(name, new Ledger.Choice(true, List.of(), 0));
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

  private Found inPackage(Python.EntryPoint point, Ledger.Contents contents) {
    Spec spec = point.spec();
    return judge(
        spec.name(),
        Origin.PIP,
        point.target(),
        spec,
        null,
        contents.choices().getOrDefault(spec.name(), new Ledger.Choice(true, List.of(), 0)),
        "",
        Optional.empty());
  }

  /** What is wrong with the files themselves. */
  private static Optional<Standing> objection(
      String name, Reading reading, @Nullable Stamp stamp, boolean installed) {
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
                  State.TAMPERED,
                  "Its files no longer match their checksum"
                      + which
                      + "Restore them with `selvedge plugins update "
                      + name
                      + "`, or accept the change with "
                      + accept
                      + ".")
              : new Standing(
                  State.UNTRUSTED,
                  "It has changed since you trusted it"
                      + which
                      + "Review it, then run "
                      + accept
                      + "."));
    }
    Spec spec = reading.spec();
    if (spec == null) {
      return Optional.of(new Standing(State.ERROR, reading.problem()));
    }
    if (spec.unsupported().isPresent()) {
      return Optional.of(new Standing(State.UNSUPPORTED, spec.unsupported().get()));
    }
    if (stamp == null && reading.verdict() != Verdict.PASS) {
      return Optional.of(
          new Standing(
              State.UNTRUSTED,
              (reading.verdict() == null
                      ? "It was found, not installed."
                      : "The audit objects to it.")
                  + " Review it, then run "
                  + accept
                  + "."));
    }
    return Optional.empty();
  }

  private Found judge(
      String name,
      Origin origin,
      String location,
      @Nullable Spec spec,
      @Nullable Stamp stamp,
      Ledger.Choice choice,
      String fingerprint,
      Optional<Standing> objection) {
    Optional<Standing> bar =
        (choice.enabled() ? objection : objection.filter(found -> found.state() != State.UNTRUSTED))
            .or(() -> switchedOff(name, choice))
            .or(() -> excluded(requireNonNull(spec)));
    Grant grant =
        bar.isPresent() ? Grant.NONE : Grant.of(requireNonNull(spec), choice.variables(), context);
    Standing standing =
        bar.or(
                () ->
                    grant
                        .lack(requireNonNull(spec))
                        .map(lack -> new Standing(State.SETUP_NEEDED, lack)))
            .orElse(new Standing(State.AVAILABLE, ""));
    return new Found(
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

  private Optional<Standing> switchedOff(String name, Ledger.Choice choice) {
    if (!context.setting(PluginSettings.ENABLED)) {
      return Optional.of(
          new Standing(
              State.DISABLED,
              "All plugins are off. Run `selvedge config set plugins.enabled true`."));
    }
    return choice.enabled()
        ? Optional.empty()
        : Optional.of(
            new Standing(
                State.DISABLED, "It is disabled. Run `selvedge plugins enable " + name + "`."));
  }

  public static boolean suitsThisSystem(Spec spec) {
    String system = System.getProperty("os.name").toLowerCase(Locale.ROOT);
    return spec.platforms().isEmpty()
        || spec.platforms()
            .contains(
                system.startsWith("mac")
                    ? "macos"
                    : system.startsWith("windows") ? "windows" : system);
  }

  private static Optional<Standing> excluded(Spec spec) {
    return suitsThisSystem(spec)
        ? Optional.empty()
        : Optional.of(
            new Standing(
                State.PLATFORM_EXCLUDED,
                "It runs only on " + String.join(", ", spec.platforms()) + "."));
  }
}
