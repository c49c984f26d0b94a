package dev.selvedge.runtime.backup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.ToolError;
import dev.selvedge.formats.json.Json;
import dev.selvedge.io.file.Folders;
import dev.selvedge.runtime.home.Home;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipInputStream;
import java.util.zip.ZipOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * The home's files as the last entries of a backup: {@code files/PATH} for each, then {@code
 * end.json}, whose absence shows that the backup was cut short.
 */
final class HomeFiles {
  private static final String PREFIX = "files/";
  private static final String END = "end.json";

  record End(List<String> executable, @Nullable Map<String, String> links) {}

  private HomeFiles() {}

  /** Returns the number of files written. */
  static int write(Home home, HomeFileList survey, ZipOutputStream zip) throws IOException {
    List<String> executable = new ArrayList<>();
    int count = 0;
    for (String name : survey.files()) {
      Path file = home.folder().resolve(name);
      try (InputStream in = Files.newInputStream(file)) {
        zip.putNextEntry(new ZipEntry(PREFIX + name));
        in.transferTo(zip);
        count++;
        if (Files.isExecutable(file)) {
          executable.add(name);
        }
      } catch (NoSuchFileException _) {
        // A running server removed it since the survey.
      }
    }
    zip.putNextEntry(new ZipEntry(END));
    zip.write(Json.compact(new End(executable, survey.links())).getBytes(UTF_8));
    return count;
  }

  /**
   * Unpacks the rest of a backup into a folder of its own, which proves that it is whole. Returns
   * its links, which are not made, so that nothing is unpacked through one.
   */
  static Map<String, String> stage(ZipInputStream zip, Path staging) throws IOException {
    for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
      if (entry.getName().equals(END)) {
        End end = Json.read(new String(zip.readAllBytes(), UTF_8), End.class);
        for (String name : end.executable()) {
          permit(inside(staging, name), "rwx------");
        }
        Map<String, String> links = requireNonNullElse(end.links(), Map.of());
        for (String name : links.keySet()) {
          Path link = inside(staging, name);
          for (Path above = Path.of(name).getParent(); above != null; above = above.getParent()) {
            if (links.containsKey(above.toString()) || !link.equals(staging.resolve(name))) {
              throw new ZipException("a link lies behind another");
            }
          }
        }
        return links;
      }
      Path file = inside(staging, entry.getName().replaceFirst("^" + PREFIX, ""));
      Folders.createPrivate(requireNonNull(file.getParent()));
      copy(zip, file);
      permit(file, "rw-------");
    }
    throw new ZipException("it ends early");
  }

  /** A disk that refuses the file must not be taken for a damaged backup. */
  private static void copy(ZipInputStream zip, Path file) throws IOException {
    try (OutputStream out = Files.newOutputStream(file, StandardOpenOption.CREATE_NEW)) {
      byte[] buffer = new byte[1 << 16];
      for (int read = zip.read(buffer); read >= 0; read = zip.read(buffer)) {
        try {
          out.write(buffer, 0, read);
        } catch (IOException e) {
          throw ToolError.io("unpack " + file.getFileName(), e);
        }
      }
    }
  }

  private static Path inside(Path folder, String name) throws ZipException {
    Path file = folder.resolve(name.replace('\0', '_')).normalize();
    if (!file.startsWith(folder)
        || file.equals(folder)
        || HomeFileList.isReserved(folder.relativize(file).toString())) {
      throw new ZipException("an entry leads outside the home");
    }
    return file;
  }

  private static void permit(Path file, String permissions) throws IOException {
    if (Folders.hasPosixPermissions(file)) {
      Files.setPosixFilePermissions(file, PosixFilePermissions.fromString(permissions));
    }
  }
}
