package dev.selvedge.skills.local;

import static java.util.Objects.requireNonNull;

import dev.selvedge.api.ToolError;
import dev.selvedge.formats.text.Units;
import dev.selvedge.skills.catalog.SkillFiles;
import dev.selvedge.skills.source.SkillFolder;
import dev.selvedge.sources.RelativePaths;
import dev.selvedge.sources.manifest.Manifest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A folder on this machine, read as the catalog would read it.
 *
 * @param unread links that lead out of the folder, and special files
 */
public record LocalSkill(Path folder, SkillFiles bundle, List<String> unread) {
  /** Reads a folder; a SKILL.md stands for its folder, and any other file for itself alone. */
  public static LocalSkill read(Path path) {
    try {
      if (Files.isDirectory(path)) {
        return readFolder(path);
      }
      Path folder = requireNonNull(path.getParent());
      if (!Files.isRegularFile(path)) {
        throw ToolError.notFound("There is no file or folder " + path + ".");
      }
      String name = path.getFileName().toString();
      if (Manifest.isFileName(name)) {
        return readFolder(folder);
      }
      refuseIfLarge(path, 1, Files.size(path));
      return new LocalSkill(folder, new SkillFiles(List.of(readFile(name, path))), List.of());
    } catch (IOException e) {
      throw ToolError.io("read " + path, e);
    }
  }

  /** The folder's SKILL.md, in any letter case. */
  public Optional<SkillFiles.File> manifest() {
    return bundle.files().stream().filter(file -> Manifest.isFileName(file.path())).findFirst();
  }

  private static LocalSkill readFolder(Path folder) throws IOException {
    Path root = folder.toRealPath();
    List<SkillFiles.File> files = new ArrayList<>();
    List<String> unread = new ArrayList<>();
    long bytes = 0;
    for (Path entry : FolderFiles.under(root)) {
      String path = root.relativize(entry).toString();
      if (RelativePaths.isClutter(path)) {
        continue;
      }
      // Hosts follow a linked SKILL.md wherever it leads, so that one is read too.
      if (Files.isRegularFile(entry)
          && (Manifest.isFileName(path) || entry.toRealPath().startsWith(root))) {
        bytes += Files.size(entry);
        refuseIfLarge(folder, files.size() + 1, bytes);
        files.add(readFile(path, entry));
      } else {
        unread.add(path);
      }
    }
    return new LocalSkill(folder, new SkillFiles(files), unread);
  }

  private static SkillFiles.File readFile(String path, Path file) throws IOException {
    return new SkillFiles.File(path, Files.isExecutable(file), Files.readAllBytes(file));
  }

  private static void refuseIfLarge(Path path, int files, long bytes) {
    if (files > SkillFolder.MAX_FILES || bytes > SkillFolder.MAX_BYTES) {
      throw ToolError.tooLarge(
          path
              + " is over the limits of "
              + Units.number(SkillFolder.MAX_FILES)
              + " files and "
              + Units.bytes(SkillFolder.MAX_BYTES)
              + ". Name a smaller folder within it.");
    }
  }
}
