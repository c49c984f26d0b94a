package dev.selvedge.skills.catalog;

import static java.util.stream.Collectors.joining;

import dev.selvedge.api.Doc;
import dev.selvedge.formats.file.Sha256;
import java.util.Comparator;
import java.util.List;

/** One file of a bundle, without its bytes. */
public record StoredFile(
    @Doc("Its path from the skill's folder") String path,
    @Doc("The SHA-256 of its bytes") String sha256,
    @Doc("Its size in bytes") long size,
    @Doc("Whether it is marked as a program") boolean executable) {
  /** The content hash of a folder: of one line for each file, with its hash, mode and path. */
  public static String hashOf(List<StoredFile> files) {
    return Sha256.of(
        files.stream()
            .sorted(Comparator.comparing(StoredFile::path))
            .map(file -> file.sha256() + (file.executable() ? " x " : " - ") + file.path() + "\n")
            .collect(joining("", "selvedge-skill-1\n", "")));
  }
}
