package dev.selvedge.runtime.profile;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.selvedge.api.Alias;
import dev.selvedge.api.Caller;
import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.Environment;
import dev.selvedge.api.Positional;
import dev.selvedge.api.Progress;
import dev.selvedge.api.Tool;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.Untrusted;
import dev.selvedge.api.View;
import dev.selvedge.api.View.Tone;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.EnvironmentAllowlist;
import dev.selvedge.formats.text.Units;
import dev.selvedge.io.file.AtomicFile;
import dev.selvedge.io.file.Folders;
import dev.selvedge.runtime.db.DatabaseEngines;
import dev.selvedge.runtime.home.Home;
import dev.selvedge.runtime.secrets.SecretStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** The commands that make a profile: empty, from another, or from an export. */
record ProfileCreation(Profiles profiles, Function<Home, OpenHome> cores) {
  /** Any other setting may start a program, send data away or loosen a guard. */
  private static final Pattern HARMLESS =
      Pattern.compile(
          "(model|models|reasoning_effort|compression|delegation|display|logging|worktree|database)(\\..*)?");

  private static final int SHORTEST_SECRET = 8;

  static final String ALL = "Clone all that it holds: skills, conversations and plugins too";

  record Creation(
      @Doc("The new profile") @Positional("NAME") String name,
      @Doc("Start as a clone of the profile in use") @Alias("clone") boolean cloned,
      @Doc("Start as a clone of this profile") @Nullable String cloneFrom,
      @Doc(ALL) boolean cloneAll) {}

  record Cloning(
      @Doc("The profile to copy") @Positional("FROM") String from,
      @Doc("The new profile") @Positional("NAME") String name,
      @Doc(ALL) boolean cloneAll) {}

  record Exporting(
      @Doc("The profile; by default the one in use") @Positional("NAME") @Nullable String name,
      @Doc("The file to write; by default NAME.profile.zip") @Positional("FILE")
          @Nullable String file,
      @Doc("Replace the file if it exists") boolean force) {}

  record Importing(
      @Doc("A file from `profile export`") @Positional("FILE") String file,
      @Doc("The new profile; by default the exported one's name") @Nullable String name) {}

  record Made(
      @Doc("The new profile") String name,
      @Doc("Its folder") String home,
      @Doc("The files that it was given") List<String> files,
      @Doc("How many secrets it was given") int secrets,
      @Doc("Imported settings that can start programs, send data away or loosen a guard") @Untrusted
          List<String> review,
      @Doc("Whether the database and all other files were copied too") boolean whole) {}

  record Exported(
      @Doc("The export") String file,
      @Doc("The files in it") List<String> files,
      @Doc("The settings and files from which a secret was taken out") List<String> withheld) {}

  List<Tool<?, ?>> tools() {
    return List.of(
        ProfileTools.declare(
                "create_profile",
                Creation.class,
                Made.class,
                Effect.WRITE,
                "create",
                "Make a profile.",
                "work")
            .view(ProfileCreation::view)
            .handler((input, call) -> create(input, call.progress())),
        ProfileTools.declare(
                "clone_profile",
                Cloning.class,
                Made.class,
                Effect.WRITE,
                "clone",
                "Make a profile with another's settings, soul, memories and secrets.",
                "default work")
            .view(ProfileCreation::view)
            .handler(
                (input, call) ->
                    create(
                        new Creation(input.name(), true, input.from(), input.cloneAll()),
                        call.progress())),
        ProfileTools.declare(
                "export_profile",
                Exporting.class,
                Exported.class,
                Effect.READ,
                "export",
                "Write a profile's settings, soul and memories to a file, without secrets.",
                "work")
            .text(ProfileCreation::say)
            .handler((input, _) -> export(input)),
        ProfileTools.declare(
                "import_profile",
                Importing.class,
                Made.class,
                Effect.WRITE,
                "import",
                "Make a profile from an export.",
                "work.profile.zip --name acme")
            .view(ProfileCreation::view)
            .handler((input, _) -> adopt(input)));
  }

  private Made create(Creation input, Progress progress) {
    if (input.cloneFrom() == null && !input.cloned() && !input.cloneAll()) {
      return make(input.name(), new ProfileFiles(new TreeMap<>()), Map.of(), List.of());
    }
    Home from = Home.locate(profiles.environment(), profiles.nameOrActive(input.cloneFrom()));
    return input.cloneAll() ? copyAll(from, input.name(), progress) : copy(from, input.name());
  }

  /** A backup is taken at one moment of a home that may be in use, and opens on either engine. */
  private Made copyAll(Home from, String name, Progress progress) {
    if (profiles.environment().variable(DatabaseEngines.URL.variable()).isPresent()) {
      throw ToolError.conflict(
          DatabaseEngines.URL.variable()
              + " gives all profiles one database, so there is none to copy. Unset it, or clone"
              + " without --clone-all.");
    }
    profiles.create(
        name,
        draft -> {
          Path scratch = Folders.createPrivate(draft.folder().resolve("tmp"));
          ObjectNode backup = Json.object().put("file", scratch.resolve("clone.zip").toString());
          callIn(from, "backup", backup, progress);
          callIn(draft, "restore", backup, progress);
          Folders.delete(scratch);
        });
    Home made = profiles.existing(name);
    return new Made(
        name,
        made.folder().toString(),
        List.copyOf(ProfileFiles.of(made).files().keySet()),
        secretsOf(made).size(),
        List.of(),
        true);
  }

