package dev.selvedge.skills.install;

import dev.selvedge.api.Call;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.text.ShellQuoting;
import dev.selvedge.io.process.Git;
import dev.selvedge.skills.catalog.SkillRef;
import dev.selvedge.skills.install.Installation.Status;
import dev.selvedge.skills.lock.Pin;
import dev.selvedge.skills.lock.SkillVersion;
import dev.selvedge.skills.lock.SourceAddress;
import dev.selvedge.skills.lock.Supplied;
import dev.selvedge.skills.lock.Supplies;
import dev.selvedge.sources.manifest.Manifest;
import dev.selvedge.sources.manifest.SkillNames;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Installs chosen skills into several folders. A skill that is already locked keeps its version.
 */
final class Installer {
  private final Supplies supplies;
  private final Call call;
  private final Git git;
  private final boolean force;
  private final Restorer restorer;

  Installer(Supplies supplies, Call call, boolean force) {
    this.supplies = supplies;
    this.call = call;
    this.force = force;
    this.git = new Git(supplies.context().environment(), call.progress());
    this.restorer = new Restorer(supplies, call, force, false);
  }

  /** {@code others} are the project's other folders, whose versions a further host gets too. */
  List<Installation> install(
      List<SkillChooser.Chosen> chosen,
      @Nullable String name,
      List<HostSkillsFolder> targets,
      List<HostSkillsFolder> others) {
    Map<SkillRef, Supplied> listed = new LinkedHashMap<>();
    chosen.stream()
        .collect(
            Collectors.groupingBy(
                each -> each.supply().getClass(), LinkedHashMap::new, Collectors.toList()))
        .values()
        .forEach(
            group -> {
              List<SkillRef> refs =
                  group.stream().map(SkillChooser.Chosen::skill).distinct().toList();
              Iterator<Supplied> versions = group.getFirst().supply().listed(refs).iterator();
              refs.forEach(ref -> listed.put(ref, versions.next()));
            });
    if (name != null && (listed.size() > 1 || !SkillNames.isValid(name))) {
      throw ToolError.invalid(
          "--name takes one skill, and up to 64 lower-case letters, digits and single hyphens.");
    }
    List<Placed> installed =
        Stream.concat(targets.stream(), others.stream())
            .flatMap(host -> host.placed().stream())
            .toList();
    List<Installation> done = new ArrayList<>();
    List<Placed> asLocked = new ArrayList<>();
    List<ToolError> refusals = new ArrayList<>();
    Set<String> taken = new HashSet<>();
    listed.forEach(
        (ref, supplied) -> {
          List<SkillChooser.Request> asked =
              chosen.stream()
                  .filter(each -> each.skill().equals(ref))
                  .map(SkillChooser.Chosen::request)
                  .toList();
          List<Placed> locked =
              installed.stream()
                  .filter(
                      placed ->
                          placed.pin().ref().equals(ref) && stands(placed.pin(), supplied, asked))
                  .toList();
          if (locked.isEmpty() && !(supplied instanceof Supplied.Available)) {
            refusals.add(
                supplied instanceof Supplied.Withheld withheld
                    ? ToolError.forbidden(
                        withheld.reason()
                            + " `selvedge skills show "
                            + ShellQuoting.quote(ref.toString())
                            + "` has the evidence.")
                    : supplied.error(ref));
            done.add(Installation.failed(ref.toString(), refusals.getLast()));
            return;
          }
          String usual =
              SkillNames.nearest(
                  supplied instanceof Supplied.Available available
                      ? available.version().info().name()
                      : ref.skill());
          String folder =
              name != null ? name : taken.add(usual) ? usual : SkillNames.nearest(ref.skill());
          Pin usualPin =
              locked.isEmpty()
                  ? Pin.of(ref, supplied.read().orElseThrow())
                  : locked.getFirst().pin();
          for (HostSkillsFolder host : targets) {
            Placed placed =
                new Placed(
                    host,
                    folder,
                    locked.stream()
                        .filter(each -> each.host().equals(host))
                        .map(Placed::pin)
                        .findFirst()
                        .orElse(usualPin));
            Optional<ToolError> clash = clash(placed, done, asLocked);
            if (clash.isPresent()) {
              refusals.add(clash.get());
              done.add(placed.as(Status.REFUSED, List.of(), clash.get().getMessage()));
            } else if (locked.isEmpty()) {
              done.add(put(placed, supplied.read().orElseThrow()));
            } else {
              asLocked.add(placed);
            }
          }
        });
    if (refusals.size() == done.size() && refusals.size() == 1 && asLocked.isEmpty()) {
      throw refusals.getFirst();
    }
    supplies.keep(listed.values());
    for (Installation row : restorer.restore(asLocked)) {
      done.add(
          row.status() == Status.INTACT
              ? row.noting("It is already installed; `selvedge skills update` moves it.")
              : row);
    }
    return done;
  }

