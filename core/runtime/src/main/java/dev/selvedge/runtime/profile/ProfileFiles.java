package dev.selvedge.runtime.profile;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.formats.yaml.Yaml;
import dev.selvedge.formats.yaml.YamlEditor;
import dev.selvedge.io.file.AtomicFile;
import dev.selvedge.runtime.db.DatabaseEngines;
import dev.selvedge.runtime.home.Home;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import tools.jackson.databind.JsonNode;

/** The files that make a profile what it is, without its data: settings, soul and memories. */
record ProfileFiles(SortedMap<String, String> files) {
  static final String SETTINGS = "config.yaml";

  private static final List<String> NAMES =
      List.of(SETTINGS, "SOUL.md", "memories/MEMORY.md", "memories/USER.md");
  private static final String MANIFEST = "profile.json";
  private static final int VERSION = 1;
  private static final int MAX_BYTES = 1 << 20;

  private record Manifest(int version, String name) {}

  /** What an export holds. */
  record Export(String name, ProfileFiles persona) {}

  static ProfileFiles of(Home home) {
    SortedMap<String, String> files = new TreeMap<>();
    for (String name : NAMES) {
      Path file = home.folder().resolve(name);
      if (Files.exists(file)) {
        files.put(name, Texts.read(file, MAX_BYTES));
      }
    }
    return new ProfileFiles(files);
  }

  JsonNode settings() {
    return Yaml.parse(files.getOrDefault(SETTINGS, ""), SETTINGS).tree();
  }

  /** Two homes on one database would be one, with secrets that neither could open. */
  void writeTo(Home home) {
    files.forEach(
        (name, text) ->
            AtomicFile.write(
                home.folder().resolve(name), name.equals(SETTINGS) ? withoutDatabase(text) : text));
  }

  private static String withoutDatabase(String settings) {
    String key = DatabaseEngines.URL.key();
    return YamlEditor.remove(
        YamlEditor.remove(settings, SETTINGS, List.of(key)),
        SETTINGS,
        List.of(key.split("\\.", -1)));
  }

  void pack(String name, Path file) {
    AtomicFile.write(
        file,
        out -> {
          try (ZipOutputStream zip = new ZipOutputStream(out)) {
            zip.putNextEntry(new ZipEntry(MANIFEST));
            zip.write(Json.compact(new Manifest(VERSION, name)).getBytes(UTF_8));
            for (Map.Entry<String, String> each : files.entrySet()) {
              zip.putNextEntry(new ZipEntry(each.getKey()));
              zip.write(each.getValue().getBytes(UTF_8));
            }
          }
        });
  }

  /** Only the known names are asked for, so no name in the archive reaches the disk. */
  static Export unpack(Path file) {
    String notOurs =
        file
            + " is not from `selvedge profile export`. A backup is opened with `selvedge restore`.";
    try (ZipFile zip = new ZipFile(file.toFile())) {
      // An export that was unpacked and zipped again has a folder around it.
      String folder =
          zip.stream()
              .map(ZipEntry::getName)
              .filter(name -> name.equals(MANIFEST) || name.matches("[^/]+/profile\\.json"))
              .findFirst()
              .orElseThrow(() -> ToolError.invalid(notOurs))
              .replaceFirst("[^/]+$", "");
      Manifest manifest = Json.read(read(zip, folder + MANIFEST).orElseThrow(), Manifest.class);
      if (manifest.version() > VERSION) {
        throw ToolError.conflict(file + " was written by a newer Selvedge. Upgrade this one.");
      }
      SortedMap<String, String> files = new TreeMap<>();
      for (String name : NAMES) {
        read(zip, folder + name).ifPresent(text -> files.put(name, text));
      }
      return new Export(manifest.name(), new ProfileFiles(files));
    } catch (ZipException e) {
      throw new ToolError(ErrorCode.VALIDATION, notOurs, e);
    } catch (IOException e) {
      throw ToolError.io("read " + file, e);
    }
  }

  private static Optional<String> read(ZipFile zip, String name) throws IOException {
    ZipEntry entry = zip.getEntry(name);
    if (entry == null) {
      return Optional.empty();
    }
    try (InputStream in = zip.getInputStream(entry)) {
      return Optional.of(Texts.read(in, MAX_BYTES, name));
    }
  }
}
