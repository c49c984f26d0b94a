package dev.selvedge.skills.source;

import dev.selvedge.api.Progress;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.file.Sha256;
import dev.selvedge.formats.json.Binder;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.formats.text.Units;
import dev.selvedge.io.file.Folders;
import dev.selvedge.sources.ArchiveReader;
import dev.selvedge.sources.Entry;
import dev.selvedge.sources.FetchedSource;
import dev.selvedge.sources.RelativePaths;
import dev.selvedge.sources.SkippedFile;
import dev.selvedge.sources.Snapshot;
import dev.selvedge.sources.SnapshotBuilder;
import dev.selvedge.sources.SourceDownloader;
import dev.selvedge.sources.Spool;
import dev.selvedge.sources.manifest.Manifest;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Gatherers;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Reads the skills that a site lists under {@code .well-known}, in the current form or the older.
 */
final class SiteReader {
  private static final int MAX_INDEX = 32 << 20;
  private static final int DOWNLOADS_AT_ONCE = 6;
  private static final List<String> INDEXES =
      List.of("/.well-known/agent-skills/index.json", "/.well-known/skills/index.json");

  private record Index(List<JsonNode> skills) {}

  private record Item(
      String name,
      @Nullable String type,
      @Nullable String url,
      @Nullable String digest,
      List<String> files) {}

  private record Download(
      String name, List<Entry> entries, List<SkippedFile> skipped, @Nullable String failure) {}

  private final SourceRequest wanted;
  private final SourceDownloader web;
  private final Path scratch;
  private final Progress progress;

  SiteReader(SourceRequest wanted, Path scratch, SourceDownloader web) {
    this.wanted = wanted;
    this.web = web;
    this.scratch = scratch;
    this.progress = web.progress();
  }

  /** The address of a site's index, if the site has one. */
  static Optional<String> discover(String url, SourceDownloader web) {
    String[] halves = url.split("(?=\\?)", 2);
    if (halves[0].matches(".*/\\.well-known/[^/]+/index\\.json")) {
      return Optional.of(url);
    }
    String site = halves[0].replaceFirst("/\\.well-known(/.*)?$|/+$", "");
    String query = halves.length > 1 ? halves[1] : "";
    return INDEXES.stream()
        .map(index -> site + index + query)
        .filter(index -> isIndex(index, web))
        .findFirst();
  }

  private static boolean isIndex(String url, SourceDownloader web) {
    try {
      return Json.parse(Texts.decode(web.read(url, MAX_INDEX)), url).path("skills").isArray();
    } catch (ToolError _) {
      return false;
    }
  }

  FetchedSource read(@Nullable String known) throws IOException {
    byte[] bytes = web.read(wanted.address(), MAX_INDEX);
    JsonNode tree = Json.parse(Texts.decode(bytes), "The site's index");
    if (!tree.path("skills").isArray()) {
      throw ToolError.invalid("The site's index has no list of skills. Check the address.");
    }
    List<JsonNode> items = Binder.TOLERANT.bind(tree, Index.class, "").skills();
    // Only digests make an unchanged index mean unchanged skills.
    String fingerprint =
        items.stream().allMatch(item -> item.has("digest")) ? Sha256.of(bytes) : null;
    if (fingerprint != null && fingerprint.equals(known)) {
      return FetchedSource.unchanged(fingerprint);
    }
    Spool spool = new Spool(scratch);
    try {
      SnapshotBuilder listing = new SnapshotBuilder(wanted.origin().name(), "");
      int done = 0;
      boolean whole = true;
      for (Download download :
          (Iterable<Download>)
              items.stream()
                      .gather(
                          Gatherers.mapConcurrent(
                              DOWNLOADS_AT_ONCE, (JsonNode item) -> attempt(item, spool)))
                  ::iterator) {
        progress.report("Downloading skills", ++done, items.size());
        download
            .entries()
            .forEach(
                entry ->
                    listing.admit(entry.path()).ifPresent(path -> listing.add(entry.at(path))));
        download
            .skipped()
            .forEach(skip -> listing.skip(download.name() + "/" + skip.path(), skip.reason()));
        if (download.failure() != null) {
          whole = false;
          listing.skip(download.name() + "/" + Manifest.FILE_NAME, download.failure());
        }
      }
      return FetchedSource.of(
          whole ? fingerprint : null,
          listing.snapshot(null, whole, Snapshot.Pinning.ALWAYS),
          spool);
    } catch (RuntimeException e) {
      spool.close();
      throw e;
    }
  }

