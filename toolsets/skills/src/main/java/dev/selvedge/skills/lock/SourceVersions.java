package dev.selvedge.skills.lock;

import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Progress;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.io.file.Folders;
import dev.selvedge.io.process.Git;
import dev.selvedge.skills.catalog.Catalog;
import dev.selvedge.skills.catalog.Skill;
import dev.selvedge.skills.catalog.SkillFiles;
import dev.selvedge.skills.catalog.SkillRef;
import dev.selvedge.skills.catalog.Source;
import dev.selvedge.skills.intake.UniqueNames;
import dev.selvedge.skills.source.Origin;
import dev.selvedge.skills.source.SkillFolder;
import dev.selvedge.skills.source.SkillReader;
import dev.selvedge.skills.source.SkillsInSource;
import dev.selvedge.skills.source.SourceFetcher;
import dev.selvedge.skills.source.SourceRequest;
import dev.selvedge.sources.FetchedSource;
import dev.selvedge.sources.Snapshot;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;
import org.jspecify.annotations.Nullable;

/** Reads single skills straight from their sources, and leaves the catalog as it is. */
record SourceVersions(ToolsetContext context, Catalog catalog, Progress progress) {
  private static final int FETCHES_AT_ONCE = 8;

  /** A pin, with the address to read and the name that this address has earned. */
  record Sought(Pin pin, String source, SourceAddress address) {}

  private record Reading(String source, SourceAddress address, @Nullable String commit) {}

  /**
   * Each at its pin's commit or, unless {@code pinned}, at the newest. Versions are not yet judged.
   */
  Map<Sought, Supplied> read(List<Sought> all, boolean pinned) {
    Map<Reading, List<Sought>> groups =
        all.stream()
            .distinct()
            .collect(
                Collectors.groupingBy(
                    each ->
                        new Reading(
                            each.source(),
                            each.address(),
                            pinned && !each.pin().commit().startsWith("sha256:")
                                ? each.pin().commit()
                                : null)));
    Map<Sought, Supplied> found = new HashMap<>();
    AtomicInteger done = new AtomicInteger();
    groups.entrySet().stream()
        .gather(
            Gatherers.mapConcurrent(
                FETCHES_AT_ONCE, group -> read(group.getKey(), group.getValue(), pinned)))
        .forEachOrdered(
            part -> {
              found.putAll(part);
              progress.report("Reading sources", done.incrementAndGet(), groups.size());
            });
    return found;
  }

  private Map<Sought, Supplied> read(Reading reading, List<Sought> group, boolean pinned) {
    Map<Sought, Supplied> found = new HashMap<>();
    Path scratch = context.folder().resolve("fetch-" + UUID.randomUUID());
    try {
      SourceAddress address = reading.address();
      boolean isGit = address.kind() == Origin.Kind.GIT;
      readInto(
          found,
          isGit && reading.commit() != null ? address.following(reading.commit()) : address,
          "",
          group,
          pinned,
          scratch);
      List<Sought> moved =
          group.stream()
              .filter(
                  each ->
                      !(found.get(each) instanceof Supplied.Available)
                          || each.pin().files().isEmpty())
              .toList();
      if (address.kind() == Origin.Kind.FOLDER && reading.commit() != null && !moved.isEmpty()) {
        // The folder has changed since, but its repository still has the commit.
        Git git = new Git(context.environment(), progress);
        Optional<String> top = git.ask("-C", address.location(), "rev-parse", "--show-toplevel");
        String prefix = git.ask("-C", address.location(), "rev-parse", "--show-prefix").orElse("");
        if (top.isPresent()) {
          readInto(
              found,
              new SourceAddress(Origin.Kind.GIT, "file://" + top.get(), reading.commit(), prefix),
              prefix,
              moved,
              true,
              scratch);
        }
      }
    } catch (IOException e) {
      fail(found, group, ToolError.io("read " + reading.address().location(), e));
    } catch (ToolError e) {
      if (e.code() == ErrorCode.CANCELLED) {
        throw e;
      }
      fail(
          found,
          group,
          new ToolError(
              e.code(),
              reading.address().location()
                  + " could not be read"
                  + (reading.commit() == null ? "" : " at " + Skill.shortCommit(reading.commit()))
                  + ". "
                  + e.getMessage()));
    } finally {
      Folders.delete(scratch);
    }
    return found;
  }

