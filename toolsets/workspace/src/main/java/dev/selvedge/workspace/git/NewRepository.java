package dev.selvedge.workspace.git;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.ToolError;
import dev.selvedge.formats.text.RandomTokens;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.io.process.Git;
import dev.selvedge.workspace.access.PathPolicy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * A repository that a sandboxed command has made. The user's own git would run its hooks, and the
 * programs that its settings name, so those are set aside. Nothing is deleted.
 */
public final class NewRepository {
  /** What init, clone and a first commit write. None of these names a program. */
  private static final Pattern HARMLESS =
      Pattern.compile(
          "core\\.(repositoryformatversion|filemode|bare|logallrefupdates|ignorecase|precomposeunicode|symlinks|autocrlf|eol|sparsecheckout(cone)?)"
              + "|remote\\..*\\.(url|fetch|mirror|tagopt|promisor|partialclonefilter)"
              + "|branch\\..*\\.(remote|merge|rebase)|submodule\\.(.*\\.)?(url|active)"
              + "|extensions\\.\\w+|user\\.(name|email)|(commit|tag)\\.gpgsign|init\\.defaultbranch|pull\\.(rebase|ff)|lfs\\.repositoryformatversion");

  private final Instant since;
  private final Git git;
  private final String suffix = ".refused-" + RandomTokens.hex(4);
  private final List<Path> changed = new ArrayList<>();

  private NewRepository(Instant since, Git git) {
    this.since = since;
    this.git = git;
  }

  /**
   * Leaves a {@code .git} alone if it is older than {@code since}. Returns what the model and the
   * user must know.
   */
  public static Optional<String> check(Path entry, Instant since, Git git) {
    NewRepository repository = new NewRepository(since, git);
    try {
      if (repository.isNew(entry)) {
        repository.checkEntry(entry);
      }
    } catch (IOException | ToolError e) {
      return Optional.of(
          "The command made "
              + entry
              + ", whose hooks and settings could not be checked ("
              + e.getMessage()
              + "). Tell the user to look at them before they run git there.");
    }
    return repository.changed.isEmpty()
        ? Optional.empty()
        : Optional.of(
            "A new repository may not have hooks, or settings that could run a program. Those in "
                + Texts.shorten(
                    String.join(", ", repository.changed.stream().map(Path::toString).toList()),
                    600)
                + " are off, and kept beside it as *"
                + repository.suffix
                + ". Tell the user.");
  }

  /**
   * A submodule's or a worktree's entry is a file, which names a folder in another {@code .git}.
   */
  private void checkEntry(Path entry) throws IOException {
    if (Files.isDirectory(entry, NOFOLLOW_LINKS)) {
      checkFolder(entry);
      return;
    }
    String pointer =
        Files.isRegularFile(entry, NOFOLLOW_LINKS) ? Texts.read(entry, 1 << 16).strip() : "";
    if (!pointer.matches("gitdir: [^\\x00]+")) {
      setAside(entry);
      return;
    }
    Path folder = PathPolicy.real(entry.resolveSibling(pointer.substring("gitdir: ".length())));
    if (!folder.toString().matches(".*/\\.git/(modules|worktrees)/.+")
        || !Files.isDirectory(folder)) {
      setAside(entry);
    } else if (isNew(folder)) {
      checkFolder(folder);
    }
  }

  /** A file system's clock may lag a little. */
  private boolean isNew(Path path) throws IOException {
    return Files.readAttributes(path, BasicFileAttributes.class, NOFOLLOW_LINKS)
        .creationTime()
        .toInstant()
        .isAfter(since.minusMillis(50));
  }

  private void checkFolder(Path folder) throws IOException {
    Path commonDir = folder.resolve("commondir");
    if (Files.exists(commonDir, NOFOLLOW_LINKS)
        && !(folder.toString().matches(".*/\\.git/worktrees/[^/]+")
            && Files.isRegularFile(commonDir, NOFOLLOW_LINKS)
            && Texts.read(commonDir, 1 << 16).strip().equals("../.."))) {
      setAside(commonDir);
    }
    Path hooks = folder.resolve("hooks");
    if (Files.isSymbolicLink(hooks)
        || List.of(requireNonNullElse(hooks.toFile().list(), new String[0])).stream()
            .anyMatch(name -> !name.endsWith(".sample"))) {
      setAside(hooks);
    }
    checkSettings(folder.resolve("config"));
    checkSettings(folder.resolve("config.worktree"));
  }

  private void checkSettings(Path file) throws IOException {
    if (!Files.exists(file, NOFOLLOW_LINKS)) {
      return;
    }
    Optional<String> keys =
        Files.isRegularFile(file, NOFOLLOW_LINKS)
            ? git.ask("config", "--file", file.toString(), "-z", "--name-only", "--list")
            : Optional.empty();
    if (keys.isEmpty()) {
      setAside(file);
      return;
    }
    boolean isSubmodule = file.toString().contains("/.git/modules/");
    List<String> refused =
        Git.names(keys.get()).stream()
            .filter(
                key ->
                    !HARMLESS.matcher(key).matches()
                        && !(isSubmodule && key.equals("core.worktree")))
            .distinct()
            .toList();
    if (!refused.isEmpty()) {
      Files.copy(file, file.resolveSibling(file.getFileName() + suffix));
      changed.add(file);
      refused.forEach(
          key ->
              git.require(
                  "change " + file, "config", "--file", file.toString(), "--unset-all", "--", key));
    }
  }

  private void setAside(Path path) throws IOException {
    Files.move(path, path.resolveSibling(path.getFileName() + suffix));
    changed.add(path);
  }
}
