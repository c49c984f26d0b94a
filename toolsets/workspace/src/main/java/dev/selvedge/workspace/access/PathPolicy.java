package dev.selvedge.workspace.access;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.Environment;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.formats.yaml.ListSetting;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What a conversation may read and write. Every path here is real: no link is left in it. */
public final class PathPolicy {
  public static final ListSetting ALLOWED_ROOTS =
      new ListSetting(
          "tools.file.allowed_roots",
          "Folders besides the workspace that the agent may read and change");

  public static final ListSetting HIDDEN =
      new ListSetting(
          "security.hidden_paths",
          "More files and folders that the agent's file tools and sandbox cannot see");

  /** The folder of a repository that holds its conversations' worktrees. */
  public static final String WORKTREES = ".worktrees";

  private static final Pattern SKILL_FOLDER = Pattern.compile("[0-9a-f]{16}");
  private static final int MAX_LINKS = 40;
  private static final int MAX_SEARCHED = 50_000;
  private static final int MAX_SKILLS = 200;
  private static final List<String> KEY_PLACES =
      List.of(
          ".selvedge",
          ".ssh",
          ".gnupg",
          ".aws",
          ".azure",
          ".kube",
          ".docker",
          ".netrc",
          ".pgpass",
          ".npmrc",
          ".pypirc",
          ".git-credentials",
          ".vault-token",
          ".password-store",
          ".bash_history",
          ".zsh_history",
          ".config/gcloud",
          ".config/gh",
          ".config/git/credentials",
          ".config/op",
          ".config/sops",
          ".config/github-copilot",
          ".config/google-chrome",
          ".config/chromium",
          ".mozilla",
          ".cargo/credentials",
          ".cargo/credentials.toml",
          ".local/share/keyrings",
          "Library/Keychains",
          ".edgecrab",
          ".hermes",
          ".openclaw",
          ".my.cnf",
          ".s3cfg",
          ".gem/credentials",
          ".terraform.d/credentials.tfrc.json",
          ".cache/huggingface/token",
          ".config/containers/auth.json",
          ".config/rclone",
          ".gemini/oauth_creds.json",
          ".gemini/.env",
          ".local/share/opencode/auth.json",
          ".claude/backups",
          ".codex/auth.json",
          ".claude/.credentials.json",
          ".claude.json");

  private final Environment environment;
  private final Path root;
  private final SandboxMode mode;
  private final Path skills;
  private final Path outputs;
  private final List<Path> roots;
  private final List<Path> hidden;

  PathPolicy(ToolsetContext context, Path root, SandboxMode mode, Path outputs) {
    this.environment = context.environment();
    this.root = root;
    this.mode = mode;
    this.outputs = real(outputs);
    Path home = requireNonNull(context.folder().getParent());
    this.skills = real(home.resolve("skills").resolve("cache"));
    this.roots =
        Stream.concat(Stream.of(root), ALLOWED_ROOTS.in(context).stream().map(this::absolute))
            .map(PathPolicy::real)
            .distinct()
            .toList();
    this.hidden =
        Stream.of(
                Stream.of(home),
                environment.variable("SELVEDGE_HOME").map(environment::resolve).stream(),
                KEY_PLACES.stream().map(environment.userHome()::resolve),
                copiesOfKeyFiles(),
                HIDDEN.in(context).stream().map(this::absolute))
            .flatMap(paths -> paths)
            .map(PathPolicy::real)
            .distinct()
            .toList();
  }

  /** The file or folder that a model named, if it may be read. */
  public CheckedFile readable(String typed) {
    Path path = real(absolute(typed));
    if (path.startsWith(outputs)) {
      return new CheckedFile(outputs, path, path.toString());
    }
    if (path.startsWith(skills) && isSkill(skills.relativize(path).getName(0))) {
      return new CheckedFile(skills, path, path.toString());
    }
    return inRoots(typed, path);
  }

  /** A file that the person named themselves, which may lie anywhere that is not hidden. */
  public CheckedFile attachable(String typed) {
    Path path = real(absolute(typed));
    return hides(path) || roots.stream().anyMatch(path::startsWith) || path.getParent() == null
        ? readable(typed)
        : new CheckedFile(requireNonNull(path.getParent()), path, path.toString());
  }

  /** The file that a model named, if it may be changed. */
  public CheckedFile writable(String typed) {
    if (mode == SandboxMode.READ_ONLY) {
      throw ToolError.forbidden(
          "This workspace is read-only. The user can start the agent with the sandbox"
              + " workspace-write.");
    }
    CheckedFile entry = inRoots(typed, real(absolute(typed)));
    Path inside = entry.area().relativize(entry.path());
    for (Path name : inside) {
      if (name.toString().equalsIgnoreCase(".git") || name.toString().equalsIgnoreCase(WORKTREES)) {
        throw ToolError.forbidden(
            entry.shown()
                + " belongs to git ("
                + name
                + "), so file tools do not change it. Use a git command.");
      }
    }
    return entry;
  }

  /** Whether the name itself is a link, whatever it leads to. */
  public boolean isLink(String typed) {
    return Files.isSymbolicLink(absolute(typed));
  }

  public boolean hides(Path path) {
    return hidden.stream().anyMatch(path::startsWith);
  }

