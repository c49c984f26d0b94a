package dev.selvedge.plugins.install;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.selvedge.api.Progress;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.formats.text.CredentialRedactor;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.io.http.Addresses;
import dev.selvedge.io.process.Git;
import dev.selvedge.plugins.PluginSettings;
import dev.selvedge.plugins.hub.HubEntry;
import dev.selvedge.plugins.hub.Hubs;
import dev.selvedge.plugins.manifest.ManifestReader;
import dev.selvedge.plugins.store.PluginFiles;
import dev.selvedge.plugins.store.TrustLevel;
import dev.selvedge.sources.ArchiveReader;
import dev.selvedge.sources.Entry;
import dev.selvedge.sources.FetchedSource;
import dev.selvedge.sources.GitAddress;
import dev.selvedge.sources.GitReader;
import dev.selvedge.sources.GitRemote;
import dev.selvedge.sources.RelativePaths;
import dev.selvedge.sources.SkippedFile;
import dev.selvedge.sources.Snapshot;
import dev.selvedge.sources.SnapshotBuilder;
import dev.selvedge.sources.SourceDownloader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Fetches a plugin from a folder, an archive, a URL, a repository or a hub. None of it is run. */
record PluginFetcher(ToolsetContext context, Path scratch, Progress progress) {
  private static final int MAX_DOWNLOAD = 32 << 20;
  private static final Pattern ARCHIVE =
      Pattern.compile("(?i)\\.(?:zip|tgz|tar(?:\\.gz|\\.xz)?)(?:\\?.*)?$");
  private static final Set<String> LEFT_OUT =
      Stream.concat(PluginFiles.CLUTTER.stream(), Stream.of(".venv")).collect(Collectors.toSet());

  FetchedPlugin fetch(String typed, boolean refreshHub) {
    try {
      if (typed.startsWith("hub:")) {
        return fromHub(
            new Hubs(context).find(typed.substring("hub:".length()), refreshHub, progress), typed);
      }
      Path local = context.environment().resolve(typed);
      if (Files.isDirectory(local)) {
        return fromFolder(local);
      }
      if (Files.isRegularFile(local)) {
        return ManifestReader.manifestAmong(
                    file ->
                        file.equals(String.valueOf(local.getFileName()))
                            || file.equals("__init__.py"))
                .isPresent()
            ? fromFolder(requireNonNull(local.getParent()))
            : fromArchive(local, local.toString());
      }
      // owner/repo is more often a mistyped folder, and must not fetch a stranger's code.
      if (!typed.contains(":") && !typed.startsWith("github.com/")) {
        throw ToolError.notFound(
            "There is no folder or archive "
                + local
                + ". Write a repository as github:owner/repo[/folder], or as its URL.");
      }
      return fromAfar(typed);
    } catch (IOException e) {
      throw ToolError.io("read " + Addresses.withoutCredentials(typed), e);
    }
  }

  private FetchedPlugin fromHub(HubEntry listed, String source) throws IOException {
    if (!listed.url().matches("(?is)(?:github:|(?:git\\+)?https?://).*")) {
      throw ToolError.invalid(
          "The hub gives an address that is neither github: nor https, so it was not followed. Tell"
              + " the hub's keeper.");
    }
    FetchedPlugin delivery = fromAfar(listed.url());
    String promised = listed.checksum();
    String checksum = delivery.files().checksum();
    if (promised != null
        && !checksum.equalsIgnoreCase(
            promised.startsWith("sha256:") ? promised : "sha256:" + promised)) {
      throw ToolError.forbidden(
          "The files have the checksum "
              + checksum
              + ", but the hub gives "
              + promised
              + ". Run `selvedge plugins refresh`, and if it persists tell the hub's keeper.");
    }
    return new FetchedPlugin(
        delivery.files(), delivery.folderName(), source, delivery.commit(), listed.trust());
  }

  private FetchedPlugin fromAfar(String address) throws IOException {
    Hubs.secure(address.replaceFirst("^git\\+", ""));
    String source = Addresses.withoutCredentials(address);
    if (SourceDownloader.isUrl(address) && ARCHIVE.matcher(address).find()) {
      progress.report("Downloading", 0, 0);
      Path archive =
          Files.write(
              scratch.resolve("download"),
              new SourceDownloader(context.environment(), progress).read(address, MAX_DOWNLOAD));
      return fromArchive(archive, CredentialRedactor.redact(source));
    }
    GitAddress git =
        new GitRemote(new Git(context.environment(), progress))
            .address(address, PluginSettings.address(context, PluginSettings.GITHUB))
            .orElseThrow(
                () ->
                    ToolError.invalid(
                        "'"
                            + Texts.shorten(source, 200)
                            + "' is no source. Give a folder, an archive, a git URL,"
                            + " github:owner/repo[/folder] or hub:HUB/NAME."));
    progress.report("Fetching the repository", 0, 0);
    try (FetchedSource fetched =
        new GitReader(new Git(context.environment(), progress), scratch.resolve("git"))
            .read(
                source,
                git.overriddenBy(null, RelativePaths.parent(git.subfolder())),
                null,
                false)) {
      Snapshot snapshot = fetched.snapshots().getFirst();
      return picked(
          snapshot,
          git.subfolder(),
          RelativePaths.lastPart(git.url()).replaceFirst("\\.git$", ""),
          source,
          new Hubs(context).trustOf(git));
    }
  }

