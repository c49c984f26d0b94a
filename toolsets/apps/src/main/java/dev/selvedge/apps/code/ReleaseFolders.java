package dev.selvedge.apps.code;

import static java.util.Objects.requireNonNull;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Progress;
import dev.selvedge.api.Setting;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.apps.config.AppConfig;
import dev.selvedge.apps.store.Code;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.io.file.AtomicFile;
import dev.selvedge.io.file.Folders;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The folders in which one application's releases run. Only those in use are on disk. */
public record ReleaseFolders(ToolsetContext context, String storage) {
  public static final Setting<Integer> KEPT =
      new Setting<>(
          "apps.keep_releases",
          Integer.class,
          10,
          "How many versions of each application's code are kept to roll back to");

  /** Lies beside a folder once it is whole. {@code links} are those that lead to its data. */
  record Mark(String tree, List<String> links) {}

  public static Path rootOf(ToolsetContext context) {
    return context.folder().resolve("releases");
  }

  /** Held while code is taken and made a release, and while any is deleted. */
  public static Path lockOf(ToolsetContext context) {
    return Folders.createPrivate(context.folder()).resolve("code.lock");
  }

  public Path folder(String name) {
    return rootOf(context).resolve(storage).resolve(name);
  }

  public boolean isKept(Code code) {
    return code.trees().values().stream().allMatch(store()::has)
        && code.images().values().stream()
            .allMatch(
                image ->
                    ContainerEngine.find(context)
                        .flatMap(engine -> engine.idOf(image))
                        .isPresent());
  }

  /** The Compose project, as it is run. */
  public ObjectNode stackOf(Code.Stack stack) {
    JsonNode held =
        Json.read(
            context
                .secrets()
                .unseal(ComposeBuilder.SEAL, stack.sealed())
                .orElseThrow(
                    () ->
                        new ToolError(
                            ErrorCode.STORAGE,
                            "The Compose project was sealed with another home key. Restore"
                                + " home.key.")),
            ObjectNode.class);
    return (ObjectNode)
        Json.mapStrings(
            held,
            text ->
                text.startsWith(ComposeBuilder.HELD)
                    ? folder("") + "/" + text.substring(ComposeBuilder.HELD.length())
                    : text);
  }

  /** What a stack mounts writable from its project's folder, which no release or backup holds. */
  public List<String> dataBeside(@Nullable Code code) {
    return code == null || code.stack() == null
        ? List.of()
        : stackOf(code.stack())
            .path("services")
            .valueStream()
            .flatMap(service -> service.path("volumes").valueStream())
            .map(mount -> mount.path("source").asString(mount.asString("").replaceFirst(":.*", "")))
            .filter(
                source ->
                    (source + "/").startsWith(code.origin() + "/")
                        && !source.startsWith(folder("") + "/"))
            .distinct()
            .toList();
  }

  /**
   * Builds where it will run, since tools write their own path into what they make. Returns the
   * result's hash.
   */
  String build(String name, FileTree source, Consumer<Path> build, Progress progress) {
    Optional<Mark> built = mark(name);
    if (built.isPresent() && store().has(built.get().tree())) {
      return built.get().tree();
    }
    try {
      List.of(markOf(name), folder(name)).forEach(Folders::delete);
      store().writeOut(source, folder(name));
      build.accept(folder(name));
      String tree = store().put(FileTree.of(folder(name), _ -> false, store()::put, progress));
      save(name, new Mark(tree, List.of()));
      return tree;
    } catch (IOException e) {
      throw ToolError.io("write " + folder(name), e);
    }
  }

  /** Writes out those of a release's folders that are not there. */
  public void writeOut(Code code) {
    code.trees()
        .forEach(
            (name, tree) -> {
              if (mark(name).isPresent() && Files.isDirectory(folder(name))) {
                return;
              }
              try {
                List.of(markOf(name), folder(name)).forEach(Folders::delete);
                Folders.createPrivate(rootOf(context).resolve(storage));
                store().writeOut(store().tree(tree), folder(name));
                save(name, new Mark(tree, List.of()));
              } catch (IOException e) {
                throw ToolError.io("write " + folder(name), e);
              }
            });
  }

