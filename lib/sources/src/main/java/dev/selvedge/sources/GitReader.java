package dev.selvedge.sources;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.ToolError;
import dev.selvedge.io.file.Folders;
import dev.selvedge.io.process.Git;
import dev.selvedge.sources.manifest.Manifest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads one commit from a bare, shallow fetch. With no checkout, no hook or filter can run. */
public final class GitReader {
  private static final Pattern COMMIT = Pattern.compile("[0-9a-fA-F]{7,64}");
  private static final int FULL_COMMIT = 40;
  private static final int MAX_LINK = 4_096;
  private static final int MAX_SUBMODULES = 200;

  /** A name to fetch, and the object that it pointed to when asked. */
  private record Target(String ref, String id) {}

  private final Git git;
  private final Path repository;

  public GitReader(Git git, Path repository) {
    this.git = git;
    this.repository = repository;
  }

  /**
   * Lists a commit, unless it is the one that is {@code known}.
   *
   * @param onlyForSkills whether to pass over a repository whose names show no skill
   */
  public FetchedSource read(
      String source, GitAddress address, @Nullable String known, boolean onlyForSkills)
      throws IOException {
    Target target = locate(address.url(), address.ref());
    if (target.id().equals(known)) {
      return FetchedSource.unchanged(target.id());
    }
    if (onlyForSkills && !mayHoldSkills(address.url(), target)) {
      return FetchedSource.of(
          target.id(),
          new SnapshotBuilder(source, "").snapshot(null, true, Snapshot.Pinning.ALWAYS),
          () -> {});
    }
    String commit = fetch(address.url(), target);
    SnapshotBuilder listing = new SnapshotBuilder(source, address.subfolder());
    List<GitBlobs> opened = new ArrayList<>();
    try {
      boolean whole = list(address.url(), commit, "", listing, opened);
      return FetchedSource.of(
          whole ? target.id() : null,
          listing.snapshot(commit, whole, Snapshot.Pinning.ALWAYS),
          () -> {
            opened.forEach(GitBlobs::close);
            Folders.delete(repository);
          });
    } catch (IOException | RuntimeException e) {
      opened.forEach(GitBlobs::close);
      throw e;
    }
  }

  /** Lists a commit under {@code prefix}, and says whether its submodules could all be reached. */
  private boolean list(
      String url, String commit, String prefix, SnapshotBuilder listing, List<GitBlobs> opened)
      throws IOException {
    GitBlobs blobs = new GitBlobs(git, repository);

    opened.add(blobs);
    List<GitTreeEntry> submodules = new ArrayList<>();
    Map<String, Entry.File> files = new HashMap<>();
    for (GitTreeEntry file : GitTreeEntry.list(git, repository, commit)) {
      Optional<String> path = listing.admit(prefix + file.path());
      if (path.isEmpty()) {
        continue;
      }
      switch (file.mode()) {
        case GitTreeEntry.SUBMODULE -> submodules.add(file);
        case "120000" ->
            listing.add(
                new Entry.Link(
                    path.get(),
                    file.size() > MAX_LINK ? "/" : new String(blobs.read(file), UTF_8)));
        default -> {
          Entry.File entry =
              new Entry.File(
                  path.get(),
                  file.size(),
                  file.mode().equals("100755"),
                  null,
                  () -> blobs.read(file));
          files.put(file.path(), entry);
          listing.add(entry);
        }
      }
    }
    if (submodules.isEmpty()) {
      return true;
    }
    SourcePlugins plugins = new SourcePlugins(path -> Optional.ofNullable(files.get(path)));
    Map<String, String> urls = submoduleUrls(commit);
    boolean whole = true;
    for (GitTreeEntry submodule : submodules) {
      String path = prefix + submodule.path();
      boolean isPart =
          plugins.marketplaceHasOneIn(submodule.path())
              || RelativePaths.ancestors(submodule.path()).stream()
                  .anyMatch(
                      folder -> files.containsKey(RelativePaths.join(folder, Manifest.FILE_NAME)));
      Optional<String> address = Submodule.address(url, urls.getOrDefault(submodule.path(), ""));
      if (!isPart || !listing.concerns(path) || opened.size() > MAX_SUBMODULES) {
        listing.skip(path, "It is a submodule. Add its own repository as a source.");
      } else if (address.isEmpty()) {
        listing.skip(
            path, "It is a submodule on another host. Add its own repository as a source.");
      } else {
        whole &= listSubmodule(address.get(), submodule.id(), path, listing, opened);
      }
    }
    return whole;
  }

