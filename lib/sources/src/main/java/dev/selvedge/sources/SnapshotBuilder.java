package dev.selvedge.sources;

import dev.selvedge.formats.text.ControlCodes;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.sources.manifest.Manifest;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Collects a source's entries, turning away those whose paths cannot be trusted. */
public final class SnapshotBuilder {
  public static final String INSTALLED =
      "Installed packages are left out. Add a skill's own folder as a source.";

  private static final Pattern PACKAGES =
      Pattern.compile("(?i)(?:^|/)(?:node_modules|\\.venv)(?=/|$)");

  private final Set<String> reported = new HashSet<>();
  private final String source;
  private final String subfolder;
  private final List<Entry> entries = new ArrayList<>();
  private final List<Entry> elsewhere = new ArrayList<>();
  private final List<Submodule> submodules = new ArrayList<>();
  private final List<SkippedFile> skipped = new ArrayList<>();

  public SnapshotBuilder(String source, String subfolder) {
    this.source = source;
    this.subfolder = subfolder;
  }

  /** The path to list an entry under, or empty if it is not to be listed. */
  public Optional<String> admit(String listed) {
    Optional<String> path = RelativePaths.clean(listed);
    if (path.isEmpty()) {
      skip(listed, RelativePaths.UNSAFE);
    }
    path.ifPresent(this::reportIfInstalled);
    return path.filter(clean -> !RelativePaths.isClutter(clean));
  }

  /** Packages may hold skills, so they do not go unmentioned: each skill, and each folder once. */
  private void reportIfInstalled(String path) {
    Matcher packages = PACKAGES.matcher(path);
    if (packages.find()) {
      String left =
          Manifest.isFileName(RelativePaths.lastPart(path))
              ? path
              : path.substring(0, packages.end());
      if (reported.add(left)) {
        skip(left, INSTALLED);
      }
    }
  }

  public void add(Entry entry) {
    (RelativePaths.isWithin(entry.path(), subfolder) ? entries : elsewhere).add(entry);
    Snapshot.checkCount(entries.size() + elsewhere.size(), source);
  }

  void add(Submodule submodule) {
    submodules.add(submodule);
  }

  /** Whether the path is in the subfolder, or the subfolder in it. */
  boolean concerns(String path) {
    return RelativePaths.isWithin(path, subfolder) || RelativePaths.isWithin(subfolder + "/", path);
  }

  public void skip(String path, String reason) {
    if (concerns(path)) {
      skipped.add(new SkippedFile(source, Texts.shorten(ControlCodes.oneLine(path), 300), reason));
    }
  }

  public Snapshot snapshot(@Nullable String commit, boolean whole, Snapshot.Pinning pinning) {
    return new Snapshot(
        source, commit, subfolder, entries, elsewhere, submodules, skipped, whole, pinning);
  }
}