  private Download attempt(JsonNode listed, Spool spool) {
    String name = listed.path("name").asString("");
    try {
      Item item = Binder.TOLERANT.bind(listed, Item.class, "");
      if (!RelativePaths.clean(name).map(RelativePaths::lastPart).equals(Optional.of(name))) {
        throw ToolError.invalid("Its name cannot name a folder.");
      }
      return item.url() == null ? listedFiles(item, spool) : oneDownload(item, item.url(), spool);
    } catch (IOException e) {
      return new Download(
          name, List.of(), List.of(), ToolError.io("keep the download", e).getMessage());
    } catch (ToolError e) {
      progress.checkCancelled();
      return new Download(name, List.of(), List.of(), e.getMessage());
    }
  }

  private Download listedFiles(Item item, Spool spool) throws IOException {
    if (item.files().isEmpty() || item.files().size() > SkillFolder.MAX_FILES) {
      throw ToolError.invalid(
          "The index gives it neither a url nor 1 to "
              + Units.number(SkillFolder.MAX_FILES)
              + " files.");
    }
    List<Entry> entries = new ArrayList<>();
    for (String file : item.files()) {
      String path =
          item.name()
              + "/"
              + RelativePaths.clean(file)
                  .orElseThrow(() -> ToolError.invalid(RelativePaths.UNSAFE));
      entries.add(
          keep(
              path,
              false,
              web.read(resolve("./" + SkillPermalinks.encode(path)), SkillFolder.MAX_BYTES),
              spool));
    }
    return new Download(item.name(), entries, List.of(), null);
  }

  private Download oneDownload(Item item, String url, Spool spool) throws IOException {
    byte[] bytes = web.read(resolve(url), SkillFolder.MAX_BYTES);
    if (!("sha256:" + Sha256.of(bytes)).equalsIgnoreCase(item.digest())) {
      throw ToolError.invalid("The download does not match the digest in the site's index.");
    }
    if (!"archive".equals(item.type())) {
      return new Download(
          item.name(),
          List.of(keep(item.name() + "/" + Manifest.FILE_NAME, false, bytes, spool)),
          List.of(),
          null);
    }
    Path folder = Files.createTempDirectory(scratch, "item-");
    try (FetchedSource archive =
        new ArchiveReader(
                wanted.origin().name(), wanted.origin().subfolder(), folder, SkillFolder.MAX_BYTES)
            .read(Files.write(folder.resolve("archive"), bytes), null)) {
      Snapshot inside = archive.snapshots().getFirst();
      List<Entry> entries = new ArrayList<>();
      for (Entry entry : inside.entries()) {
        String path = item.name() + "/" + entry.path();
        entries.add(
            entry instanceof Entry.File file
                ? keep(path, file.executable(), file.content().read(), spool)
                : entry.at(path));
      }
      return new Download(item.name(), entries, inside.skipped(), null);
    } finally {
      Folders.delete(folder);
    }
  }

  private static Entry keep(String path, boolean executable, byte[] bytes, Spool spool)
      throws IOException {
    return new Entry.File(path, bytes.length, executable, null, spool.keep(bytes));
  }

  private String resolve(String reference) {
    try {
      return URI.create(wanted.address()).resolve(reference).toString();
    } catch (IllegalArgumentException _) {
      throw ToolError.invalid("The index gives it a url that is not valid.");
    }
  }
}
