package dev.selvedge.sources;

import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.ToolError;
import dev.selvedge.io.file.Folders;
import dev.selvedge.io.process.Git;
import dev.selvedge.sources.manifest.Manifest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Asks a repository what an address means, where its spelling does not tell. */
public record GitRemote(Git git) {
  /** What {@link GitAddress#parse} reads, with a page's ref told from its path. */
  public Optional<GitAddress> address(String typed, String github) {
    Optional<GitAddress> plain = GitAddress.parse(typed, github);
    Optional<RepositoryPage> page = RepositoryPage.parse(GitAddress.withScheme(typed));
    if (plain.isEmpty() || page.isEmpty()) {
      // A browser adds the name of a heading, which is no ref.
      return plain.map(
          address ->
              "readme".equalsIgnoreCase(address.ref()) && typed.contains("#") && !hasRef(address)
                  ? new GitAddress(address.url(), null, address.subfolder())
                  : address);
    }
    if (!page.get().certain() && !typed.startsWith(github + "/") && exists(plain.get().url())) {
      return plain;
    }
    return Optional.of(
        page.get()
            .address(page.get().place().contains("/") ? refs(page.get().repository()) : Set.of()));
  }

  /** Whether the address's ref is a branch or tag there, or could be a commit. */
  public boolean hasRef(GitAddress address) {
    String ref = address.ref();
    return ref == null
        || ref.matches("HEAD|refs/.*|(?=.*\\d)\\p{XDigit}{7,64}")
        || refs(address.url()).contains(ref);
  }

  /** Widens the folder of a page, such as a README's or a script's, to the nearest with skills. */
  public GitAddress aroundSkills(GitAddress address) {
    String place = address.subfolder();
    if (place.isEmpty()) {
      return address;
    }
    List<String> paths =
        paths(address.url(), requireNonNullElse(address.ref(), "HEAD")).orElse(List.of());
    if (paths.stream().noneMatch(path -> RelativePaths.isWithin(path + "/", place))) {
      return address;
    }
    List<String> manifests =
        paths.stream().filter(path -> Manifest.isFileName(RelativePaths.lastPart(path))).toList();
    return address.overriddenBy(
        null,
        RelativePaths.ancestors(place + "/.").stream()
            .filter(
                folder -> manifests.stream().anyMatch(path -> RelativePaths.isWithin(path, folder)))
            .findFirst()
            .orElse(place));
  }

  /** The names of a ref's files, without their contents. Empty if they cannot be had this way. */
  Optional<List<String>> paths(String url, String ref) {
    Path scratch;
    try {
      scratch = Files.createTempDirectory("selvedge-git-");
    } catch (IOException e) {
      throw ToolError.io("make a temporary folder", e);
    }
    try {
      String folder = scratch.toString();
      git.run("init", "--quiet", "--bare", "--template=", folder);
      git.run(
          "-C",
          folder,
          "fetch",
          "--quiet",
          "--no-tags",
          "--depth=1",
          "--filter=blob:none",
          "--",
          url,
          ref);
      return Optional.of(
          Git.names(git.run("-C", folder, "ls-tree", "-r", "--name-only", "-z", "FETCH_HEAD")));
    } catch (ToolError _) {
      // The full fetch has more ways to succeed, and reports whatever is really wrong.
      return Optional.empty();
    } finally {
      Folders.delete(scratch);
    }
  }

  private boolean exists(String url) {
    return git.ask("ls-remote", "--", url, "HEAD").isPresent();
  }

  private Set<String> refs(String url) {
    return git.run("ls-remote", "--heads", "--tags", "--refs", "--", url)
        .lines()
        .map(line -> line.replaceFirst("^.*?\trefs/(heads|tags)/", ""))
        .collect(Collectors.toSet());
  }
}