  public List<Path> roots() {
    return roots;
  }

  public List<Path> writableRoots() {
    return mode == SandboxMode.READ_ONLY ? List.of() : roots;
  }

  public List<Path> hidden() {
    return hidden;
  }

  /** The folder above the workspace, where a file in it says that its folders are kept apart. */
  public Optional<Path> neighbours() {
    return Optional.ofNullable(root.getParent())
        .filter(parent -> Files.exists(parent.resolve(".selvedge-apart")));
  }

  /** What commands may change of the repositories in and around the workspace. */
  public GitAccess gitAccess(boolean mayCommit) {
    List<Path> found = gitFolders();
    boolean looksAbove = mayCommit && mode != SandboxMode.READ_ONLY && neighbours().isEmpty();
    return GitAccess.of(
        this, found, looksAbove ? enclosingRepository() : Optional.empty(), mayCommit);
  }

  /** Each {@code .git} and folder of worktrees that a command could reach. */
  public List<Path> gitFolders() {
    return writableRoots().stream().flatMap(top -> gitFolders(top).stream()).toList();
  }

  /** The workspace's own {@code .git}, or the nearest above it. One for the user's home is not. */
  private Optional<Path> enclosingRepository() {
    Path userHome = real(environment.userHome());
    return Stream.iterate(root, Objects::nonNull, Path::getParent)
        .takeWhile(folder -> folder.equals(root) || !userHome.startsWith(folder))
        .map(folder -> folder.resolve(".git"))
        .filter(git -> Files.exists(git, NOFOLLOW_LINKS))
        .findFirst();
  }

  /** The topmost first, since a very large tree is not searched to its end. */
  private List<Path> gitFolders(Path top) {
    List<Path> found = new ArrayList<>();
    Deque<Path> folders = new ArrayDeque<>(List.of(top));
    for (int seen = 0; !folders.isEmpty() && seen < MAX_SEARCHED; ) {
      for (Path child : children(folders.remove()).toList()) {
        seen++;
        if (child.endsWith(".git") || child.endsWith(WORKTREES)) {
          found.add(child);
        } else if (!child.endsWith("node_modules")
            && Files.isDirectory(child, NOFOLLOW_LINKS)
            && !hides(child)) {
          folders.add(child);
        }
      }
    }
    return found;
  }

  /** Copies of Claude Code's file, which set-up and Claude Code make, hold the same keys. */
  private Stream<Path> copiesOfKeyFiles() {
    return children(environment.userHome())
        .filter(file -> file.getFileName().toString().startsWith(".claude.json."));
  }

  /** What may be read inside Selvedge's home: the newest loaded skills, and commands' output. */
  public List<Path> shownInHome() {
    return Stream.concat(
            Stream.of(outputs),
            children(skills)
                .filter(folder -> isSkill(folder.getFileName()))
                .sorted(
                    Comparator.comparingLong((Path folder) -> folder.toFile().lastModified())
                        .reversed())
                .limit(MAX_SKILLS))
        .toList();
  }

  /** A path with its links followed, even where its end does not exist yet. */
  public static Path real(Path path) {
    try {
      return real(path, 0);
    } catch (IOException _) {
      // What cannot be followed cannot be opened either, since an Entry follows no link.
      return path.normalize();
    }
  }

  private static Path real(Path path, int links) throws IOException {
    Path parent = path.getParent();
    if (parent == null || Files.exists(path)) {
      return path.toRealPath();
    }
    if (Files.isSymbolicLink(path) && links < MAX_LINKS) {
      return real(parent.resolve(Files.readSymbolicLink(path)), links + 1);
    }
    return real(parent, links).resolve(path.getFileName()).normalize();
  }

  private CheckedFile inRoots(String typed, Path path) {
    if (hides(path)) {
      throw ToolError.forbidden(
          typed + " is hidden from the agent, because keys or Selvedge's own data are kept there.");
    }
    Path area =
        roots.stream()
            .filter(path::startsWith)
            .findFirst()
            .orElseThrow(
                () ->
                    ToolError.forbidden(
                        typed
                            + (absolute(typed).equals(path) ? " is" : " leads")
                            + " outside the workspace, "
                            + root
                            + ". The user can add a folder to the setting "
                            + ALLOWED_ROOTS.setting().key()
                            + "."));
    String shown =
        path.equals(root) ? "." : (area.equals(root) ? root.relativize(path) : path).toString();
    return new CheckedFile(area, path, shown);
  }

  private Path absolute(String typed) {
    if (typed.length() > 4_096) {
      throw ToolError.invalid("A path has at most 4,096 characters.");
    }
    return new Environment(
            Map.of("HOME", environment.userHome().toString()), root, environment.clock())
        .resolve(typed);
  }

  private static boolean isSkill(Path name) {
    return SKILL_FOLDER.matcher(name.toString()).matches();
  }

  static Stream<Path> children(Path folder) {
    return Arrays.stream(requireNonNullElse(folder.toFile().listFiles(), new File[0]))
        .flatMap(PathPolicy::pathOf);
  }

  private static Stream<Path> pathOf(File file) {
    try {
      return Stream.of(file.toPath());
    } catch (InvalidPathException _) {
      return Stream.of();
    }
  }
}
