package dev.selvedge.skills.source;

import static java.util.Objects.requireNonNull;

import dev.selvedge.api.ToolError;
import dev.selvedge.io.process.Git;
import dev.selvedge.sources.Entry;
import dev.selvedge.sources.FetchedSource;
import dev.selvedge.sources.GitTreeEntry;
import dev.selvedge.sources.RelativePaths;
import dev.selvedge.sources.Snapshot;
import dev.selvedge.sources.SnapshotBuilder;
import dev.selvedge.sources.manifest.Manifest;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Lists a folder on this machine. A link is followed only where it is itself a skill's folder. */
final class FolderReader {
  private static final int MAX_DEPTH = 32;

  private final Origin origin;
  private final Git git;
  private final SnapshotBuilder listing;
  private final Set<Path> followed = new HashSet<>();
  private final GitIgnore ignore;
  private final Set<Path> ignored = new HashSet<>();
  private boolean whole = true;

  FolderReader(Origin origin, Git git, Path scratch) {
    this.ignore = new GitIgnore(git, scratch);
    this.origin = origin;
    this.git = git;
    this.listing = new SnapshotBuilder(origin.name(), "");
  }

  FetchedSource read() throws IOException {
    Path root = Path.of(origin.location()).toRealPath();
    followed.add(root);
    walk(root, "", false, root);
    try {
      String commit =
          git.run("-C", root.toString(), "rev-parse", "--verify", "HEAD^{commit}").strip();
      Map<String, GitTreeEntry> committed =
          GitTreeEntry.list(git, root, commit).stream()
              .collect(Collectors.toMap(GitTreeEntry::path, file -> file, (first, _) -> first));
      committed.values().stream()
          .filter(
              file ->
                  file.mode().equals(GitTreeEntry.SUBMODULE)
                      && !Files.exists(root.resolve(file.path()).resolve(".git")))
          .forEach(
              file ->
                  listing.skip(
                      file.path(),
                      "It is a submodule that is not checked out. Run `git submodule update"
                          + " --init`, then sync."));
      Snapshot.Pinning pinning =
          (path, bytes) -> committed.containsKey(path) && committed.get(path).holds(bytes);
      return FetchedSource.of(
          null, listing.snapshot(committed.isEmpty() ? null : commit, whole, pinning), () -> {});
    } catch (ToolError _) {
      // No repository, or no git: each skill is then pinned by its content hash alone.
      return FetchedSource.of(
          null, listing.snapshot(null, whole, Snapshot.Pinning.ALWAYS), () -> {});
    }
  }

  private void walk(Path folder, String prefix, boolean withinSkill, Path root) throws IOException {
    List<Path> children;
    try (Stream<Path> listed = Files.list(folder)) {
      children = listed.sorted().toList();
    }
    if (followed.contains(folder) || children.contains(folder.resolve(".git"))) {
      ignored.addAll(ignore.in(folder));
    }
    boolean inSkill =
        withinSkill
            || children.stream()
                .anyMatch(child -> Manifest.isFileName(child.getFileName().toString()));
    for (Path child : children) {
      Optional<String> path = listing.admit(prefix + child.getFileName());
      try {
        if (path.isPresent() && ignored.contains(child)) {
          listing.skip(path.get(), GitIgnore.REASON);
        } else if (path.isPresent()) {
          visit(child, path.get(), inSkill, root);
        }
      } catch (IOException e) {
        whole = false;
        listing.skip(path.get(), ToolError.io("read it", e).getMessage());
      }
    }
  }

  private void visit(Path child, String path, boolean inSkill, Path root) throws IOException {
    BasicFileAttributes found =
        Files.readAttributes(child, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
    if (found.isRegularFile()) {
      listing.add(
          new Entry.File(path, found.size(), Files.isExecutable(child), null, () -> read(child)));
    } else if (found.isDirectory() && RelativePaths.parts(path).size() > MAX_DEPTH) {
      listing.skip(
          path, "It lies over " + MAX_DEPTH + " folders deep. Add it as a source of its own.");
    } else if (found.isDirectory()) {
      walk(child, path + "/", inSkill, root);
    } else if (found.isSymbolicLink()
        && !inSkill
        && Files.isDirectory(child)
        && !child.toRealPath().startsWith(root)) {
      followFolderLink(child.toRealPath(), path, root);
    } else if (found.isSymbolicLink()) {
      Path target = Files.readSymbolicLink(child);
      listing.add(
          new Entry.Link(
              path,
              (target.isAbsolute()
                      ? requireNonNull(child.getParent())
                          .relativize(Files.exists(child) ? child.toRealPath() : target)
                      : target)
                  .toString()));
    } else {
      listing.skip(path, "It is a socket, pipe or device, and no file.");
    }
  }

  /** Installers keep a skill in one place and link to it from each host's folder. */
  private void followFolderLink(Path target, String path, Path root) throws IOException {

    if (Stream.of(Manifest.FILE_NAME, "skill.md")
        .noneMatch(name -> Files.exists(target.resolve(name)))) {
      listing.skip(
          path,
          "It links to a folder outside the source that is not itself a skill. Add that folder as a"
              + " source.");
    } else if (followed.add(target)) {
      walk(target, path + "/", true, root);
    }
  }

  /** The file may have grown, or become a link, since it was listed. */
  private static byte[] read(Path file) throws IOException {
    try (InputStream stream = Files.newInputStream(file, LinkOption.NOFOLLOW_LINKS)) {
      byte[] bytes = stream.readNBytes((int) SkillFolder.MAX_BYTES);
      if (stream.read() >= 0) {
        throw new IOException("it grew past the size limit while being read");
      }
      return bytes;
    }
  }
}
