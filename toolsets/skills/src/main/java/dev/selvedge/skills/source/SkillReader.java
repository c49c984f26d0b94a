package dev.selvedge.skills.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.selvedge.api.ToolError;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.formats.text.Units;
import dev.selvedge.skills.catalog.SkillFiles;
import dev.selvedge.sources.CredentialFiles;
import dev.selvedge.sources.Entry;
import dev.selvedge.sources.RelativePaths;
import dev.selvedge.sources.Snapshot;
import dev.selvedge.sources.SourceTree;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads one skill whole: its folder, and what it refers to elsewhere in its source.
 *
 * <p>A path counts as a reference only if the source has something there, so examples cost nothing.
 * A script brings the folder that it lies in, and the neighbours that it names, since imports
 * cannot be followed in every language. Documents are followed from link to link, but not on from
 * another skill or a README, which would bring in the whole repository.
 */
public final class SkillReader {
  public static final int MAX_OUTSIDE_FILES = 2_000;
  public static final long MAX_OUTSIDE_BYTES = 32L << 20;
  public static final String NOT_IN_SOURCE =
      "The skill refers to it, but its source has no such file.";
  private static final String OUTSIDE_SOURCE =
      "The skill refers to it, but it lies outside the source. Add the whole repository or plugin"
          + " instead.";
  private static final String LFS =
      "The source holds only a Git LFS pointer to it. Clone the repository with git-lfs and add"
          + " that folder.";
  private static final byte[] LFS_POINTER =
      "version https://git-lfs.github.com/spec/".getBytes(UTF_8);

  /** A bare path in one of these may be meant from the plugin's root; others are the user's own. */
  private static final Set<String> SHARED_FOLDERS =
      Set.of(
          "references",
          "reference",
          "scripts",
          "assets",
          "templates",
          "prompts",
          "agents",
          "commands",
          "shared",
          "resources",
          "skills");

  private static final List<String> IMPLIED_EXTENSIONS =
      List.of("", ".js", ".mjs", ".cjs", ".ts", ".py", ".json");
  private static final Pattern NOT_FOLLOWED =
      Pattern.compile("(?i)(?:skill|readme|changelog|contributing|agents|claude)\\.md");
  private static final Pattern HAS_EXTENSION = Pattern.compile(".*[^./]\\.[A-Za-z]\\w{0,4}");
  private static final Pattern NAME_IN_SCRIPT =
      Pattern.compile("[\"'/]([\\w.-]++)(?=[\"'/])|(?:import|from) (\\w++)");

  /**
   * A skill as it will be served.
   *
   * @param pluginRoot the way from its folder to its plugin's, if it uses a variable for that
   * @param committed whether every file is that of the source's commit
   */
  public record Read(
      SkillFiles bundle,
      List<MissingFile> missing,
      @Nullable String pluginRoot,
      boolean committed) {}

  private final SourceTree tree;
  private final Snapshot.Pinning pinning;
  private final SkillFolder skill;
  private final String folder;
  private final String plugin;
  private final Map<String, SkillFiles.File> files = new HashMap<>();
  private final SortedMap<String, String> missing = new TreeMap<>();
  private final Set<String> visited = new HashSet<>();
  private final Deque<Map.Entry<String, byte[]>> unscanned = new ArrayDeque<>();
  private int outsideFiles;
  private long outsideBytes;
  private boolean usesPluginRoot;
  private boolean committed = true;

  /** {@code plugin} is the folder of the skill's plugin; without one, the source's root serves. */
  public SkillReader(SourceTree tree, Snapshot.Pinning pinning, SkillFolder skill, String plugin) {
    this.tree = tree;
    this.pinning = pinning;
    this.skill = skill;
    this.folder = RelativePaths.parent(skill.path());
    this.plugin = plugin;
  }