  private FetchedPlugin fromArchive(Path archive, String source) throws IOException {
    try (FetchedSource fetched =
        new ArchiveReader(source, "", scratch, PluginFiles.MAX_BYTES).read(archive, null)) {
      Snapshot snapshot = fetched.snapshots().getFirst();
      for (SkippedFile skipped : snapshot.skipped()) {
        if (!skipped.reason().equals(SnapshotBuilder.INSTALLED)) {
          throw ToolError.invalid(
              "The archive holds '" + skipped.path() + "'. " + skipped.reason());
        }
      }
      return picked(
          snapshot,
          "",
          ARCHIVE.matcher(RelativePaths.lastPart(source)).replaceFirst(""),
          source,
          TrustLevel.UNVERIFIED);
    }
  }

  private static FetchedPlugin picked(
      Snapshot snapshot, String within, String outerName, String source, TrustLevel trust)
      throws IOException {
    Map<String, Entry> entries = new TreeMap<>();
    snapshot.entries().forEach(entry -> entries.put(entry.path(), entry));
    String folder = onlyPlugin(entries.keySet(), within);
    PluginFiles bundle = new PluginFiles();
    for (Entry entry : entries.values()) {
      if (RelativePaths.isWithin(entry.path(), folder)) {
        Entry target =
            entry instanceof Entry.Link link
                ? RelativePaths.follow(link.path(), link.target())
                    .filter(path -> RelativePaths.isWithin(path, folder))
                    .map(entries::get)
                    .orElse(null)
                : entry;
        if (!(target instanceof Entry.File file)) {
          throw PluginFiles.foreignLink(entry.path());
        }
        bundle.add(
            entry.path().substring(folder.isEmpty() ? 0 : folder.length() + 1),
            file.size(),
            file.executable(),
            file.content());
      }
    }
    for (String helper : folder.isEmpty() ? List.<String>of() : helpersOf(bundle)) {
      if (entries.get(inside(RelativePaths.parent(folder), helper)) instanceof Entry.File file) {
        bundle.add(".shared/" + helper, file.size(), false, file.content());
      }
    }
    return new FetchedPlugin(
        bundle,
        folder.isEmpty() ? outerName : RelativePaths.lastPart(folder),
        source,
        snapshot.commit(),
        trust);
  }

  /**
   * An archive or repository may keep its plugin some folders down, so long as there is only one.
   */
  private static String onlyPlugin(Set<String> paths, String within) {
    List<String> folders =
        paths.stream()
            .filter(path -> RelativePaths.isWithin(path, within))
            .map(RelativePaths::parent)
            .distinct()
            .sorted()
            .filter(
                folder ->
                    ManifestReader.manifestAmong(file -> paths.contains(inside(folder, file)))
                        .isPresent())
            .toList();
    if (folders.isEmpty()) {
      throw ToolError.notFound(
          "It holds no plugin"
              + (within.isEmpty() ? "" : " in " + within)
              + ": no plugin.toml, plugin.yaml with an __init__.py, or SKILL.md. Check the"
              + " address.");
    }
    if (!folders.stream()
        .skip(1)
        .allMatch(folder -> RelativePaths.isWithin(folder, folders.getFirst()))) {
      throw ToolError.invalid(
          "It holds several plugins, such as "
              + folders.stream().limit(5).collect(joining(", "))
              + ". Name one: github:owner/repo/FOLDER, URL#:FOLDER, or an unpacked folder.");
    }
    return folders.getFirst();
  }

  private static String inside(String folder, String file) {
    return folder.isEmpty() ? file : folder + "/" + file;
  }

  private static FetchedPlugin fromFolder(Path folder) throws IOException {
    if (ManifestReader.manifestAmong(file -> Files.exists(folder.resolve(file))).isEmpty()) {
      throw ToolError.invalid(
          folder
              + " is no plugin: it needs a plugin.toml, a plugin.yaml with an __init__.py, or a"
              + " SKILL.md.");
    }
    PluginFiles bundle = PluginFiles.of(folder, LEFT_OUT);
    for (String helper : helpersOf(bundle)) {
      Path file = folder.resolveSibling(helper);
      if (Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)) {
        bundle.add(".shared/" + helper, Files.size(file), false, () -> Files.readAllBytes(file));
      }
    }
    return new FetchedPlugin(
        bundle,
        String.valueOf(folder.getFileName()),
        folder.toString(),
        null,
        TrustLevel.UNVERIFIED);
  }

  /** Some collections share a file such as {@code evey_utils.py}, beside their plugins' folders. */
  private static List<String> helpersOf(PluginFiles bundle) {
    return !bundle.has("__init__.py")
        ? List.of()
        : Pattern.compile("\\b\\w{1,64}_utils\\b")
            .matcher(Texts.decode(bundle.bytes("__init__.py")))
            .results()
            .map(match -> match.group() + ".py")
            .distinct()
            .filter(file -> !bundle.has(file))
            .toList();
  }
}
