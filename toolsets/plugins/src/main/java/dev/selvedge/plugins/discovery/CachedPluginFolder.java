package dev.selvedge.plugins.discovery;

import dev.selvedge.api.ToolError;
import dev.selvedge.audit.Verdict;
import dev.selvedge.formats.file.Sha256;
import dev.selvedge.io.file.Folders;
import dev.selvedge.plugins.manifest.ManifestReader;
import dev.selvedge.plugins.manifest.PluginManifest;
import dev.selvedge.plugins.store.PluginFiles;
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
record CachedPluginFolder(
    String fingerprint,
    Map<String, String> files,
    @Nullable PluginManifest spec,
    String problem,
    @Nullable Verdict verdict) {
  private static final Set<String> LIBRARIES =
      Stream.concat(PluginFiles.CLUTTER.stream(), Stream.of(".venv", "node_modules"))
          .collect(Collectors.toSet());
  private static final Pattern CODE = Pattern.compile("(?i).*\\.(?:py|[cm]?js|sh|toml|ya?ml|md)");

  /**
   * A plugin that is not {@code pinned} may keep data beside its code, and is not restarted for it.
   */
  static CachedPluginFolder of(Path folder, boolean pinned, @Nullable CachedPluginFolder known) {
    Set<String> leftOut = pinned ? PluginFiles.CLUTTER : LIBRARIES;
    String fingerprint = "";
    Map<String, String> files = Map.of();
    try {
      fingerprint = fingerprint(folder, leftOut, pinned);
      if (known != null && known.fingerprint.equals(fingerprint)) {
        return known;
      }
      PluginFiles bundle = PluginFiles.of(folder, leftOut);
      files = bundle.hashes();
      PluginManifest spec = ManifestReader.read(bundle, String.valueOf(folder.getFileName()));
      return new CachedPluginFolder(
          fingerprint, files, spec, "", pinned ? null : bundle.audit().verdict());
    } catch (ToolError e) {
      return new CachedPluginFolder(fingerprint, files, null, e.getMessage(), null);
    }
  }

  /** An editor can set a file's modification time back, but not its change time. */
  private static String fingerprint(Path folder, Set<String> leftOut, boolean pinned) {
    String attributes =
        Folders.hasPosixPermissions(folder) ? "unix:size,ctime,ino" : "size,lastModifiedTime";
    try {
      StringBuilder seen = new StringBuilder().append(pinned);
      for (Path file : PluginFiles.walk(folder.toRealPath(), leftOut)) {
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