  public Read read() throws IOException {
    skill.contents().lacking().forEach(this::lack);
    for (SourceTree.Found found : skill.contents().files()) {
      take(found, true);
    }
    String manifest = RelativePaths.lastPart(skill.path());
    if (!files.containsKey(manifest)) {
      throw ToolError.invalid(requireNonNull(missing.get(manifest)));
    }
    takeAgentsNamedIn(files.get(manifest));
    while (!unscanned.isEmpty()) {
      Map.Entry<String, byte[]> file = unscanned.removeFirst();
      for (PathMention mention : PathMention.in(file.getKey(), file.getValue())) {
        follow(mention, file.getKey());
      }
      if (!isOwn(file.getKey()) && PathMention.isScript(file.getKey(), file.getValue())) {
        takeNeighbours(file.getKey(), Texts.decode(file.getValue()));
      }
    }
    String toPlugin = RelativePaths.from(folder, plugin);
    return new Read(
        new SkillFiles(List.copyOf(files.values())),
        missing.entrySet().stream()
            .map(entry -> new MissingFile(entry.getKey(), entry.getValue()))
            .toList(),
        usesPluginRoot ? toPlugin : null,
        committed);
  }

  /** Why a file is not served although its source holds it, if that is so. */
  public static Optional<String> whyLeftOut(String path, byte[] bytes) {
    if (bytes.length < 1_024 && Arrays.mismatch(bytes, LFS_POINTER) == LFS_POINTER.length) {
      return Optional.of(LFS);
    }
    return CredentialFiles.isOne(path, bytes)
        ? Optional.of(CredentialFiles.REASON)
        : Optional.empty();
  }

  private void take(SourceTree.Found found, boolean scan) throws IOException {
    String path = RelativePaths.from(folder, found.path());
    if (files.containsKey(path) || missing.containsKey(path)) {
      return;
    }
    byte[] bytes = found.file().content().read();
    // A link must not smuggle a file in under another name.
    Optional<String> refusal =
        whyLeftOut(found.file().path(), bytes)
            .or(
                () ->
                    found.path().equals(found.file().path())
                        ? Optional.empty()
                        : whyLeftOut(found.path(), bytes));
    if (refusal.isPresent()) {
      missing.put(path, refusal.get());
      return;
    }
    files.put(path, new SkillFiles.File(path, found.file().executable(), bytes));
    committed &= pinning.isCommitted(found.file().path(), bytes);
    if (scan) {
      unscanned.add(Map.entry(found.path(), bytes));
    }
  }

  private void follow(PathMention mention, String from) throws IOException {
    List<String> places = placesOf(mention, from);
    for (String place : places) {
      if (reach(place, mention.base() == PathMention.Base.HERE && !mention.climbs())) {
        // Some authors write {baseDir} for the plugin's folder.
        usesPluginRoot |=
            mention.base() == PathMention.Base.PLUGIN
                || (mention.base() == PathMention.Base.SKILL && !place.equals(places.getFirst()));
        return;
      }
    }
    boolean isPlugins = mention.base() == PathMention.Base.PLUGIN;
    if (from.equals(skill.path())
        && mention.certain()
        && (isPlugins || mention.path().startsWith("../"))
        && HAS_EXTENSION.matcher(mention.path()).matches()) {
      missing.putIfAbsent(
          isPlugins ? "${CLAUDE_PLUGIN_ROOT}/" + mention.path() : mention.path(),
          places.isEmpty() || (isPlugins && plugin.equals(folder))
              ? OUTSIDE_SOURCE
              : NOT_IN_SOURCE);
    }
  }

  /** Where in the source a path may be meant, the likeliest first. */
  private List<String> placesOf(PathMention mention, String from) {
    String here = RelativePaths.parent(from);
    Stream<String> bases =
        switch (mention.base()) {
          case PLUGIN -> Stream.of(plugin);
          case SKILL -> Stream.of(folder, plugin);
          case HERE -> {
            if (mention.climbs()) {
              yield isOwn(from) ? Stream.of(here, folder) : Stream.of(here);
            }
            String first = mention.path().replaceFirst("^\\./", "").split("/", 2)[0];
            boolean isShared =
                SHARED_FOLDERS.contains(first) && HAS_EXTENSION.matcher(mention.path()).matches();
            yield isShared
                ? Stream.of(here, folder, plugin, "")
                : isOwn(from) ? Stream.empty() : Stream.of(here);
          }
        };
    return bases
        .distinct()
        .flatMap(base -> RelativePaths.follow(base + "/.", mention.path()).stream())
        .toList();
  }

