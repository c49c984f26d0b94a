package dev.selvedge.apps.code;

import static java.util.Objects.requireNonNull;

import dev.selvedge.api.ToolsetContext;
import dev.selvedge.io.file.AtomicFile;
import dev.selvedge.io.file.Folders;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Applications' data: folders in the home for commands, and the engine's volumes for containers.
 */
public record Volumes(ToolsetContext context) {
  /** The volume that holds what an application wrote in its own folder. */
  public static final String WRITTEN = "_written";

  /** One volume. */
  public record Volume(String storage, String name, @Nullable String engineName) {}

  public static Path rootOf(ToolsetContext context) {
    return context.folder().resolve("volumes");
  }

  public Path folder(String storage, String name) {
    return rootOf(context).resolve(storage).resolve(name);
  }

  public List<Volume> all() {
    return context
        .database()
        .list(
            "SELECT * FROM app_volume ORDER BY storage, name",
            row ->
                new Volume(row.text("storage"), row.text("name"), row.textOrNull("engine_name")));
  }

  public void register(String storage, String name, @Nullable String engineName) {
    context
        .database()
        .update(
            "INSERT INTO app_volume (storage, name, engine_name) VALUES (?, ?, ?) ON CONFLICT"
                + " (storage, name) DO UPDATE SET engine_name = excluded.engine_name",
            storage,
            name,
            engineName);
  }

  /** Names a volume that nobody declared, after its folder in the container. */
  public static String nameFor(String path) {
    return "_" + path.replaceAll("[^A-Za-z0-9]+", "-").replaceAll("^-|-$", "");
  }

  /**
   * Readies an image's volume, and returns its name in the engine. One that is declared late takes
   * over what the image kept at its path.
   */
  public String prepareAt(ContainerEngine engine, String storage, String name, String path) {
    String undeclared = nameFor(path);
    Optional<Volume> known =
        Stream.of(name, undeclared)
            .flatMap(
                each ->
                    all().stream()
                        .filter(
                            volume ->
                                volume.storage().equals(storage)
                                    && volume.name().equals(each)
                                    && volume.engineName() != null))
            .findFirst();
    String engineName = known.map(Volume::engineName).orElse(storage + "_" + name);
    prepare(engine, storage, known.map(Volume::name).orElse(name), engineName);
    if (known.filter(volume -> !volume.name().equals(name)).isPresent()) {
      context
          .database()
          .update(
              "UPDATE app_volume SET name = ? WHERE storage = ? AND name = ?",
              name,
              storage,
              undeclared);
    }
    return engineName;
  }

  /**
   * Notes a container's volume, and fills it from a restored backup if the engine does not have it.
   */
  public void prepare(ContainerEngine engine, String storage, String name, String engineName) {
    register(storage, name, engineName);
    Path archive = archiveOf(new Volume(storage, name, engineName));
    Path begun = archive.resolveSibling(".importing-" + name);
    if (Files.exists(archive)
        && (Files.exists(begun) || engine.ask("volume", "inspect", engineName).isEmpty())) {
      AtomicFile.write(begun, "");
      engine.ask("volume", "create", engineName);
      engine.run(
          "restore the volume " + engineName, "volume", "import", engineName, archive.toString());
      List.of(archive, begun).forEach(Folders::delete);
    }
  }

  /**
   * Writes each container's volume among the folders, for a backup. Returns the files that it
   * wrote.
   */
  public List<Path> export(Consumer<String> warnings) {
    List<Path> written = new ArrayList<>();
    for (Volume volume : all()) {
      String name = volume.engineName();
      if (name == null) {
        continue;
      }
      Optional<ContainerEngine> engine =
          ContainerEngine.find(context).filter(ContainerEngine::isPodman);
      if (engine.isEmpty()) {
        warnings.accept("The volume " + name + " is not in it, since only Podman can export one.");
      } else if (engine.get().ask("volume", "inspect", name).isPresent()) {
        Folders.createPrivate(requireNonNull(archiveOf(volume).getParent()));
        engine
            .get()
            .run(
                "export the volume " + name,
                "volume",
                "export",
                "--output=" + archiveOf(volume),
                name);
        written.add(archiveOf(volume));
      }
    }
    return written;
  }

  public void delete(Volume volume) {
    String name = volume.engineName();
    if (name != null
        && ContainerEngine.require(context).ask("volume", "inspect", name).isPresent()) {
      ContainerEngine.require(context).run("delete the volume " + name, "volume", "rm", name);
    }
    List.of(folder(volume.storage(), volume.name()), archiveOf(volume)).forEach(Folders::delete);
    context
        .database()
        .update(
            "DELETE FROM app_volume WHERE storage = ? AND name = ?",
            volume.storage(),
            volume.name());
  }

  private Path archiveOf(Volume volume) {
    return folder(volume.storage(), volume.name() + ".tar");
  }
}
