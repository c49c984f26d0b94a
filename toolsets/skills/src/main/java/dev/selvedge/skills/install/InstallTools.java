package dev.selvedge.skills.install;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.Call;
import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.Environment;
import dev.selvedge.api.Positional;
import dev.selvedge.api.Range;
import dev.selvedge.api.Role;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Tool.Trait;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.audit.Verdict;
import dev.selvedge.formats.text.DidYouMean;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.formats.text.Units;
import dev.selvedge.io.file.Folders;
import dev.selvedge.io.file.ProcessLock;
import dev.selvedge.skills.catalog.Catalog;
import dev.selvedge.skills.catalog.Skill;
import dev.selvedge.skills.catalog.SkillFiles;
import dev.selvedge.skills.catalog.StoredFile;
import dev.selvedge.skills.catalog.VerdictText;
import dev.selvedge.skills.install.Installation.Status;
import dev.selvedge.skills.load.SkillResolver;
import dev.selvedge.skills.local.InstalledSkills;
import dev.selvedge.skills.setup.Host;
import dev.selvedge.skills.source.MissingFile;
import dev.selvedge.sources.manifest.SkillNames;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Installs, updates, verifies and removes skills in hosts' folders. */
public final class InstallTools {
  record Installing(
      @Doc("Catalog skills, as SOURCE@SKILL") @Positional("SKILL") @Range(min = 1, max = 200)
          List<String> skills,
      @Doc("The host to install for; claude by default") @Nullable String host,
      @Doc("Install for this project, not for the user") boolean project,
      @Doc("Install into this folder of skills instead") @Nullable String folder,
      @Doc("Install one skill under this name") @Nullable String name,
      @Doc("Replace whatever is there, local edits too") boolean force) {}

  record Changing(
      @Doc("Installed names, or SOURCE@SKILL") @Positional("NAME") List<String> names,
      @Doc("Only this host's folder; by default every host's") @Nullable String host,
      @Doc("Only this project's folders") boolean project,
      @Doc("This folder of skills instead") @Nullable String folder,
      @Doc("Give up local edits") boolean force) {}

  record Verifying(
      @Doc("Installed names, or SOURCE@SKILL; by default all") @Positional("NAME")
          List<String> names,
      @Doc("Only this host's folder; by default every host's") @Nullable String host,
      @Doc("Only this project's folders") boolean project,
      @Doc("This folder of skills instead") @Nullable String folder) {}

  private record Placed(HostSkillsFolder skillsFolder, String name, HostSkillsFolder.Pin pin) {
    Installation as(Status status, List<String> drift, String note) {
      return Installation.of(skillsFolder, name, pin, status, drift, note);
    }

    List<String> drift() {
      return skillsFolder.holds(name) ? skillsFolder.drift(name, pin.files()) : List.of();
    }
  }

  private static final String KEPT = "Your edits were kept; --force gives them up.";

  private final ToolsetContext context;
  private final Supplier<Catalog> catalog;
  private final SkillResolver resolver;

  public InstallTools(ToolsetContext context, Supplier<Catalog> catalog, SkillResolver resolver) {
    this.context = context;
    this.catalog = catalog;
    this.resolver = resolver;
  }

  public List<Tool<?, ?>> tools() {
    return List.of(
        declare(
                "install",
                Installing.class,
                Effect.DESTRUCTIVE,
                "Copy skills into a host's folder, pinned by a lock file.",
                "skills install builtin@write-a-skill",
                "skills install acme/skills@deploy --host codex --project")
            .handler((input, call) -> exclusively(call, () -> install(input, call))),
        declare(
                "update",
                Changing.class,
                Effect.DESTRUCTIVE,
                "Bring installed skills level with the catalog, keeping local edits.",
                "skills update")
            .handler(
                (input, call) ->
                    exclusively(
                        call,
                        () ->
                            select(input).stream()
                                .map(placed -> update(placed, input.force(), call))
                                .toList())),
        declare(
                "uninstall",
                Changing.class,
                Effect.DESTRUCTIVE,
                "Remove skills that Selvedge installed.",
                "skills uninstall deploy")
            .handler((input, call) -> exclusively(call, () -> uninstall(input))),
        declare(
                "verify",
                Verifying.class,
                Effect.READ,
                "Check installed skills against their lock files.",
                "skills verify --project")
            .handler(
                (input, call) ->
                    exclusively(
                        call,
                        () ->
                            select(
                                    new Changing(
                                        input.names(),
                                        input.host(),
                                        input.project(),
                                        input.folder(),
                                        false))
                                .stream()
                                .map(this::verify)
                                .toList())));
  }

  private static <I> Tool.Builder<I, Installation.All> declare(
      String verb, Class<I> input, Effect effect, String summary, String... examples) {
    return Tool.named(verb + "_skills", input, Installation.All.class)
        .description(summary)
        .effect(effect)
        .role(Role.ADMIN)
        .traits(Trait.LOCAL_ONLY, Trait.NOT_FOR_MODELS, Trait.IDEMPOTENT)
        .command("skills " + verb, summary, examples)
        .view(Installation.All::view)
        .shortfall(Installation.All::shortfall);
  }