  /** Takes what is at a place, and says whether the source has anything there. */
  private boolean reach(String place, boolean onlyFiles) throws IOException {
    for (String extension : onlyFiles ? List.of("") : IMPLIED_EXTENSIONS) {
      Optional<Entry.File> file = tree.file(place + extension);
      if (file.isPresent()) {
        takeOutside(
            place + extension, List.of(new SourceTree.Found(place + extension, file.get())));
        return true;
      }
    }
    if (tree.isFolder(place)) {
      if (!onlyFiles) {
        takeFolder(place);
      }
      return true;
    }
    Optional<String> why = tree.whyLacking(place);
    why.ifPresent(reason -> lack(place, reason));
    return why.isPresent();
  }

  private void takeFolder(String place) throws IOException {
    // A folder above the skill is named for finding one's way, and not for all that it holds.
    if (!RelativePaths.isWithin(skill.path(), place) && !isOwn(place) && !visited.contains(place)) {
      SourceTree.Contents contents = tree.under(place);
      contents.lacking().forEach(this::lack);
      takeOutside(place, contents.files());
    }
  }

  private void takeOutside(String place, List<SourceTree.Found> found) throws IOException {
    if (isOwn(place) || !visited.add(place)) {
      return;
    }
    List<SourceTree.Found> fresh =
        found.stream()
            .filter(each -> !files.containsKey(RelativePaths.from(folder, each.path())))
            .toList();
    long bytes =
        fresh.stream().mapToLong(each -> Math.min(each.file().size(), MAX_OUTSIDE_BYTES + 1)).sum();
    if (outsideFiles + fresh.size() > MAX_OUTSIDE_FILES
        || outsideBytes + bytes > MAX_OUTSIDE_BYTES) {
      lack(
          place,
          "A skill brings at most "
              + Units.number(MAX_OUTSIDE_FILES)
              + " files and "
              + Units.bytes(MAX_OUTSIDE_BYTES)
              + " from outside its folder.");
      return;
    }
    outsideFiles += fresh.size();
    outsideBytes += bytes;
    for (SourceTree.Found each : fresh) {
      take(each, !NOT_FOLLOWED.matcher(RelativePaths.lastPart(each.path())).matches());
    }
  }

  /** A skill hands work to its plugin's agents by name, as in {@code review:dedup-judge}. */
  private void takeAgentsNamedIn(SkillFiles.File manifest) throws IOException {
    String agents = RelativePaths.join(plugin, "agents");
    List<String> children = tree.children(agents);
    String text = children.isEmpty() ? "" : Texts.decode(manifest.bytes());
    for (String child : children) {
      String name = child.replaceFirst("\\.md$", "");
      if (!name.equals(child)
          && (text.contains(":" + name)
              || (name.contains("-") && text.contains("`" + name + "`")))) {
        reach(agents + "/" + child, true);
      }
    }
  }

  private void takeNeighbours(String script, String text) throws IOException {
    String here = RelativePaths.parent(script);
    takeFolder(here);
    Set<String> names =
        NAME_IN_SCRIPT
            .matcher(text)
            .results()
            .map(name -> name.group(1) != null ? name.group(1) : name.group(2))
            .collect(Collectors.toSet());
    // A script in another skill keeps to that skill; one of the plugin's may use all the plugin.
    boolean isPlugins = here.equals(plugin) || RelativePaths.parent(here).equals(plugin);
    for (String base : List.of(here, isPlugins ? plugin : RelativePaths.parent(here))) {
      for (String child : tree.children(base)) {
        if (!child.startsWith(".")
            && !NOT_FOLLOWED.matcher(child).matches()
            && (names.contains(child)
                || (child.endsWith(".py")
                    && names.contains(child.substring(0, child.length() - 3))))) {
          reach(RelativePaths.join(base, child), false);
        }
      }
    }
  }

  private boolean isOwn(String place) {
    return RelativePaths.isWithin(place, folder);
  }

  private void lack(String place, String reason) {
    missing.putIfAbsent(RelativePaths.from(folder, place), reason);
  }
}
