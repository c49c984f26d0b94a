package dev.selvedge.skills.source;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.Progress;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.file.Sha256;
import dev.selvedge.formats.json.Binder;
import dev.selvedge.formats.json.JsonLines;
import dev.selvedge.formats.text.ControlCodes;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.sources.Entry;
import dev.selvedge.sources.FetchedSource;
import dev.selvedge.sources.SkippedFile;
import dev.selvedge.sources.Snapshot;
import dev.selvedge.sources.SnapshotBuilder;
import dev.selvedge.sources.Spool;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Reads the files of one add together, since a source may span them in any order. */
final class DumpReader {
  private static final int MAX_SOURCE_NAME = 300;

  /** After this many bad lines with no good one, the file is taken to be something else. */
  static final int HOPELESS = 100;

  private final Path scratch;
  private final Progress progress;
  private final AtomicLong linesRead = new AtomicLong();

  DumpReader(Path scratch, Progress progress) {
    this.scratch = scratch;
    this.progress = progress;
  }

  FetchedSource read(SequencedMap<String, Path> files, @Nullable String known) throws IOException {
    StringBuilder hashes = new StringBuilder();
    for (Path file : files.values()) {
      hashes.append(Files.isReadable(file) ? Sha256.of(file) : "unreadable");
    }
    String fingerprint = Sha256.of(hashes.toString());
    if (fingerprint.equals(known)) {
      return FetchedSource.unchanged(fingerprint);
    }
    Spool spool = new Spool(scratch);
    try {
      List<FileScan> scans =
          files.entrySet().stream()
              .map(file -> new FileScan(file.getKey(), file.getValue(), spool))
              .toList();
      scans.parallelStream().forEach(FileScan::run);
      if (scans.stream().allMatch(scan -> scan.failure != null && scan.found.isEmpty())) {
        throw requireNonNull(scans.getFirst().failure);
      }
      List<SkippedFile> skipped = scans.stream().flatMap(scan -> scan.skipped.stream()).toList();
      return new FetchedSource(
          skipped.isEmpty() ? fingerprint : null,
          false,
          snapshots(scans, skipped.isEmpty()),
          skipped,
          spool);
    } catch (RuntimeException e) {
      spool.close();
      throw e;
    }
  }

  private static List<Snapshot> snapshots(List<FileScan> scans, boolean whole) {
    Map<String, List<Entry.File>> bySource = new TreeMap<>();
    scans.forEach(
        scan ->
            scan.found.forEach(
                (source, files) ->
                    bySource.computeIfAbsent(source, _ -> new ArrayList<>()).addAll(files)));
    List<Snapshot> snapshots = new ArrayList<>();
    bySource.forEach(
        (source, files) -> {
          SnapshotBuilder listing = new SnapshotBuilder(source, "");
          scans.stream()
              .flatMap(scan -> scan.missing.getOrDefault(source, List.of()).stream())
              .forEach(
                  path ->
                      listing.skip(path, "The catalog that this dump was made from lacked it."));
          files.forEach(
              file -> listing.admit(file.path()).ifPresent(path -> listing.add(file.at(path))));
          snapshots.add(
              listing.snapshot(
                  requireNonNull(files.getLast().claim()).commit(),
                  whole,
                  Snapshot.Pinning.ALWAYS));
        });
    return snapshots;
  }

  private final class FileScan implements JsonLines.Listener {
    private final String location;
    private final Path file;
    private final Spool spool;
    private final Map<String, List<Entry.File>> found = new HashMap<>();
    private final Map<String, List<String>> missing = new HashMap<>();
    private final List<SkippedFile> skipped = new ArrayList<>();
    private @Nullable ToolError failure;

    FileScan(String location, Path file, Spool spool) {
      this.location = location;
      this.file = file;
      this.spool = spool;
    }

    void run() {
      try {
        JsonLines.read(file, DumpLine.MAX_LENGTH, this);
        if (found.isEmpty() && !skipped.isEmpty()) {
          refuse();
        }
      } catch (IOException e) {
        failure =
            e instanceof FileSystemException
                ? ToolError.io("read " + location, e)
                : ToolError.invalid(
                    location
                        + " is damaged or cut short ("
                        + requireNonNullElse(e.getMessage(), "it ends early")
                        + "). Get it again.");
        skipped.add(new SkippedFile("", location, failure.getMessage()));
      } catch (NotADump e) {
        refuse();
      }
    }

    private void refuse() {
      SkippedFile first = skipped.getFirst();
      failure =
          ToolError.invalid(
              location
                  + " is not a dump: each line should be JSON with source, commit, path and text."
                  + " At "
                  + first.path()
                  + ": "
                  + first.reason());
      skipped.clear();
      skipped.add(new SkippedFile("", location, failure.getMessage()));
    }

    @Override
    public void value(long number, JsonNode value) {
      progress.checkCancelled();
      progress.report("Reading the dump", linesRead.incrementAndGet(), 0);
      DumpLine line;
      byte[] bytes;

      try {
        line = Binder.TOLERANT.bind(value, DumpLine.class, "");
        bytes = line.bytes();

      } catch (ToolError e) {
        problem(number, e.getMessage());
        return;
      }
      String source = ControlCodes.oneLine(line.source());
      if (source.isEmpty()
          || source.length() > MAX_SOURCE_NAME
          || source.equalsIgnoreCase(Origin.BUILT_IN.name())) {
        problem(
            number,
            "'source' must be a name of 1 to "
                + MAX_SOURCE_NAME
                + " characters, other than 'builtin'.");
        return;
      }
      if (line.missing() != null) {
        missing.computeIfAbsent(source, _ -> new ArrayList<>()).addAll(line.missing());
      }
      String commit =
          Optional.ofNullable(line.commit())
              .map(ControlCodes::oneLine)
              .filter(id -> !id.isEmpty())
              .map(id -> Texts.head(id, 80).intern())
              .orElse(null);
      try {
        found
            .computeIfAbsent(source, _ -> new ArrayList<>())
            .add(
                new Entry.File(
                    line.path(),
                    bytes.length,
                    Boolean.TRUE.equals(line.executable()),
                    new Entry.Claim(commit),
                    spool.keep(bytes)));
      } catch (IOException e) {
        throw ToolError.io("unpack " + location, e);
      }
    }

    @Override
    public void problem(long number, String reason) {
      skipped.add(new SkippedFile("", location + ":" + number, reason));
      if (found.isEmpty() && skipped.size() >= HOPELESS) {
        throw new NotADump();
      }
    }
  }

  private static final class NotADump extends RuntimeException {
    private static final long serialVersionUID = 1;
  }
}
