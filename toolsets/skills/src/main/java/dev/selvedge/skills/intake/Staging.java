package dev.selvedge.skills.intake;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Progress;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.file.Heap;
import dev.selvedge.skills.catalog.Bundle;
import dev.selvedge.skills.catalog.Bundles;
import dev.selvedge.skills.source.SkillFolder;
import dev.selvedge.sources.Entry;
import dev.selvedge.sources.RelativePaths;
import dev.selvedge.sources.Skipped;
import dev.selvedge.sources.Snapshot;
import dev.selvedge.sources.manifest.Manifest;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads, hashes, audits and stores skills on all cores, without showing them to anyone yet. */
final class Staging {
  private static final int BATCH_SKILLS = 256;
  private static final long BATCH_BYTES = 16L << 20;

  /** A skill whose files are stored. */
  record Ready(
      String path,
      String name,
      String description,
      String commit,
      String bundle,
      String textSha256) {}

  /** One source, ready to be published. */
  record Staged(
      String source,
      @Nullable String commit,
      boolean whole,
      List<Ready> skills,
      List<Skipped> skipped) {}

  private record Job(Snapshot snapshot, SkillFolder folder, Staged into) {
    void skip(String reason) {
      into.skipped().add(new Skipped(snapshot.source(), folder.path(), reason));
    }
  }

  private sealed interface Outcome {
    /** {@code prepared} is null where the content was already stored. */
    record Read(Ready skill, Bundles.@Nullable Prepared prepared) implements Outcome {}

    record Refused(String reason) implements Outcome {}

    record OutOfMemory() implements Outcome {}
  }

  private final Bundles bundles;
  private final Progress progress;

  Staging(Bundles bundles, Progress progress) {
    this.bundles = bundles;
    this.progress = progress;
  }

  List<Staged> stage(List<Snapshot> snapshots) {
    List<Staged> all = new ArrayList<>();
    List<Job> jobs = new ArrayList<>();
    for (Snapshot snapshot : snapshots) {
      Set<Skipped> skipped = new LinkedHashSet<>(snapshot.skipped());
      List<SkillFolder> folders =
          SkillFolder.findAll(
              snapshot.entries(),
              (path, reason) -> skipped.add(new Skipped(snapshot.source(), path, reason)));
      Staged staged =
          new Staged(
              snapshot.source(),
              snapshot.commit(),
              snapshot.whole(),
              new ArrayList<>(),
              new ArrayList<>(skipped));
      folders.forEach(folder -> jobs.add(new Job(snapshot, folder, staged)));
      all.add(staged);
    }
    for (int start = 0, end = 0; start < jobs.size(); start = end) {
      for (long bytes = 0;
          end < jobs.size() && end - start < BATCH_SKILLS && bytes < BATCH_BYTES;
          end++) {
        bytes += jobs.get(end).folder().size();
      }
      progress.checkCancelled();
      progress.report("Auditing skills", start, jobs.size());
      run(jobs.subList(start, end));
    }
    return all;
  }

  private void run(List<Job> batch) {
    List<Outcome> outcomes = batch.parallelStream().map(this::attempt).toList();
    List<Bundles.Prepared> fresh = new ArrayList<>();
    for (int i = 0; i < batch.size(); i++) {
      Job job = batch.get(i);
      // The memory may have gone to a neighbour, so a skill gets a second try on its own.
      switch (outcomes.get(i) instanceof Outcome.OutOfMemory ? attempt(job) : outcomes.get(i)) {
        case Outcome.OutOfMemory _ ->
            job.skip("It is too large for the memory that Selvedge has. " + Heap.ADVICE);
        case Outcome.Refused refused -> job.skip(refused.reason());
        case Outcome.Read read -> {
          job.into().skills().add(read.skill());
          Optional.ofNullable(read.prepared()).ifPresent(fresh::add);
        }
      }
    }
    if (!fresh.isEmpty()) {
      bundles.store(fresh);
    }
  }

  private Outcome attempt(Job job) {
    if (job.folder().size() > Heap.roomFor(4)) {
      return new Outcome.OutOfMemory();
    }
    try {
      return read(job.snapshot(), job.folder());
    } catch (OutOfMemoryError _) {
      // An audit needs several times the size of a text, and more where its lines are short.
      return new Outcome.OutOfMemory();
    } catch (IOException e) {
      return new Outcome.Refused(ToolError.io("read the skill", e).getMessage());
    } catch (ToolError e) {
      // Only a fault in the skill may be passed over; one in the database must stop the add.
      if (e.code() == ErrorCode.VALIDATION || e.code() == ErrorCode.TOO_LARGE) {
        return new Outcome.Refused(e.getMessage());
      }
      throw e;
    }
  }

  private Outcome read(Snapshot snapshot, SkillFolder folder) throws IOException {
    List<Bundle.File> files = new ArrayList<>();
    String commit = snapshot.commit();
    boolean committed = true;
    for (Entry.File entry : folder.files()) {
      byte[] bytes = entry.content().read();
      files.add(new Bundle.File(folder.relative(entry), entry.executable(), bytes));
      committed &= snapshot.pinning().isCommitted(entry.path(), bytes);
      if (entry.path().equals(folder.path()) && entry.extras() != null) {
        commit = entry.extras().commit();
      }
    }
    Bundle bundle = new Bundle(files);
    Bundle.File text = bundle.file(RelativePaths.lastPart(folder.path())).orElseThrow();
    Manifest manifest =
        Manifest.read(
            text.bytes(),
            RelativePaths.lastPart(RelativePaths.parent(snapshot.source() + "/" + folder.path())));
    String hash = bundle.sha256();

    Ready skill =
        new Ready(
            folder.path(),
            manifest.name(),
            manifest.description(),
            committed && commit != null ? commit : "sha256:" + hash,
            hash,
            text.sha256());
    return new Outcome.Read(skill, bundles.holds(bundle) ? null : new Bundles.Prepared(bundle));
  }
}