  private Installation.All exclusively(Call call, Supplier<List<Installation>> work) {
    Path lock = Folders.createPrivate(context.folder()).resolve("install.lock");
    try (ProcessLock _ =
        ProcessLock.acquire(lock, "Waiting for another install", call.progress())) {
      return new Installation.All(work.get());
    }
  }

  private List<Installation> install(Installing input, Call call) {
    if (input.name() != null && (input.skills().size() > 1 || !SkillNames.isValid(input.name()))) {
      throw ToolError.invalid(
          "--name takes one skill, and up to 64 lower-case letters, digits and single hyphens.");
    }
    HostSkillsFolder skillsFolder =
        new HostSkillsFolder(
            input.folder() != null
                ? context.environment().resolve(input.folder())
                : folderOf(requireNonNullElse(input.host(), "claude"), input.project()));
    List<Skill> skills =
        input.skills().stream()
            .map(typed -> resolver.resolveServable(null, typed, null, call.caller()))
            .toList();
    List<Installation> done = new ArrayList<>();
    for (Skill skill : skills) {
      String name = requireNonNullElse(input.name(), SkillNames.nearest(skill.name()));
      HostSkillsFolder.Pin pin = skillsFolder.pins().get(name);
      SkillFiles bundle = bundleOf(skill);
      if (pin != null && pin.ref().equals(skill.ref())) {
        done.add(update(new Placed(skillsFolder, name, pin), input.force(), call));
      } else if (skillsFolder.holds(name)
          && !input.force()
          && !skillsFolder.drift(name, HostSkillsFolder.hashes(bundle)).isEmpty()) {
        throw ToolError.conflict(
            skillsFolder.folderOf(name)
                + " holds "
                + (pin == null ? "a skill that Selvedge did not install" : pin.ref())
                + ". Use --name to install beside it, or --force to replace it.");
      } else {
        done.add(put(skillsFolder, name, skill, bundle, Status.INSTALLED));
      }
    }
    return done;
  }

  private Installation update(Placed placed, boolean force, Call call) {
    Skill skill;
    try {
      Skill current =
          catalog
              .get()
              .find(placed.pin().ref())
              .orElseThrow(
                  () ->
                      ToolError.notFound(
                          "It is not in the catalog. Add its source, or uninstall it."));
      skill = resolver.resolveServable(current.source(), current.skill(), null, call.caller());
    } catch (ToolError e) {
      return placed.as(Status.REFUSED, List.of(), e.getMessage());
    }
    if (skill.claimed()
        && !Boolean.TRUE.equals(placed.pin().claimed())
        && !force
        && !skill.bundle().equals(placed.pin().sha256())) {
      return placed.as(
          Status.REFUSED,
          List.of(),
          "The catalog has it only from a dump that claims this source. Add the source itself, or"
              + " take the dump's word with --force.");
    }
    SkillFiles bundle = bundleOf(skill);
    List<String> drift = placed.drift();
    // A folder that already equals the new version is an update that was cut short, not an edit.
    if (!drift.isEmpty()
        && !force
        && !placed.skillsFolder().drift(placed.name(), HostSkillsFolder.hashes(bundle)).isEmpty()) {
      return placed.as(Status.MODIFIED, drift, KEPT);
    }
    if (drift.isEmpty()
        && placed.skillsFolder().holds(placed.name())
        && skill.bundle().equals(placed.pin().sha256())) {
      return placed.as(Status.INTACT, drift, "");
    }
    return put(placed.skillsFolder(), placed.name(), skill, bundle, Status.UPDATED);
  }

  private SkillFiles bundleOf(Skill skill) {
    return catalog.get().bundles().load(resolver.contents(skill).files());
  }

  private Installation put(
      HostSkillsFolder skillsFolder, String name, Skill skill, SkillFiles bundle, Status status) {
    skillsFolder.put(name, skill, bundle);
    List<String> notes = new ArrayList<>();
    catalog.get().bundles().report(skill.bundle()).findings().stream()
        .limit(3)
        .forEach(finding -> notes.add("Audit: " + VerdictText.summary(finding) + "."));
    notes.addAll(MissingFile.summary(resolver.contents(skill).missing(), 20).lines().toList());
    skillsFolder.drift(name, HostSkillsFolder.hashes(bundle)).stream()
        .limit(20)
        .forEach(line -> notes.add("Kept what you " + line.replaceFirst(" ", ": ")));
    if (skill.claimed()) {
      notes.add("Its source and commit are only what a dump claims.");
    }
    InstalledTree tree =
        InstalledTree.of(requireNonNull(skillsFolder.folderOf(name).getParent()), name);
    long outside = bundle.files().stream().filter(SkillFiles.File::isOutside).count();
    if (outside > 0) {
      notes.add(
          "It refers to "
              + Units.count(outside, "file")
              + " outside its folder, so it lies with them in "
              + tree.root()
              + " and is linked from there.");
    }
    if (skill.pluginRoot() != null) {
      notes.add(
          "Hosts set CLAUDE_PLUGIN_ROOT only for their own plugins"
              + (outside > 0
                  ? "; for this skill it is "
                      + tree.root().resolve(tree.within()).resolve(skill.pluginRoot()).normalize()
                      + "."
                  : ", so paths that begin with it will not work in this copy."));
    }
    return Installation.of(
        skillsFolder,
        name,
        requireNonNull(skillsFolder.pins().get(name)),
        status,
        List.of(),
        String.join(" ", notes));
  }

