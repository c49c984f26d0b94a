package dev.selvedge.sources;

import dev.selvedge.formats.text.Controls;
import dev.selvedge.formats.text.Texts;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Collects a source's entries, turning away those whose paths cannot be trusted. */
public final class Listing {
  private final String source;
  private final String subfolder;
  private final List<Entry> entries = new ArrayList<>();
  private final List<Skipped> skipped = new ArrayList<>();

  public Listing(String source, String subfolder) {
    this.source = source;
    this.subfolder = subfolder;
  }

  /** The path to list an entry under, or empty if it is not to be listed. */
  public Optional<String> admit(String listed) {
    Optional<String> path = RelativePaths.clean(listed);
    if (path.isEmpty()) {
      skip(listed, RelativePaths.UNSAFE);
    }
    return path.filter(
        clean -> RelativePaths.isWithin(clean, subfolder) && !RelativePaths.isClutter(clean));
  }

  public void add(Entry entry) {
    entries.add(entry);
    Snapshot.checkCount(entries.size(), source);
  }

  public void skip(String path, String reason) {
    skipped.add(new Skipped(source, Texts.shorten(Controls.oneLine(path), 300), reason));
  }

  public Snapshot snapshot(@Nullable String commit, boolean whole, Snapshot.Pinning pinning) {
    return new Snapshot(source, commit, entries, skipped, whole, pinning);
  }
}
