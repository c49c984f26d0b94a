package dev.selvedge.workspace.shell;

import dev.selvedge.api.ToolError;
import dev.selvedge.workspace.access.PathPolicy;
import dev.selvedge.workspace.access.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.stream.Stream;

/** The sandbox on Linux. Later mounts lie over earlier ones, so their order here matters. */
record Bubblewrap(Path program, boolean withProc) implements Sandbox {
  private static final Path TMP = Path.of("/tmp");
  private static final Path CACHE = Path.of("/run/selvedge-cache");

  /**
   * Runs a command, and then stays while any process that it started lives, since they would end
   * with the sandbox. Only this script can write to the errors' stream.
   */
  private static final String SUPERVISOR =
      """
      (exec "$@" 2>&1); code=$?
      if kill -0 -1 2>&- && sleep 0.1 && kill -0 -1 2>&-; then
        echo "%s$code" >&2
        while kill -0 -1 2>&-; do sleep 0.5; done
      fi
      exit $code
      """
          .formatted(RunningCommand.DETACHED);

  /**
   * A read-only mount does not stop a connection to a socket, so their usual folders are hidden.
   */
  private static final List<String> SOCKETS =
      List.of("/run", "/var/run", "/var/snap", "/nix/var/nix/daemon-socket");

  @Override
  public String name() {
    return "bubblewrap";
  }

  List<String> trial() {
    return Stream.concat(base().stream(), Stream.of("/bin/sh", "-c", ":")).toList();
  }

  @Override
  public Path cacheOf(Workspace workspace) {
    return CACHE;
  }

  @Override
  public List<String> prefix(Confinement confinement, Map<String, String> variables) {
    Workspace workspace = confinement.workspace();
    SortedMap<Path, Boolean> git = confinement.git().writable();
    PathPolicy boundary = workspace.boundary();
    List<String> words = new ArrayList<>(base());
    if (confinement.sharesNetwork()) {
      words.add("--share-net");
    }
    SOCKETS.stream()
        .map(Path::of)
        .filter(Files::isDirectory)
        .map(PathPolicy::real)
        .distinct()
        .forEach(sockets -> words.addAll(List.of("--tmpfs", sockets.toString())));
    bind(words, "--ro-bind-try", Path.of("/run/current-system"));
    words.addAll(List.of("--bind", workspace.packageCache().toString(), CACHE.toString()));
    words.addAll(List.of("--bind", workspace.temporary().toString(), TMP.toString()));
    List<Path> hidden = outermost(boundary.hidden());
    // What is needed from the host's /tmp comes whole, so that no mount point lies in a folder that
    // a command can swap.
    Stream.of(boundary.roots(), hidden, git.keySet())
        .flatMap(Collection::stream)
        .filter(path -> path.startsWith(TMP) && path.getNameCount() > 1)
        .map(path -> TMP.resolve(path.getName(1)))
        .distinct()
        .forEach(top -> bind(words, "--ro-bind-try", top));
    boundary.neighbours().ifPresent(parent -> words.addAll(List.of("--tmpfs", parent.toString())));
    List<Path> writable = boundary.writableRoots().stream().filter(Files::exists).toList();
    boundary.roots().stream()
        .filter(Files::exists)
        .sorted()
        .forEach(root -> bind(words, writable.contains(root) ? "--bind" : "--ro-bind", root));

    // A mount point cannot be renamed, which keeps what is guarded or hidden under its known name.
    Stream.concat(git.keySet().stream(), hidden.stream())
        .flatMap(path -> Stream.iterate(path.getParent(), Objects::nonNull, Path::getParent))
        .filter(
            parent -> !writable.contains(parent) && writable.stream().anyMatch(parent::startsWith))
        .distinct()
        .sorted()
        .forEach(parent -> bind(words, "--bind", parent));
    git.forEach((path, isWritable) -> bind(words, isWritable ? "--bind" : "--ro-bind", path));
    for (Path path : hidden) {
      words.addAll(
          Files.isDirectory(path)
              ? List.of("--tmpfs", path.toString())
              : List.of("--ro-bind", emptyFile(workspace).toString(), path.toString()));
    }
    boundary.shownInHome().forEach(path -> bind(words, "--ro-bind-try", path));
    hidden.stream()
        .filter(Files::isDirectory)
        .forEach(path -> words.addAll(List.of("--remount-ro", path.toString())));
    words.addAll(
        List.of(
            "--chdir", confinement.folder().toString(), "--", "/bin/sh", "-c", SUPERVISOR, "sh"));
    variables.put("TMPDIR", "/tmp");
    return words;
  }

  private List<String> base() {
    return List.of(
        program.toString(),
        "--unshare-all",
        "--cap-drop",
        "ALL",
        "--new-session",
        "--die-with-parent",
        "--ro-bind",
        "/",
        "/",
        "--dev",
        "/dev",
        withProc ? "--proc" : "--tmpfs",
        "/proc");
  }

  private static List<Path> outermost(List<Path> paths) {
    return paths.stream()
        .filter(Files::exists)
        .filter(
            path ->
                paths.stream().noneMatch(other -> !other.equals(path) && path.startsWith(other)))
        .toList();
  }

  private static void bind(List<String> words, String how, Path path) {
    words.addAll(List.of(how, path.toString(), path.toString()));
  }

  private static Path emptyFile(Workspace workspace) {
    try {
      return Files.write(workspace.outputs().resolve(".empty"), new byte[0]);
    } catch (IOException e) {
      throw ToolError.io("prepare the sandbox", e);
    }
  }
}
