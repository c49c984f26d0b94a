package dev.selvedge.skills.lock;

import dev.selvedge.formats.file.Sha256;
import dev.selvedge.skills.catalog.SkillFiles;
import dev.selvedge.skills.catalog.SkillRef;
import dev.selvedge.sources.manifest.Manifest;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What a lock file says of one installed skill.
 *
 * @param address null in a lock of version 1, and for a skill from a dump
 * @param path that of its SKILL.md in the source; null in a lock of version 1
 * @param files the SHA-256 of each file, by its path from the skill's folder
 * @param plainText the hash of {@link PlainText#of}, for each file that this changes
 * @param claimed true if the source and commit are only what a dump claimed
 */
public record Pin(
    String source,
    String skill,
    @Nullable SourceAddress address,
    @Nullable String path,
    String commit,
    String sha256,
    Map<String, String> files,
    @Nullable Map<String, String> plainText,
    @Nullable List<String> executable,
    @Nullable Boolean claimed) {

  public static Pin of(SkillRef name, SkillVersion version) {
    Map<String, String> files = new TreeMap<>();
    Map<String, String> plainText = new TreeMap<>();
    for (SkillFiles.File file : version.files().files()) {
      files.put(file.path(), file.sha256());
      byte[] plain = PlainText.of(file.bytes());
      if (!Arrays.equals(plain, file.bytes())) {
        plainText.put(file.path(), Sha256.of(plain));
      }
    }
    List<String> executable =
        version.files().files().stream()
            .filter(SkillFiles.File::executable)
            .map(SkillFiles.File::path)
            .toList();
    VersionInfo info = version.info();
    return new Pin(
        name.source(),
        name.skill(),
        info.address(),
        info.path(),
        info.commit(),
        info.sha256(),
        files,
        plainText.isEmpty() ? null : plainText,
        executable.isEmpty() ? null : executable,
        info.claimed() ? true : null);
  }

  public SkillRef ref() {
    return new SkillRef(source, skill);
  }

  /** Whether these bytes are the file's, but for what git or an editor changes unasked. */
  public boolean matches(String file, byte[] bytes) {
    return exactly(file, bytes).isPresent()
        || (plainText != null && Sha256.of(PlainText.of(bytes)).equals(plainText.get(file)));
  }

  /** The file's very bytes, if they can be had from these. */
  Optional<byte[]> exactly(String file, byte[] bytes) {
    return PlainText.formsOf(bytes)
        .filter(form -> Sha256.of(form).equals(files.get(file)))
        .findFirst();
  }

  /** Those of a version's files that this names, if the version has them all. */
  Optional<SkillFiles> pick(SkillFiles from) {
    List<SkillFiles.File> named =
        from.files().stream().filter(file -> file.sha256().equals(files.get(file.path()))).toList();
    return named.size() == files.size() && !named.isEmpty()
        ? Optional.of(new SkillFiles(named))
        : Optional.empty();
  }

  /** The path of its SKILL.md in the source or, where that is not known, in its folder. */
  String manifest() {
    return path != null
        ? path
        : files.keySet().stream()
            .filter(Manifest::isFileName)
            .findFirst()
            .orElse(Manifest.FILE_NAME);
  }

  Pin at(UnaryOperator<String> changePath) {
    return address == null || !address.isPath()
        ? this
        : new Pin(
            source,
            skill,
            address.at(changePath.apply(address.location())),
            path,
            commit,
            sha256,
            files,
            plainText,
            executable,
            claimed);
  }
}
