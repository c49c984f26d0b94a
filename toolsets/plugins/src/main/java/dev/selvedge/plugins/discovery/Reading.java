package dev.selvedge.plugins.discovery;

import dev.selvedge.api.ToolError;
import dev.selvedge.audit.Verdict;
import dev.selvedge.formats.file.Sha256;
import dev.selvedge.io.file.Folders;
import dev.selvedge.plugins.manifest.Spec;
import dev.selvedge.plugins.manifest.Specs;
import dev.selvedge.plugins.store.Bundle;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a folder held when it was last read. It is read again only when its fingerprint moves.
 *
 * @param files the SHA-256 of each file
 * @param problem why there is no spec
 * @param verdict of the audit, which only a plugin that runs without a stamp is given here
 */
record Reading(
    String fingerprint,
    Map<String, String> files,
    @Nullable Spec spec,
    String problem,
    @Nullable Verdict verdict) {
  private static final Set<String> LIBRARIES =
      Stream.concat(Bundle.CLUTTER.stream(), Stream.of(".venv", "node_modules"))
          .collect(Collectors.toSet());
  private static final Pattern CODE = Pattern.compile("(?i).*\\.(?:py|[cm]?js|sh|toml|ya?ml|md)");

  /**
   * A plugin that is not {@code pinned} may keep data beside its code, and is not restarted for it.
   */
  static Reading of(Path folder, boolean pinned, @Nullable Reading known) {
    Set<String> leftOut = pinned ? Bundle.CLUTTER : LIBRARIES;
    String fingerprint = "";
    Map<String, String> files = Map.of();
    try {
      fingerprint = fingerprint(folder, leftOut, pinned);
      if (known != null && known.fingerprint.equals(fingerprint)) {
        return known;
      }
      Bundle bundle = Bundle.of(folder, leftOut);
      files = bundle.hashes();
      Spec spec = Specs.read(bundle, String.valueOf(folder.getFileName()));
      return new Reading(fingerprint, files, spec, "", pinned ? null : bundle.audit().verdict());
    } catch (ToolError e) {
      return new Reading(fingerprint, files, null, e.getMessage(), null);
    }
  }

  /** An editor can set a file's modification time back, but not its change time. */
  private static String fingerprint(Path folder, Set<String> leftOut, boolean pinned) {
    String attributes =
        Folders.hasPosixPermissions(folder) ? "unix:size,ctime,ino" : "size,lastModifiedTime";
    try {
      StringBuilder seen = new StringBuilder().append(pinned);
      for (Path file : Bundle.walk(folder.toRealPath(), leftOut)) {
        if (pinned || CODE.matcher(file.toString()).matches()) {
          seen.append(file)
              .append(Files.readAttributes(file, attributes, LinkOption.NOFOLLOW_LINKS));
        }
      }
      return Sha256.of(seen.toString());
    } catch (IOException e) {
      throw ToolError.io("read " + folder, e);
    }
  }
}
