package dev.selvedge.skills.catalog;

import dev.selvedge.audit.AuditedFile;
import dev.selvedge.audit.Auditor;
import dev.selvedge.audit.Report;
import dev.selvedge.formats.file.Sha256;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * A skill's whole folder, in memory.
 *
 * @param files in the order of their paths
 */
public record Bundle(List<File> files) {
  /** One file with the hash of its bytes, which no one may change. */
  @SuppressWarnings(
      "ArrayRecordComponent") // Copying large files to make them immutable costs too much.
  public record File(String path, String sha256, boolean executable, byte[] bytes) {
    public File(String path, boolean executable, byte[] bytes) {
      this(path, Sha256.of(bytes), executable, bytes);
    }

    public StoredFile stored() {
      return new StoredFile(path, sha256, bytes.length, executable);
    }
  }

  public Bundle {
    files = files.stream().sorted(Comparator.comparing(File::path)).toList();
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
