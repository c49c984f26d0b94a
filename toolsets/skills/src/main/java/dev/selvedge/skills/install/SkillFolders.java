package dev.selvedge.skills.install;

import dev.selvedge.api.Environment;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.text.DidYouMean;
import dev.selvedge.io.file.AtomicFile;
import dev.selvedge.skills.local.InstalledSkills;
import dev.selvedge.skills.lock.LockFile;
import dev.selvedge.skills.lock.ProjectLocks;
import dev.selvedge.skills.policy.Glob;
import dev.selvedge.skills.setup.Host;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out which skills folders a command means. */
record SkillFolders(
    Environment environment,
    List<String> hosts,
    boolean project,
    boolean global,
    @Nullable String folder) {
  SkillFolders {
    if (project && global) {
      throw ToolError.invalid("Give --project or --global, not both.");
    }
  }

  static SkillFolders everywhere(Environment environment) {
    return new SkillFolders(environment, List.of(), false, false, null);
  }

  /** Where to install: the named hosts' folders, or else those of the hosts in use. */
  List<Path> targets() {
    if (folder != null) {
      return List.of(environment.resolve(folder));
    }
    List<Path> locked =
        project
            ? ofProject().stream().filter(path -> new LockFile(path).exists()).toList()
            : List.of();
    Environment root =
        locked.isEmpty()
            ? environment
            : new Environment(
                environment.variables(),
                locked.getFirst().resolve("../..").normalize(),
                environment.clock());
    if (hosts.isEmpty() && !locked.isEmpty()) {
      return distinct(
          locked.stream()
              .filter(path -> path.resolve("../..").normalize().equals(root.workingFolder())));
    }
    List<Host> chosen =
        hosts.isEmpty()
            ? Arrays.stream(Host.values()).filter(host -> host.isInstalled(environment)).toList()
            : named();
    List<Path> folders =
        distinct(chosen.stream().flatMap(host -> host.skillsFolder(root, project).stream()));
    return folders.isEmpty() ? Host.CLAUDE.skillsFolder(root, project).stream().toList() : folders;
  }

  /**
   * Where installed skills may be: by default, every host's folders for the project and the user.
   */
  List<Path> existing() {
    if (folder != null) {
      return List.of(environment.resolve(folder));
    }
    if (!hosts.isEmpty()) {
      return targets();
    }
    return distinct(
        Stream.concat(
            global ? Stream.empty() : ofProject().stream(),
            project
                ? Stream.empty()
                : InstalledSkills.folders(environment).stream()
                    .filter(path -> !global || !isOfProject(path))));
  }

  /** Those whose locks a restore means: the project's, unless it has none. */
  List<Path> toRestore() {
    List<Path> own =
        global || folder != null
            ? List.of()
            : new SkillFolders(environment, hosts, true, false, null)
                .existing().stream().filter(path -> new LockFile(path).exists()).toList();
    return own.isEmpty()
        ? existing().stream().filter(path -> new LockFile(path).exists()).toList()
        : own;
  }

  List<Path> ofProject() {
    return distinct(
        Stream.concat(
            ProjectLocks.foldersAround(environment.workingFolder(), environment).stream(),
            Arrays.stream(Host.values())
                .flatMap(host -> host.skillsFolder(environment, true).stream())));
  }

  boolean isOfProject(Path path) {
    return InstalledSkills.projectLevels(environment.workingFolder()).stream()
        .anyMatch(
            level ->
                !level.equals(environment.userHome())
                    && level.equals(path.resolve("../..").normalize()));
  }

  /** The pins that these names mean, or all of them. */
  List<Placed> select(List<HostSkillsFolder> folders, List<String> names) {
    List<Placed> all = folders.stream().flatMap(each -> each.placed().stream()).toList();
    for (String name : names) {
      if (all.stream().noneMatch(placed -> isCalled(placed, name))) {
        throw ToolError.notFound(
            "Selvedge has installed no '"
                + name
                + "' here."
                + DidYouMean.suggest(name, all.stream().map(Placed::name).toList())
                + " `selvedge skills list --installed` shows what there is.");
      }
    }
    return all.stream()
        .filter(
            placed -> names.isEmpty() || names.stream().anyMatch(name -> isCalled(placed, name)))
        .toList();
  }

  static boolean isCalled(Placed placed, String name) {
    return Stream.of(placed.name(), placed.pin().ref().toString(), placed.pin().source())
        .anyMatch(new Glob(name)::matches);
  }

  private List<Host> named() {
    return hosts.stream()
        .flatMap(typed -> Stream.of(typed.split(",", -1)))
        .map(this::host)
        .toList();
  }

  private Host host(String name) {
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
    if (host.skillsFolder(environment, project).isEmpty()) {
      throw ToolError.invalid(host.label() + " reads no skills from a folder.");
    }
    return host;
  }

  /** People link one host's skills folder to another's. */
  private static List<Path> distinct(Stream<Path> folders) {
    Map<Path, Path> byPlace = new LinkedHashMap<>();
    folders.forEach(
        folder -> {
          try {
            byPlace.putIfAbsent(
                Files.exists(folder)
                    ? folder.toRealPath()
                    : AtomicFile.followLinks(folder).normalize(),
                folder);
          } catch (IOException e) {
            throw ToolError.io("read " + folder, e);
          }
        });
    return List.copyOf(byPlace.values());
  }
}