  private List<Installation> uninstall(Changing input) {
    if (input.names().isEmpty()) {
      throw ToolError.invalid("Name the skills to uninstall. `selvedge skills verify` lists them.");
    }
    List<Installation> done = new ArrayList<>();
    for (Placed placed : select(input)) {
      List<String> drift = input.force() ? List.of() : placed.drift();
      if (!drift.isEmpty()) {
        done.add(placed.as(Status.MODIFIED, drift, KEPT));
        continue;
      }
      List<String> left = placed.skillsFolder().remove(placed.name(), input.force());
      done.add(
          placed.as(
              Status.REMOVED,
              drift,
              left.isEmpty()
                  ? ""
                  : "Its folder stays, for what Selvedge did not write: "
                      + Texts.shorten(String.join(", ", left), 200)
                      + "."));
    }
    return done;
  }

  private Installation verify(Placed placed) {
    if (!placed.skillsFolder().holds(placed.name())) {
      return placed.as(Status.MISSING, List.of(), "`selvedge skills update` puts it back.");
    }
    List<String> drift = placed.drift();
    if (!drift.isEmpty()) {
      return placed.as(
          Status.MODIFIED, drift, "`selvedge skills update --force` gives up the edits.");
    }
    Optional<Skill> current = catalog.get().find(placed.pin().ref());
    if (current.isPresent() && !current.get().bundle().equals(placed.pin().sha256())) {
      Map<Boolean, Map<String, String>> byOutside =
          catalog.get().bundles().files(current.get().bundle()).stream()
              .collect(
                  Collectors.partitioningBy(
                      file -> file.path().startsWith("../"),
                      Collectors.toMap(StoredFile::path, StoredFile::sha256)));
      boolean lacksOnlyOutside =
          placed.pin().files().equals(byOutside.get(false))
              && !Map.of().equals(byOutside.get(true));
      return placed.as(
          Status.INTACT,
          drift,
          lacksOnlyOutside
              ? "`selvedge skills update` adds the files that it refers to outside its folder."
              : "The catalog has another version.");
    }
    return current.filter(skill -> skill.verdict() == Verdict.WITHHELD).isPresent()
        ? placed.as(
            Status.REFUSED, drift, "The catalog now withholds it; `selvedge skills scan` says why.")
        : placed.as(Status.INTACT, drift, "");
  }

  private List<Placed> select(Changing input) {
    Environment environment = context.environment();
    List<Path> folders;
    if (input.folder() != null) {
      folders = List.of(environment.resolve(input.folder()));
    } else if (input.host() != null) {
      folders = List.of(folderOf(input.host(), input.project()));
    } else if (input.project()) {
      folders =
          Arrays.stream(Host.values())
              .flatMap(host -> host.skillsFolder(environment, true).stream())
              .distinct()
              .toList();
    } else {
      folders = InstalledSkills.folders(environment);
    }
    List<Placed> all = new ArrayList<>();
    folders.stream()
        .map(HostSkillsFolder::new)
        .forEach(
            skillsFolder ->
                skillsFolder
                    .pins()
                    .forEach((name, pin) -> all.add(new Placed(skillsFolder, name, pin))));
    Set<Placed> chosen = new LinkedHashSet<>(input.names().isEmpty() ? all : List.of());
    for (String name : input.names()) {
      List<Placed> named =
          all.stream()
              .filter(
                  placed ->
                      placed.name().equals(name) || placed.pin().ref().toString().equals(name))
              .toList();
      if (named.isEmpty()) {
        throw ToolError.notFound(
            "Selvedge has installed no '"
                + name
                + "' here."
                + DidYouMean.suggest(name, all.stream().map(Placed::name).toList())
                + " `selvedge skills verify` lists what it has.");
      }
      chosen.addAll(named);
    }
    return List.copyOf(chosen);
  }

  private Path folderOf(String name, boolean project) {
    Host host =
        Host.named(name)
            .orElseThrow(
                () ->
                    ToolError.invalid(
                        "'"
                            + name
                            + "' is not one of "
                            + String.join(", ", Host.ids())
                            + ". For another host, give --folder."));
    return host.skillsFolder(context.environment(), project)
        .orElseThrow(() -> ToolError.invalid(host.label() + " reads no skills from a folder."));
  }
}
