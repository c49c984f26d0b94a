package dev.selvedge.skills.source;

import dev.selvedge.api.BuiltInSkill;
import dev.selvedge.api.Progress;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.formats.file.Sha256;
import dev.selvedge.io.file.Folders;
import dev.selvedge.io.process.Git;
import dev.selvedge.sources.ArchiveReader;
import dev.selvedge.sources.Entry;
import dev.selvedge.sources.FetchedSource;
import dev.selvedge.sources.GitAddress;
import dev.selvedge.sources.GitReader;
import dev.selvedge.sources.Snapshot;
import dev.selvedge.sources.SnapshotBuilder;
import dev.selvedge.sources.SourceDownloader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.SequencedMap;
import org.jspecify.annotations.Nullable;

/** Reads any origin, working in a scratch folder that its caller removes. */
public record SourceFetcher(ToolsetContext context, Path scratch, Progress progress) {
  /** Reads an origin, unless it still has the fingerprint {@code known}. */
  public FetchedSource fetch(SourceRequest wanted, @Nullable String known) throws IOException {
    Origin origin = wanted.origin();
    return switch (origin.kind()) {
      case BUILTIN -> builtIn(known);
      case GIT ->
          new GitReader(new Git(context.environment(), progress), newFolder())
              .read(
                  origin.name(),
                  new GitAddress(wanted.address(), origin.ref(), origin.subfolder()),
                  known,
                  wanted.crawled());
      case FOLDER ->
          new FolderReader(origin, new Git(context.environment(), progress), newFolder()).read();
      case ARCHIVE ->
          new ArchiveReader(
                  origin.name(), origin.subfolder(), newFolder(), ArchiveReader.MAX_UNPACKED)
              .read(local(wanted.address()), known);
      case SITE ->
          new SiteReader(wanted, newFolder(), new SourceDownloader(context.environment(), progress))
              .read(known);
      case DUMP -> {
        SequencedMap<String, Path> files = new LinkedHashMap<>();
        for (int i = 0; i < origin.locations().size(); i++) {
          files.put(origin.locations().get(i), local(wanted.addresses().get(i)));
        }
        yield new DumpReader(newFolder(), progress).read(files, known);
      }
    };
  }

  private Path local(String location) throws IOException {
    return SourceDownloader.isUrl(location)
        ? new SourceDownloader(context.environment(), progress)
            .download(location, newFolder().resolve("download"))
        : Path.of(location);
  }

  private Path newFolder() throws IOException {
    return Files.createTempDirectory(Folders.createPrivate(scratch), "source-");
  }

  private FetchedSource builtIn(@Nullable String known) {
    SnapshotBuilder entries = new SnapshotBuilder(Origin.BUILT_IN.name(), "");
    StringBuilder listing = new StringBuilder();
    for (BuiltInSkill skill : context.builtInSkills()) {
      for (String file : skill.files()) {
        byte[] bytes = skill.read(file);
        entries.add(
            new Entry.File(skill.name() + "/" + file, bytes.length, false, null, () -> bytes));
        listing.append(skill.name()).append(file).append(Sha256.of(bytes));
      }
    }
    String fingerprint = Sha256.of(listing.toString());
    return fingerprint.equals(known)
        ? FetchedSource.unchanged(fingerprint)
        : FetchedSource.of(
            fingerprint, entries.snapshot(null, true, Snapshot.Pinning.ALWAYS), () -> {});
  }
}