  private void callIn(Home home, String tool, ObjectNode input, Progress progress) {
    try (OpenHome core = cores.apply(home)) {
      core.dispatcher().call(Caller.owner(), tool, input, progress).orThrow();
    }
  }

  /** Where a variable names the database, all profiles have the same secrets already. */
  private Made copy(Home from, String name) {
    boolean shared = profiles.environment().variable(DatabaseEngines.URL.variable()).isPresent();
    return make(name, ProfileFiles.of(from), shared ? Map.of() : secretsOf(from), List.of());
  }

  private Made make(
      String name, ProfileFiles persona, Map<String, String> secrets, List<String> review) {
    profiles.create(
        name,
        draft -> {
          persona.writeTo(draft);
          if (!secrets.isEmpty()) {
            try (OpenHome core = cores.apply(draft)) {
              secrets.forEach(core.secrets()::put);
            }
          }
        });
    return new Made(
        name,
        profiles.existing(name).folder().toString(),
        List.copyOf(persona.files().keySet()),
        secrets.size(),
        review,
        false);
  }

  private Map<String, String> secretsOf(Home home) {
    Map<String, String> values = new TreeMap<>();
    if (Files.exists(home.databaseFile()) || Files.exists(home.settingsFile())) {
      try (OpenHome core = cores.apply(home)) {
        SecretStore store =
            new SecretStore(
                home,
                new Environment(withoutStandIns(), home.folder(), profiles.environment().clock()),
                core::database);
        store.list().forEach(secret -> values.put(secret.name(), store.require(secret.name())));
      }
    }
    return values;
  }

  /** Leaves out the variables that stand in for stored secrets, which are not to be stored. */
  private Map<String, String> withoutStandIns() {
    Map<String, String> variables = new TreeMap<>(profiles.environment().variables());
    variables.keySet().removeIf(name -> name.startsWith("SELVEDGE_SECRET_"));
    return variables;
  }

  private Exported export(Exporting input) {
    String name = profiles.nameOrActive(input.name());
    Path named = profiles.environment().resolve(requireNonNullElse(input.file(), "."));
    Path file =
        AtomicFile.vacant(
            Files.isDirectory(named) ? named.resolve(name + ".profile.zip") : named, input.force());
    Home home = Home.locate(profiles.environment(), name);
    SecretScrubber scrubber = scrubberFor(home);
    ProfileFiles clean = scrubber.scrub(ProfileFiles.of(home));
    clean.pack(name, file);
    return new Exported(file.toString(), List.copyOf(clean.files().keySet()), scrubber.withheld());
  }

  SecretScrubber scrubberFor(Home home) {
    return new SecretScrubber(
        Stream.concat(
                secretsOf(home).values().stream(),
                EnvironmentAllowlist.secretValues(profiles.environment()).stream())
            .filter(value -> value.length() >= SHORTEST_SECRET)
            .toList());
  }

  private Made adopt(Importing input) {
    ProfileFiles.Export export = ProfileFiles.unpack(profiles.environment().resolve(input.file()));
    String name = requireNonNullElse(input.name(), export.name());
    if (input.name() == null && Home.profiles(profiles.environment()).contains(name)) {
      throw ToolError.conflict(
          "There is a profile '" + name + "' already. Choose another name with --name.");
    }
    return make(
        name,
        export.persona(),
        Map.of(),
        export.persona().settings().propertyNames().stream()
            .filter(HARMLESS.asMatchPredicate().negate())
            .toList());
  }

  private static View view(Made made) {
    View view =
        new View()
            .line(
                Tone.GOOD.of("Made the profile "),
                Tone.STRONG.of(made.name()),
                Tone.PLAIN.of(" in " + made.home() + "."));
    if (!made.files().isEmpty() || made.secrets() > 0) {
      view.line(
          "It has "
              + Stream.concat(
                      made.files().stream(), Stream.of(Units.count(made.secrets(), "secret")))
                  .collect(joining(", "))
              + ".");
    }
    if (made.whole()) {
      view.line(
          "All else was copied too. Run the same applications, channels and schedules in only one"
              + " of the two.");
    }
    if (!made.review().isEmpty()) {
      view.line(
          Tone.WARNING.of(
              "Read its config.yaml before you use it. These can start programs, send data away or"
                  + " loosen a guard: "
                  + String.join(", ", made.review())
                  + "."));
    }
    return view.hint("Use it", "selvedge profile use " + made.name());
  }

  private static String say(Exported exported) {
    return "Wrote "
        + exported.file()
        + " with "
        + (exported.files().isEmpty() ? "no files" : String.join(", ", exported.files()))
        + "."
        + (exported.withheld().isEmpty()
            ? ""
            : "\nLeft out as secret: " + String.join(", ", exported.withheld()) + ".")
        + "\nMemories may be personal, so read them before you share it.";
  }
}
