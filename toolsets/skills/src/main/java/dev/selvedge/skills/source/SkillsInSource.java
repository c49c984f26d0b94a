package dev.selvedge.skills.source;

import dev.selvedge.api.Lazy;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.sources.Entry;
import dev.selvedge.sources.RelativePaths;
import dev.selvedge.sources.Snapshot;
import dev.selvedge.sources.SourcePlugins;
import dev.selvedge.sources.SourceTree;
import dev.selvedge.sources.manifest.Manifest;
import dev.selvedge.sources.manifest.SkillNames;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** The skills of one snapshot, found but not yet read. */
public final class SkillsInSource {
  /** A skill with its files, and what its source says of it. */
  public record Read(
      String path, Manifest manifest, String commit, String plugin, SkillReader.Read content) {}

  private final Snapshot snapshot;
  private final SourceTree tree;
  private final SourcePlugins plugins;
  private final List<SkillFolder> folders;
  private final Lazy<Map<String, String>> names = new Lazy<>(this::readNames);

  public SkillsInSource(Snapshot snapshot, BiConsumer<String, String> skip) {
    this.snapshot = snapshot;
    this.tree = new SourceTree(snapshot);
    this.plugins = new SourcePlugins(tree::file);
    this.folders = SkillFolder.findAll(tree, snapshot.subfolder(), skip);
  }

  public Snapshot snapshot() {
    return snapshot;
  }

  public List<SkillFolder> folders() {
    return folders;
  }

  /** What each skill's author calls it, by the path of its SKILL.md. */
  public Map<String, String> names() {
    return names.get();
  }

  /** Whether a skill, or its folder, has this name in any spelling. */
  public boolean isCalled(SkillFolder folder, String name) {
    return Stream.of(folderName(folder), names().getOrDefault(folder.path(), ""))
        .map(SkillNames::nearest)
        .anyMatch(SkillNames.nearest(name)::equals);
  }

  public Read read(SkillFolder folder) throws IOException {
    SourcePlugins.Plugin plugin =
        plugins.of(folder.path()).orElse(new SourcePlugins.Plugin("", ""));
    SkillReader.Read read = new SkillReader(tree, snapshot.pinning(), folder, plugin.root()).read();
    byte[] text = read.bundle().file(RelativePaths.lastPart(folder.path())).orElseThrow().bytes();
    // Refused here alone, so that a skill that is already stored still opens.
    Texts.decode(text, "The file");
    Entry.Claim claim = tree.file(folder.path()).orElseThrow().claim();
    String commit = claim == null ? snapshot.commit() : claim.commit();
    return new Read(
        folder.path(),
        Manifest.read(text, folderName(folder)),
        read.committed() && commit != null ? commit : "sha256:" + read.bundle().sha256(),
        plugin.name().isEmpty() ? RelativePaths.lastPart(snapshot.source()) : plugin.name(),
        read);
  }

  private Map<String, String> readNames() {
    Map<String, String> found = new TreeMap<>();
    for (SkillFolder folder : folders) {
      try {
        byte[] text = tree.file(folder.path()).orElseThrow().content().read();
        found.put(folder.path(), Manifest.read(text, folderName(folder)).name());
      } catch (IOException | ToolError _) {
        // Reading the skill says what is wrong with it.
        found.put(folder.path(), folderName(folder));
      }
    }
    return found;
  }

  private String folderName(SkillFolder folder) {
    return RelativePaths.lastPart(RelativePaths.parent(snapshot.source() + "/" + folder.path()));
  }
}
