package dev.selvedge.skills.install;

import static java.util.Objects.requireNonNull;

import dev.selvedge.api.Call;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.text.ShellQuoting;
import dev.selvedge.io.process.Git;
import dev.selvedge.skills.install.Installation.Status;
import dev.selvedge.skills.lock.InstalledTree;
import dev.selvedge.skills.lock.Pin;
import dev.selvedge.skills.lock.SkillVersion;
import dev.selvedge.skills.lock.SourceAddress;
import dev.selvedge.skills.lock.Supplied;
import dev.selvedge.skills.lock.Supplies;
import dev.selvedge.skills.lock.VersionInfo;
import dev.selvedge.skills.source.Origin;
import dev.selvedge.sources.Entry;
import dev.selvedge.sources.GitAddress;
import dev.selvedge.sources.GitHistory;
import dev.selvedge.sources.RelativePaths;
import dev.selvedge.sources.manifest.SkillNames;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Takes over the skills that the {@code skills} CLI installed, at the versions that it installed.
 * Its lock names no commit, so that is looked for in the source's history.
 */
final class Adopter {
  /** The CLI does not copy a file of this name. */
  private static final String NOT_COPIED = "metadata.json";

  private final Supplies supplies;
  private final Call call;
  private final Git git;
  private final Path scratch;
  private final Function<Path, HostSkillsFolder> open;
  private final Map<SourceAddress, GitHistory> histories = new HashMap<>();

  Adopter(Supplies supplies, Call call, Path scratch, Function<Path, HostSkillsFolder> open) {
    this.supplies = supplies;
    this.call = call;
    this.scratch = scratch;
    this.open = open;
    this.git = new Git(supplies.context().environment(), call.progress());
  }

  List<Installation> adopt(Path lock, SkillFolders folders, Consumer<String> notices) {
    Path root = requireNonNull(lock.getParent());
    SkillChooser chooser = new SkillChooser(supplies.context().environment(), supplies, call);
    List<Installation> done = new ArrayList<>();
    SkillsCliLock.read(lock)
        .forEach(
            (name, entry) -> {
              try {
                String typed =
                    entry
                        .typed(root)
                        .orElseThrow(
                            () ->
                                ToolError.invalid(
                                    "Its source is of the type '"
                                        + entry.sourceType()
                                        + "', which only the skills CLI reads. It is left as it"
                                        + " is."));
                SkillChooser.Chosen chosen =
                    chooser
                        .choose(
                            new SkillChooser.Request(
                                typed + (entry.ref() == null ? "" : "#" + entry.ref()),
                                List.of(name)),
                            notices)
                        .getFirst();
                done.addAll(adopt(SkillsCliLock.folderName(name), entry, chosen, folders));
              } catch (ToolError e) {
                if (e.code() == ErrorCode.CANCELLED) {
                  throw e;
                }
                done.add(Installation.failed(name, e));
              }
            });
    return done;
  }

