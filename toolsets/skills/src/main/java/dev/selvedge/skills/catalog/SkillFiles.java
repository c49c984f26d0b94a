package dev.selvedge.skills.catalog;

import dev.selvedge.audit.AuditedFile;
import dev.selvedge.audit.Auditor;
import dev.selvedge.audit.Report;
import dev.selvedge.formats.file.Sha256;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A skill's files, in memory. Those that it refers to outside its folder have paths that begin with
 * {@code ../}.
 *
 * @param files in the order of their paths
 */
public record SkillFiles(List<File> files) {
  /** One file with the hash of its bytes, which no one may change. */
  @SuppressWarnings(
      "ArrayRecordComponent") // Copying large files to make them immutable costs too much.
  public record File(String path, String sha256, boolean executable, byte[] bytes) {
    public File(String path, boolean executable, byte[] bytes) {
      this(path, Sha256.of(bytes), executable, bytes);
    }

    public boolean isOutside() {
      return path.startsWith("../");
    }

    public StoredFile stored() {
      return new StoredFile(path, sha256, bytes.length, executable);
    }
  }

  /** Where a single folder, such as a zip's, holds the files from outside the skill's own. */
  public static final String OUTSIDE = "_outside";

  public SkillFiles {
    files = files.stream().sorted(Comparator.comparing(File::path)).toList();
  }

  /** The place of a file within a single folder: {@code ../../x} is {@code _outside/2/x}. */
  public static String placeInOneFolder(String path) {
    int levels = 0;
    while (path.startsWith("../", 3 * levels)) {
      levels++;
    }
    return levels == 0 ? path : OUTSIDE + "/" + levels + "/" + path.substring(3 * levels);
  }

  /** The reverse of {@link #placeInOneFolder}. */
  public static String pathOfPlace(String place) {
    Matcher outside = Pattern.compile(OUTSIDE + "/(\\d{1,3})/").matcher(place);
    return outside.lookingAt()
        ? "../".repeat(Integer.parseInt(outside.group(1))) + place.substring(outside.end())
        : place;
  }

  public String sha256() {
    return StoredFile.hashOf(files.stream().map(File::stored).toList());
  }

  public Report audit() {
    return Auditor.audit(
        files.stream().map(file -> new AuditedFile(file.path(), file.bytes())).toList());
  }

  public Optional<File> file(String path) {
    return files.stream().filter(file -> file.path().equals(path)).findFirst();
  }
}
