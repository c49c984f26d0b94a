package dev.selvedge.apps.code;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.Progress;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.file.Sha256;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.io.file.AtomicFile;
import dev.selvedge.io.file.Folders;
import dev.selvedge.io.process.Subprocess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What an application writes in a release's folder, outside any volume that it declared. Once that
 * release has stopped, it moves to a volume of its own, and every later release has links to it.
 *
 * @param links the paths in this folder that were made links to its data
 */
record WrittenFiles(
    Path folder, Path mark, FileTree code, List<String> links, Volumes volumes, String storage) {
  /** Lists the paths that are linked, since a folder there may only be the way to one. */
  private static final String INDEX = ".selvedge-paths";

  /** Holds the last file that lost its place to a newer one, or that a release deleted. */
  private static final String REPLACED = ".selvedge-replaced";

  /** A runtime makes these again for whatever code it is given. */
  private static final Pattern DERIVED =
      Pattern.compile(
          "(.*/)?(__pycache__|node_modules/.+|\\.venv/.+|package-lock\\.json|pnpm-lock\\.yaml|(yarn|uv|poetry|Cargo|Gemfile)\\.lock)");

  /**
   * What a start script compiles. It is kept, but no later release gets it: a linked module could
   * not find its neighbors, and would hide the new code.
   */
  private static final Pattern COMPILED =
      Pattern.compile(
          "(.*/)?(dist|build|\\.next|\\.nuxt|\\.output|\\.svelte-kit)/.+\\.([cm]?js|css|map|ts|tsbuildinfo)");

  record Index(List<String> paths) {}

  /** The topmost paths that differ from the code. */
  List<String> find() {
    Map<String, FileTree.Item> items =
        code.items().stream().collect(Collectors.toMap(FileTree.Item::path, item -> item));
    List<String> found = new ArrayList<>();
    try {
      find(folder, items, Files.getLastModifiedTime(mark), found);
    } catch (IOException e) {
      throw ToolError.io("read " + folder, e);
    }
    return found;
  }

  private void find(
      Path within, Map<String, FileTree.Item> items, FileTime since, List<String> found)
      throws IOException {
    for (String name : requireNonNullElse(within.toFile().list(), new String[0])) {
      Path path = within.resolve(name);
      String relative = folder.relativize(path).toString();
      FileTree.Item item = items.get(relative);
      if (DERIVED.matcher(relative).matches()
          || (Files.isSymbolicLink(path) && (item != null || links.contains(relative)))) {
        continue;
      }
      if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)
          && ((item != null && item.sha256() == null)
              || links.stream().anyMatch(link -> link.startsWith(relative + "/")))) {
        find(path, items, since, found);
      } else if (item == null
          ? Files.isSymbolicLink(path) || Files.isDirectory(path) || Files.isRegularFile(path)
          : !isUnchanged(path, item, since)) {
        found.add(relative);
      }
    }
  }

  private static boolean isUnchanged(Path path, FileTree.Item item, FileTime since)
      throws IOException {
    return Files.isRegularFile(path)
        && (Files.getLastModifiedTime(path).compareTo(since) < 0
            || Sha256.of(path).equals(item.sha256()));
  }

  /** Moves them out. Nothing may be running here. Returns the paths that are links now. */
  List<String> collect() {
    Set<String> linked = new TreeSet<>(links);
    try {
      Set<String> index = index();
      for (String gone : links.stream().filter(path -> !exists(folder.resolve(path))).toList()) {
        linked.remove(gone);
        if ((index.remove(gone) || index.stream().anyMatch(each -> gone.startsWith(each + "/")))
            && exists(shared().resolve(gone))) {
          setAside(shared().resolve(gone), gone);
        }
      }
      List<String> written = find();
      index.addAll(written);
      if (!index.equals(index())) {
        volumes.register(storage, Volumes.WRITTEN, null);
        AtomicFile.write(
            Folders.createPrivate(shared()).resolve(INDEX),
            Json.compact(new Index(List.copyOf(index))));
      }
      for (String path : written) {
        merge(folder.resolve(path), shared().resolve(path), path);
        link(folder.resolve(path), shared().resolve(path));
        linked.add(path);
      }
    } catch (IOException e) {
      throw ToolError.io("keep what was written in " + folder, e);
    }
    return List.copyOf(linked);
  }

  private void merge(Path from, Path to, String path) throws IOException {
    if (Files.isDirectory(from, LinkOption.NOFOLLOW_LINKS)
        && Files.isDirectory(to, LinkOption.NOFOLLOW_LINKS)) {
      for (String name : requireNonNullElse(from.toFile().list(), new String[0])) {
        merge(from.resolve(name), to.resolve(name), path + "/" + name);
      }
      Files.delete(from);
    } else if (leadsTo(from, to)) {
      Files.delete(from);
    } else if (exists(to)
        && Files.getLastModifiedTime(to, LinkOption.NOFOLLOW_LINKS)
                .compareTo(Files.getLastModifiedTime(from, LinkOption.NOFOLLOW_LINKS))
            > 0) {
      setAside(from, path);
    } else {
      if (exists(to)) {
        setAside(to, path);
      }
      move(from, to);
    }
  }

  /** Links the volumes and the written files into this folder, and returns their paths. */
  List<String> attach(Map<String, String> declared, @Nullable String origin) {
    Map<String, Path> targets = new TreeMap<>();
    try {
      Set<String> folders =
          code.items().stream()
              .filter(item -> item.sha256() == null && item.target() == null)
              .map(FileTree.Item::path)
              .collect(Collectors.toSet());
      for (String path : index()) {
        offer(path, folders, targets);
      }
      for (Map.Entry<String, String> volume : declared.entrySet()) {
        String path = Path.of(volume.getValue()).normalize().toString();
        Path data = volumes.folder(storage, volume.getKey());
        if (!Files.exists(data)) {
          fill(data, path, origin);
        }
        volumes.register(storage, volume.getKey(), null);
        targets.keySet().removeIf(each -> each.startsWith(path + "/"));
        targets.put(path, data);
      }
      List<String> own = targets.isEmpty() ? List.of() : find();
      List<String> linked = new ArrayList<>();
      for (Map.Entry<String, Path> target : targets.entrySet()) {
        String path = target.getKey();
        if (own.contains(path) && !target.getValue().startsWith(shared())) {
          merge(folder.resolve(path), target.getValue(), path);
        } else if (own.stream().anyMatch(each -> each.equals(path) || each.startsWith(path + "/"))
            || linked.stream().anyMatch(link -> path.startsWith(link + "/"))
            || (target.getValue().startsWith(shared())
                && (links.contains(path)
                    || own.stream().anyMatch(each -> path.startsWith(each + "/"))))) {
          continue; // What this release wrote or deleted for itself is settled when it has stopped.
        }
        link(folder.resolve(path), target.getValue());
        linked.add(path);
      }
      return linked;
    } catch (IOException e) {
      throw ToolError.io("give " + folder + " its data", e);
    }
  }

  /** A folder that holds code too is linked entry by entry, so that both are there. */
  private void offer(String path, Set<String> codeFolders, Map<String, Path> targets)
      throws IOException {
    Path data = shared().resolve(path);
    if (Files.isDirectory(data, LinkOption.NOFOLLOW_LINKS)
        && (codeFolders.contains(path) || holdsCompiled(path))) {
      for (String name : requireNonNullElse(data.toFile().list(), new String[0])) {
        offer(path + "/" + name, codeFolders, targets);
      }
    } else if (exists(data) && !COMPILED.matcher(path).matches()) {
      targets.put(path, data);
    }
  }

  private boolean holdsCompiled(String path) throws IOException {
    if (!COMPILED.matcher(path + "/a.js").matches()) {
      return false;
    }
    try (Stream<Path> all = Files.walk(shared().resolve(path))) {
      return all.anyMatch(file -> COMPILED.matcher(shared().relativize(file).toString()).matches());
    }
  }

  /**
   * The files that are new or changed in the next code, and that its data will take the place of.
   */
  List<String> hiding(FileTree next) {
    Set<FileTree.Item> same = Set.copyOf(code.items());
    List<String> own = find();
    return next.items().stream()
        .filter(item -> item.sha256() != null && !same.contains(item))
        .map(FileTree.Item::path)
        .filter(
            path ->
                !COMPILED.matcher(path).matches()
                    && (own.contains(path) || Files.isRegularFile(shared().resolve(path))))
        .toList();
  }

  /**
   * A new volume starts with what the source has at its path, and what the application has written
   * there.
   */
  private void fill(Path data, String path, @Nullable String origin) throws IOException {
    Path draft =
        Folders.createPrivate(requireNonNull(data.getParent()))
            .resolve(".draft-" + data.getFileName());
    Path written = shared().resolve(path);
    if (!Files.exists(written) && !Files.exists(draft.resolve(INDEX))) {
      Folders.delete(draft);
    }
    if (origin != null && Files.isDirectory(Path.of(origin, path)) && !Files.exists(draft)) {
      Programs.require(
          "copy " + Path.of(origin, path),
          Subprocess.of("/bin/cp", "-RPp", Path.of(origin, path) + "/.", draft.toString()),
          ContainerEngine.LONG,
          Progress.NONE);
    }
    Files.createDirectories(draft);
    if (Files.isDirectory(written)) {
      AtomicFile.write(draft.resolve(INDEX), ""); // From here on the draft holds the only copy.
      merge(written, draft, path);
    }
    move(draft, data);
    Files.deleteIfExists(data.resolve(INDEX));
  }

  /** Relative, so that it holds in a home that is restored elsewhere. */
  private static void link(Path path, Path target) throws IOException {
    if (!leadsTo(path, target)) {
      Folders.delete(path);
      Files.createSymbolicLink(
          path, Files.createDirectories(requireNonNull(path.getParent())).relativize(target));
    }
  }

  private static boolean leadsTo(Path link, Path target) throws IOException {
    return Files.isSymbolicLink(link)
        && link.resolveSibling(Files.readSymbolicLink(link)).normalize().equals(target);
  }

  private void setAside(Path file, String path) throws IOException {
    Path aside = shared().resolve(REPLACED).resolve(path.replace("/", "%"));
    Folders.delete(aside);
    move(file, aside);
  }

  private Set<String> index() {
    Path file = shared().resolve(INDEX);
    return new TreeSet<>(
        Files.exists(file)
            ? Json.read(Texts.read(file, 64 << 20), Index.class).paths()
            : List.of());
  }

  private Path shared() {
    return volumes.folder(storage, Volumes.WRITTEN);
  }

  private static void move(Path from, Path to) throws IOException {
    Files.createDirectories(to.getParent());
    Files.move(from, to);
  }

  private static boolean exists(Path path) {
    return Files.exists(path, LinkOption.NOFOLLOW_LINKS);
  }
}