  private List<Installation> adopt(
      String name, SkillsCliLock.Locked entry, SkillChooser.Chosen chosen, SkillFolders folders) {
    if (!SkillNames.isValid(name)) {
      throw ToolError.invalid(
          "'"
              + name
              + "' is no valid name for a skill's folder. Install it anew with `selvedge skills"
              + " install "
              + ShellQuoting.quote(chosen.skill().toString())
              + "`.");
    }
    List<Path> holding =
        folders.existing().stream()
            .filter(folder -> Files.isDirectory(folder.resolve(name)))
            .toList();
    List<HostSkillsFolder> hosts =
        (holding.isEmpty() ? folders.targets() : holding).stream().map(open).toList();
    if (hosts.stream().allMatch(host -> host.pin(name).isPresent())) {
      return hosts.stream()
          .map(
              host ->
                  new Placed(host, name, host.pin(name).orElseThrow())
                      .as(Status.INTACT, List.of(), "It is already in Selvedge's lock."))
          .toList();
    }
    Supplied newest = chosen.supply().listed(List.of(chosen.skill())).getFirst();
    SkillVersion current = newest.read().orElseThrow(() -> newest.error(chosen.skill()));
    Optional<Supplied> earlier =
        isCopyOf(new Placed(hosts.getFirst(), name, Pin.of(chosen.skill(), current)))
            ? Optional.of(newest)
            : inHistory(entry, current, hosts.getFirst().tree(name));
    Supplied supplied = earlier.orElse(newest);
    if (!(supplied instanceof Supplied.Available available)) {
      throw supplied.error(chosen.skill());
    }
    supplies.keep(List.of(supplied));
    SkillVersion version = available.version();
    String unknown =
        earlier.isPresent()
            ? ""
            : "The version that it was installed from is not in its source's history, so it is"
                + " locked at the newest. ";
    return hosts.stream()
        .filter(host -> host.pin(name).isEmpty())
        .map(
            host -> {
              Placed placed = new Placed(host, name, Pin.of(chosen.skill(), version));
              Drift drift = placed.drift();
              if (!drift.absent() && !isCopyOf(placed)) {
                host.lockAs(name, placed.pin());
                return placed.as(
                    Status.MODIFIED,
                    drift.lines(),
                    unknown
                        + "It is adopted, and its files are kept as they are; `selvedge skills"
                        + " install --force` restores the locked ones.");
              }
              if (drift.isExact()) {
                host.lockAs(name, placed.pin());
                return placed.as(Status.ADOPTED, List.of(), "");
              }
              return placed.put(version, Status.ADOPTED, false, unknown);
            })
        .toList();
  }

  private static boolean isCopyOf(Placed placed) {
    Drift drift = placed.drift();
    return !drift.absent()
        && drift.changed().isEmpty()
        && drift.removed().stream()
            .allMatch(
                path -> path.startsWith("../") || RelativePaths.lastPart(path).equals(NOT_COPIED));
  }

  private Optional<Supplied> inHistory(
      SkillsCliLock.Locked entry, SkillVersion current, InstalledTree installed) {
    VersionInfo info = current.info();
    SourceAddress address = info.address();
    if (address == null
        || (address.kind() != Origin.Kind.GIT && address.kind() != Origin.Kind.FOLDER)) {
      return Optional.empty();
    }
    boolean isGit = address.kind() == Origin.Kind.GIT;
    Optional<String> url =
        isGit
            ? Optional.of(address.location())
            : git.ask("-C", address.location(), "rev-parse", "--show-toplevel");
    if (url.isEmpty()) {
      return Optional.empty();
    }
    String prefix =
        isGit ? "" : git.ask("-C", address.location(), "rev-parse", "--show-prefix").orElse("");
    String path =
        isGit && entry.skillPath() != null
            ? RelativePaths.clean(entry.skillPath()).orElse(info.path())
            : info.path();
    GitHistory history =
        histories.computeIfAbsent(
            address,
            _ ->
                new GitHistory(
                    git,
                    scratch.resolve("history-" + UUID.randomUUID()),
                    new GitAddress(url.get(), address.ref(), "")));
    try {
      return history
          .find(
              RelativePaths.parent(prefix + path),
              version ->
                  version.treeId().equals(entry.hash())
                      || SkillsCliLock.hashOf(version.files()).equals(entry.hash())
                      || isCopyOf(version, installed))
          .map(commit -> supplies.at(info, path, commit, call));
    } catch (IOException e) {
      throw ToolError.io("read the history of " + info.source(), e);
    }
  }

  private static boolean isCopyOf(GitHistory.Version version, InstalledTree installed)
      throws IOException {
    for (Map.Entry<String, Entry.Content> file : version.files().entrySet()) {
      Optional<byte[]> copy = InstalledTree.bytesOf(installed.root().resolve(file.getKey()));
      if (copy.isPresent()
          ? !Arrays.equals(copy.get(), file.getValue().read())
          : !RelativePaths.lastPart(file.getKey()).equals(NOT_COPIED)) {
        return false;
      }
    }
    return true;
  }
}
