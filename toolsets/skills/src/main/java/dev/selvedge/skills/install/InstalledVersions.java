package dev.selvedge.skills.install;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.selvedge.api.Call;
import dev.selvedge.api.Doc;
import dev.selvedge.api.Environment;
import dev.selvedge.api.View;
import dev.selvedge.api.View.Tone;
import dev.selvedge.formats.json.JsonShape;
import dev.selvedge.io.process.Git;
import dev.selvedge.skills.catalog.Skill;
import dev.selvedge.skills.catalog.SkillFiles;
import dev.selvedge.skills.install.Installation.Status;
import dev.selvedge.skills.local.InstalledSkills;
import dev.selvedge.skills.lock.LockFile;
import dev.selvedge.skills.lock.Pin;
import dev.selvedge.skills.lock.SkillVersion;
import dev.selvedge.skills.lock.Supplies;
import dev.selvedge.skills.setup.Host;
import dev.selvedge.sources.RelativePaths;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tells other commands what is installed. */
public record InstalledVersions(Supplies supplies) {
  /** One skill in one host's folder. */
  public record Item(
      @Doc("The name of its folder") String name,
      @Doc("Its folder") String folder,
      @Doc("Whether it is the project's, and not the user's") boolean project,
      @Doc("The hosts that read that folder") List<String> hosts,
      @Doc("SOURCE@SKILL, if Selvedge installed it") @Nullable String skill,
      @Doc("The commit that it is pinned at") @Nullable String commit,
      @Doc("intact, modified or missing; unmanaged if no lock of Selvedge's names it")
          String status) {}

  /** An installed skill's locked version, and the newest. */
  public record Pair(Pin pin, SkillFiles installed, SkillVersion newest) {}

  public List<Item> list(Call call) {
    Environment environment = supplies.context().environment();
    SkillFolders folders = SkillFolders.everywhere(environment);
    Git git = new Git(environment, call.progress());
    return InstallSession.with(
        supplies,
        call,
        session -> {
          Map<Path, Item> items = new LinkedHashMap<>();
          for (Placed placed : session.all()) {
            Drift drift = placed.drift();
            Status status =
                placed.isEdited(drift, git)
                    ? Status.MODIFIED
                    : placed.isThere(drift) && drift.isExact() ? Status.INTACT : Status.MISSING;
            Path folder = placed.host().folderOf(placed.name());
            items.put(folder, item(folders, folder, placed.pin(), JsonShape.nameOf(status)));
          }
          InstalledSkills.inEachFolder(environment)
              .forEach(
                  skill ->
                      items.putIfAbsent(
                          skill.folder(), item(folders, skill.folder(), null, "unmanaged")));
          return items.values().stream()
              .sorted(
                  Comparator.comparing((Item item) -> !item.project()).thenComparing(Item::name))
              .toList();
        });
  }

  private static Item item(SkillFolders folders, Path folder, @Nullable Pin pin, String status) {
    Environment environment = folders.environment();
    boolean project =
        Stream.iterate(folder, Objects::nonNull, Path::getParent)
            .anyMatch(path -> path.endsWith("skills") && folders.isOfProject(path));
    List<String> hosts =
        Arrays.stream(Host.values())
            .filter(
                host ->
                    project
                        ? host.projectSkills()
                            .filter(place -> folder.toString().contains("/" + place + "/"))
                            .isPresent()
                        : host.skillsFolder(environment, false)
                            .filter(folder::startsWith)
                            .isPresent())
            .map(Host::id)
            .toList();
    return new Item(
        String.valueOf(folder.getFileName()),
        folder.toString(),
        project,
        hosts,
        pin == null ? null : pin.ref().toString(),
        pin == null ? null : pin.commit(),
        status);
  }

  /** A row for each skill, with the folders that hold it. */
  public static View view(List<Item> items) {
    if (items.isEmpty()) {
      return new View().line("No host has a skill installed.");
    }
    Map<List<Object>, List<Item>> rows =
        items.stream()
            .collect(
                Collectors.groupingBy(
                    item ->
                        Arrays.asList(
                            item.name(),
                            item.project(),
                            item.skill(),
                            item.commit(),
                            item.status()),
                    LinkedHashMap::new,
                    Collectors.toList()));
    return new View()
        .table(
            List.of("NAME", "FOR", "STATUS", "SKILL", "COMMIT", "IN"),
            List.copyOf(rows.values()),
            row -> {
              Item item = row.getFirst();
              return List.of(
                  Tone.STRONG.of(item.name()),
                  Tone.PLAIN.of(item.project() ? "project" : "user"),
                  (item.skill() == null
                          ? Tone.FAINT
                          : item.status().equals("intact") ? Tone.GOOD : Tone.BAD)
                      .of(item.status()),
                  Tone.PLAIN.of(requireNonNullElse(item.skill(), "-")),
                  Tone.FAINT.of(item.commit() == null ? "-" : Skill.shortCommit(item.commit())),
                  Tone.PLAIN.of(
                      row.stream()
                          .map(
                              each ->
                                  each.hosts().size() == 1
                                      ? each.hosts().getFirst()
                                      : RelativePaths.lastPart(
                                          RelativePaths.parent(
                                              RelativePaths.parent(each.folder()))))
                          .collect(joining(", "))));
            });
  }

  /** Empty unless this name means an installed skill that has another version upstream. */
  public Optional<Pair> outdated(String name, Call call) {
    if (!call.caller().local()
        || InstalledSkills.folders(supplies.context().environment()).stream()
            .map(LockFile::new)
            .noneMatch(LockFile::exists)) {
      return Optional.empty();
    }
    Updater updater =
        new Updater(supplies, call, new Git(supplies.context().environment(), call.progress()));
    return InstallSession.with(
        supplies,
        call,
        session ->
            session.all().stream()
                .filter(
                    placed ->
                        placed.name().equalsIgnoreCase(name)
                            || placed.pin().ref().toString().equalsIgnoreCase(name))
                .findFirst()
                .flatMap(
                    placed ->
                        supplies
                            .of(call)
                            .latest(List.of(placed.pin()), placed.host().lock().writtenAt())
                            .getFirst()
                            .read()
                            .filter(newest -> !newest.info().sha256().equals(placed.pin().sha256()))
                            .map(
                                newest ->
                                    new Pair(placed.pin(), updater.installed(placed), newest))));
  }
}