  /**
   * A pin gives way only to --force, to a ref that was asked for, to another place, or to a
   * folder's present state. The ref that this machine's catalog happens to follow is no reason.
   */
  private boolean stands(Pin pin, Supplied supplied, List<SkillChooser.Request> asked) {
    if (!(supplied instanceof Supplied.Available available)) {
      return true;
    }
    SourceAddress locked = pin.address();
    SourceAddress listed = available.version().info().address();
    if (force || locked == null) {
      return !force;
    }
    return !locked.isPath()
        && listed != null
        && (asked.stream().anyMatch(request -> request.namesRef(listed.ref()))
                ? locked
                : locked.following(listed.ref()))
            .equals(listed);
  }

  private Optional<ToolError> clash(Placed placed, List<Installation> done, List<Placed> waiting) {
    Path folder = placed.host().folderOf(placed.name());
    Optional<String> rival =
        Stream.concat(
                done.stream(),
                waiting.stream().map(each -> each.as(Status.INSTALLED, List.of(), "")))
            .filter(row -> row.folder().equals(folder.toString()) && row.status() != Status.REFUSED)
            .map(Installation::skill)
            .findFirst();
    Optional<Pin> there = placed.host().pin(placed.name());
    if (rival.isEmpty()
        && (force || there.filter(pin -> pin.ref().equals(placed.pin().ref())).isPresent())) {
      return Optional.empty();
    }
    if (rival.isEmpty() && there.isEmpty()) {
      Drift drift = placed.drift();
      boolean isFolder =
          Files.isDirectory(folder, LinkOption.NOFOLLOW_LINKS)
              || !Files.exists(folder, LinkOption.NOFOLLOW_LINKS);
      if (drift.isExact()
          || (isFolder
              && drift.changed().isEmpty()
              && drift.added().stream().noneMatch(Manifest::isFileName))) {
        return Optional.empty();
      }
    }
    return Optional.of(
        ToolError.conflict(
            folder
                + " holds "
                + rival
                    .or(() -> there.map(pin -> pin.ref().toString()))
                    .orElse("a skill that Selvedge did not install")
                + ". Use --name to install beside it, or --force to replace it."));
  }

  private Installation put(Placed placed, SkillVersion version) {
    Optional<Placed> old =
        placed
            .host()
            .pin(placed.name())
            .filter(pin -> pin.ref().equals(placed.pin().ref()))
            .map(pin -> new Placed(placed.host(), placed.name(), pin));
    if (old.isPresent()) {
      return new Updater(supplies, call, git)
          .move(old.get(), new Supplied.Available(version, ""), force);
    }
    SourceAddress address = placed.pin().address();
    boolean isPrivate =
        address != null
            && address.isOnThisMachine()
            && !placed.host().lock().isInProject(address.location())
            && SkillFolders.everywhere(supplies.context().environment())
                .isOfProject(placed.host().lock().folder());
    return placed.put(
        version,
        Status.INSTALLED,
        force && placed.host().pin(placed.name()).isEmpty() && !placed.drift().changed().isEmpty(),
        isPrivate
            ? "Its source is a path outside the project, so only this machine can restore it."
            : "");
  }
}