  private boolean listSubmodule(
      String url, String commit, String path, SnapshotBuilder listing, List<GitBlobs> opened)
      throws IOException {
    GitReader reader = new GitReader(git, Files.createTempDirectory(repository, "submodule-"));
    try {
      reader.fetch(url, new Target(commit, commit));
    } catch (ToolError e) {
      if (e.code() == ErrorCode.CANCELLED) {
        throw e;
      }
      listing.skip(path, "It is a submodule that could not be fetched. " + e.getMessage());
      return false;
    }
    listing.add(new Submodule(path, SourceDownloader.withoutSecrets(url), commit));
    return reader.list(url, commit, path + "/", listing, opened);
  }

  /** The address of each submodule, by its path. */
  private Map<String, String> submoduleUrls(String commit) {
    Map<String, String> values = new HashMap<>();
    try {
      String listed =
          git.run(
              "-C",
              repository.toString(),
              "config",
              "--no-includes",
              "--blob",
              commit + ":.gitmodules",
              "--list",
              "-z");
      Git.names(listed).stream()
          .map(entry -> entry.split("\n", 2))
          .filter(entry -> entry.length == 2)
          .forEach(entry -> values.put(entry[0], entry[1]));
    } catch (ToolError _) {
      // Without addresses, each submodule is named as left out.
    }
    Map<String, String> urls = new HashMap<>();
    values.forEach(
        (key, path) -> {
          if (key.endsWith(".path")) {
            urls.put(path, values.getOrDefault(key.replaceFirst("path$", "url"), ""));
          }
        });
    return urls;
  }

  private Target locate(String url, @Nullable String ref) {
    if (ref != null && ref.length() >= FULL_COMMIT && COMMIT.matcher(ref).matches()) {
      return new Target(ref, ref);
    }
    // A server's HEAD may name a branch that was never pushed.
    List<String> names =
        ref == null
            ? List.of("HEAD", "refs/heads/main", "refs/heads/master")
            : List.of(ref, "refs/tags/" + ref, "refs/heads/" + ref);
    List<String> advertised =
        git.run(
                Stream.concat(Stream.of("ls-remote", "--", url), names.stream())
                    .toArray(String[]::new))
            .lines()
            .toList();
    for (String name : names) {
      for (String line : advertised) {
        if (line.endsWith("\t" + name)) {
          return new Target(name, line.substring(0, line.indexOf('\t')));
        }
      }
    }
    if (ref != null && COMMIT.matcher(ref).matches()) {
      return new Target(ref, ref);
    }
    throw ToolError.notFound(
        ref == null
            ? Git.NO_BRANCH
            : "The repository has no branch, tag or commit '" + ref + "'. Check the ref.");
  }

  /** Most repositories of an owner hold no skill, and their names alone are enough to tell. */
  private boolean mayHoldSkills(String url, Target target) {
    return new GitRemote(git)
        .paths(url, target.ref())
        .map(
            paths ->
                paths.stream()
                    .map(RelativePaths::lastPart)
                    .anyMatch(name -> Manifest.isFileName(name) || name.equals("marketplace.json")))
        .orElse(true);
  }

  private String fetch(String url, Target target) {
    String folder = repository.toString();
    git.run("init", "--quiet", "--bare", "--template=", folder);
    String fetched = "FETCH_HEAD";
    try {
      git.run("-C", folder, "fetch", "--quiet", "--no-tags", "--depth=1", "--", url, target.ref());
    } catch (ToolError e) {
      // A short commit id, a commit that the server will not name, and plain HTTP all need history.
      boolean isCommit = target.ref().equals(target.id());
      if (!isCommit && !e.getMessage().contains("shallow")) {
        throw e;
      }
      git.run(
          "-C",
          folder,
          "fetch",
          "--quiet",
          "--",
          url,
          isCommit ? "+refs/heads/*:refs/heads/*" : target.ref(),
          "+refs/tags/*:refs/tags/*");
      fetched = target.id();
    }
    return git.run("-C", folder, "rev-parse", "--verify", fetched + "^{commit}").strip();
  }
}
