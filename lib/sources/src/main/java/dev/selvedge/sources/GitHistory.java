package dev.selvedge.sources;

import static java.util.Objects.requireNonNullElse;

import dev.selvedge.io.process.Git;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Looks through a repository's past for a version of a folder. */
public final class GitHistory {
  public static final int MAX_VERSIONS = 300;

  /**
   * A folder at one commit.
   *
   * @param treeId git's id for the folder
   * @param files its regular files, by their paths within it
   */
  public record Version(String treeId, Map<String, Entry.Content> files) {}

  /** Recognises a version. */
  @FunctionalInterface
  public interface Test {
    boolean matches(Version version) throws IOException;
  }

  private final Git git;
  private final Path repository;

  /** Fetches the whole history of the address's ref into an empty folder. */
  public GitHistory(Git git, Path repository, GitAddress address) {
    this.git = git;
    this.repository = repository;
    git.run("init", "--quiet", "--bare", "--template=", repository.toString());
    git.run(
        "-C",
        repository.toString(),
        "fetch",
        "--quiet",
        "--no-tags",
        "--",
        address.url(),
        requireNonNullElse(address.ref(), "HEAD"));
  }

  /** The newest commit that changed the folder into a version that passes the test. */
  public Optional<String> find(String folder, Test test) throws IOException {
    String in = repository.toString();
    String commits =
        git.run(
            "-C",
            in,
            "--literal-pathspecs",
            "rev-list",
            "--max-count=" + MAX_VERSIONS,
            "FETCH_HEAD",
            "--",
            folder.isEmpty() ? "." : folder);
    try (GitBlobs blobs = new GitBlobs(git, repository)) {
      for (String commit : commits.lines().toList()) {
        Optional<String> tree = git.ask("-C", in, "rev-parse", "--verify", commit + ":" + folder);
        if (tree.isEmpty()) {
          continue;
        }
        Map<String, Entry.Content> files = new HashMap<>();
        GitTreeEntry.list(git, repository, tree.get()).stream()
            .filter(file -> file.mode().startsWith("100") && file.size() <= Entry.MAX_BYTES)
            .forEach(file -> files.put(file.path(), () -> blobs.read(file)));
        if (test.matches(new Version(tree.get(), files))) {
          return Optional.of(commit);
        }
      }
    }
    return Optional.empty();
  }
}