  /**
   * Whether a release has written to its own folder, or a volume is new, so that another can start
   * only after it.
   */
  public boolean hasDataToMove(String name, AppConfig next) {
    return next.volumes().keySet().stream()
            .anyMatch(volume -> !Files.exists(volumes().folder(storage, volume)))
        || mark(name).filter(mark -> !written(name, mark).find().isEmpty()).isPresent();
  }

  /** The files that differ between two snapshots, and that the application has written itself. */
  public List<String> hiddenByData(@Nullable Code before, @Nullable Code after) {
    if (before == null
        || after == null
        || !Code.isSnapshot(before)
        || !Code.isSnapshot(after)
        || before.id().equals(after.id())) {
      return List.of();
    }
    return mark(before.id())
        .map(
            mark ->
                written(before.id(), mark)
                    .hiding(store().tree(requireNonNull(after.trees().get(after.id())))))
        .orElse(List.of());
  }

  /**
   * Gives a release its data: its volumes, and what others wrote in the folders that are not {@code
   * inUse}.
   */
  public void attachData(Code code, AppConfig config, Set<String> inUse) {
    String name = code.folder().orElseThrow();
    names().stream()
        .filter(other -> !inUse.contains(other) && !other.equals(name))
        .forEach(this::collect);
    Mark mark = mark(name).orElseThrow();
    Set<String> links = new TreeSet<>(mark.links());
    links.addAll(written(name, mark).attach(config.volumes(), code.origin()));
    if (links.size() > mark.links().size()) {
      save(name, new Mark(mark.tree(), List.copyOf(links)));
    }
  }

  private void collect(String name) {
    mark(name)
        .ifPresent(
            mark -> {
              List<String> links = written(name, mark).collect();
              if (!links.equals(mark.links())) {
                save(name, new Mark(mark.tree(), links));
              }
            });
  }

  /**
   * Deletes the folders and the code that are no longer needed, but nothing that an application
   * wrote.
   */
  public void tidy(Set<String> inUse, List<Code> kept) {
    for (String name : names().stream().filter(name -> !inUse.contains(name)).toList()) {
      collect(name);
      Folders.delete(markOf(name));
      Folders.delete(folder(name + ".tgz"));
      Folders.delete(folder(name));
    }
    try {
      store().retain(kept.stream().flatMap(code -> code.trees().values().stream()).toList());
    } catch (IOException e) {
      throw ToolError.io("delete old code", e);
    }
    if (inUse.isEmpty() && kept.isEmpty()) {
      List.of(rootOf(context).resolve(storage), store().root()).forEach(Folders::delete);
    }
  }

  /** Takes our tags off the images that no kept release has. */
  public void releaseImages(List<Code> kept) {
    Set<String> held =
        kept.stream().flatMap(code -> code.images().values().stream()).collect(Collectors.toSet());
    String own = ContainerEngine.repositoryOf(storage) + ":";
    ContainerEngine.find(context)
        .ifPresent(
            engine ->
                engine
                    .ask("images", "--format={{.Repository}}:{{.Tag}}")
                    .orElse("")
                    .lines()
                    .filter(tag -> tag.startsWith(own) && !held.contains(tag))
                    .forEach(tag -> engine.ask("rmi", tag)));
  }

  private List<String> names() {
    File[] folders = rootOf(context).resolve(storage).toFile().listFiles(File::isDirectory);
    return folders == null
        ? List.of()
        : Stream.of(folders)
            .sorted(Comparator.comparingLong(File::lastModified))
            .map(File::getName)
            .toList();
  }

  private WrittenFiles written(String name, Mark mark) {
    return new WrittenFiles(
        folder(name), markOf(name), store().tree(mark.tree()), mark.links(), volumes(), storage);
  }

  private Optional<Mark> mark(String name) {
    return Optional.of(markOf(name))
        .filter(Files::exists)
        .map(file -> Json.read(Texts.read(file, 64 << 20), Mark.class));
  }

  /** Keeps the time of the first mark, after which any change to a file is the application's. */
  private void save(String name, Mark mark) {
    File file = markOf(name).toFile();
    long since = file.lastModified();
    AtomicFile.write(file.toPath(), Json.compact(mark));
    if (since > 0) {
      var _ = file.setLastModified(since);
    }
  }

  private Path markOf(String name) {
    return folder(name + ".json");
  }

  private CodeStore store() {
    return CodeStore.of(context, storage);
  }

  private Volumes volumes() {
    return new Volumes(context);
  }
}