  private static void fail(Map<Sought, Supplied> found, List<Sought> group, ToolError error) {
    group.forEach(each -> found.putIfAbsent(each, new Supplied.Failed(error)));
  }

  private void readInto(
      Map<Sought, Supplied> found,
      SourceAddress address,
      String prefix,
      List<Sought> group,
      boolean pinned,
      Path scratch)
      throws IOException {
    Origin origin = address.toOrigin(group.getFirst().source());
    // The catalog may hold the part of the address, such as a signature, that no lock does.
    String sealed =
        catalog
            .source(origin.name())
            .filter(source -> address.isPlaceOf(source.origin()))
            .map(Source::sealedAddress)
            .orElse(null);
    try (FetchedSource fetched =
        new SourceFetcher(context, scratch, progress)
            .fetch(SourceRequest.again(origin, sealed, context.secrets()), null)) {
      Map<String, String> skipped = new HashMap<>();
      Snapshot snapshot = fetched.snapshots().getFirst();
      snapshot.skipped().forEach(skip -> skipped.put(skip.path(), skip.reason()));
      SkillsInSource source = new SkillsInSource(snapshot, skipped::put);
      List<Supplied> versions =
          group.parallelStream()
              .map(each -> version(source, prefix, each, pinned, skipped))
              .toList();
      for (int i = 0; i < group.size(); i++) {
        found.put(group.get(i), versions.get(i));
      }
    }
  }

  private static Supplied version(
      SkillsInSource source,
      String prefix,
      Sought sought,
      boolean pinned,
      Map<String, String> skipped) {
    Pin pin = sought.pin();
    Optional<SkillFolder> folder = locate(source, prefix, pin);
    try {
      if (folder.isEmpty()) {
        String why = skipped.get(prefix + pin.manifest());
        if (why != null || !source.snapshot().whole()) {
          throw ToolError.invalid(
              requireNonNullElse(why, "Part of its source could not be read. Try again."));
        }
        return pinned ? new Supplied.Failed(differs(sought)) : new Supplied.Deleted();
      }
      SkillsInSource.Read read = source.read(folder.get());
      SkillReader.Read content = read.content();
      SkillFiles files = content.bundle();
      if (pinned && !pin.files().isEmpty()) {
        // A lock that an earlier release wrote may name fewer files than the skill now brings.
        SkillFiles named = pin.pick(files).orElseThrow(() -> differs(sought));
        files = files.sha256().equals(pin.sha256()) ? files : named;
      }
      VersionInfo info =
          VersionInfo.of(
              new SkillRef(sought.source(), pin.skill()),
              read.path().substring(read.path().startsWith(prefix) ? prefix.length() : 0),
              pinned ? pin.commit() : read.commit(),
              new SkillReader.Read(files, content.missing(), content.pluginRoot(), true),
              false,
              sought.address());
      return new Supplied.Available(new SkillVersion(info, files, files.audit()), "");
    } catch (IOException e) {
      return new Supplied.Failed(ToolError.io("read " + pin.ref(), e));
    } catch (ToolError e) {
      return new Supplied.Failed(e);
    }
  }

  /** By its path or, if it has moved or the lock gives none, by its name. */
  private static Optional<SkillFolder> locate(SkillsInSource source, String prefix, Pin pin) {
    return source.folders().stream()
        .filter(folder -> pin.path() != null && folder.path().equals(prefix + pin.path()))
        .findFirst()
        .or(
            () -> {
              Map<String, String> names = UniqueNames.assign(source.names(), Map.of());
              return source.folders().stream()
                  .filter(folder -> pin.skill().equalsIgnoreCase(names.get(folder.path())))
                  .findFirst();
            })
        .or(
            () ->
                source.folders().stream()
                    .filter(folder -> pin.path() == null && source.isCalled(folder, pin.skill()))
                    .findFirst());
  }

  static ToolError differs(Sought sought) {
    return ToolError.conflict(
        sought.address().location()
            + " does not have the files that the lock names"
            + (sought.pin().commit().startsWith("sha256:")
                ? " any more"
                : " at " + Skill.shortCommit(sought.pin().commit()))
            + ", so nothing was taken from it. Review what it has now with `selvedge skills update"
            + " --dry-run`.");
  }
}
