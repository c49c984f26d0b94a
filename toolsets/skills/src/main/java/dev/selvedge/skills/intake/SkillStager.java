package dev.selvedge.skills.intake;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Progress;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.file.HeapLimit;
import dev.selvedge.formats.text.DidYouMean;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.skills.catalog.SkillFileStore;
import dev.selvedge.skills.catalog.SkillFiles;
import dev.selvedge.skills.source.MissingFile;
import dev.selvedge.skills.source.SkillFolder;
import dev.selvedge.skills.source.SkillReader;
import dev.selvedge.skills.source.SkillsInSource;
import dev.selvedge.skills.source.SourceRequest;
import dev.selvedge.sources.RelativePaths;
import dev.selvedge.sources.SkippedFile;
import dev.selvedge.sources.Snapshot;
import dev.selvedge.sources.Submodule;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads, hashes, audits and stores skills on all cores, without showing them to anyone yet. */
final class SkillStager {
  private static final int BATCH_SKILLS = 256;
  private static final long BATCH_BYTES = 16L << 20;

  /** A skill whose files are stored. */
  record Ready(
      String path,
      String name,
      String description,
      String commit,
      String bundle,
      String textSha256,
      boolean userOnly,
      String plugin,
      @Nullable String pluginRoot,
      List<MissingFile> missing,
      @Nullable Submodule submodule) {}

  /** One source, ready to be published. */
  record Staged(
      String source,
      @Nullable String commit,
      boolean whole,
      List<Ready> skills,
      Set<SkippedFile> skipped) {}

  private record Job(SkillsInSource source, SkillFolder folder, Staged into) {
    void skip(String reason) {
      into.skipped().add(new SkippedFile(into.source(), folder.path(), reason));
    }

    /** A path that leads nowhere is the author's slip, and nothing that was left out here. */
    void report(MissingFile missing) {
      if (!missing.reason().equals(SkillReader.NOT_IN_SOURCE)) {
        String path =
            RelativePaths.follow(folder.path(), missing.path())
                .orElseGet(
                    () -> RelativePaths.join(RelativePaths.parent(folder.path()), missing.path()));
        into.skipped().add(new SkippedFile(into.source(), path, missing.reason()));
      }
    }
  }

  private sealed interface Outcome {
    /** {@code prepared} is null where the content was already stored. */
    record Read(Ready skill, SkillFileStore.@Nullable Prepared prepared) implements Outcome {}

    record Refused(String reason) implements Outcome {}

    record OutOfMemory() implements Outcome {}
  }

  private final SkillFileStore bundles;
  private final Progress progress;

  SkillStager(SkillFileStore bundles, Progress progress) {
    this.bundles = bundles;
    this.progress = progress;
  }

  /**
   * Stages the skills that the request's origin takes, or throws if one that it names is absent.
   */
  List<Staged> stage(List<Snapshot> snapshots, SourceRequest wanted) {
    List<String> only = wanted.origin().onlySkills();
    List<Staged> all = new ArrayList<>();
    List<Job> jobs = new ArrayList<>();
    for (Snapshot snapshot : snapshots) {
      Set<SkippedFile> skipped = new LinkedHashSet<>(snapshot.skipped());
      SkillsInSource source =
          new SkillsInSource(
              snapshot,
              (path, reason) -> skipped.add(new SkippedFile(snapshot.source(), path, reason)));
      wanted.skills().forEach(name -> requireSkill(source, name));
      List<SkillFolder> folders =
          source.folders().stream()
              .filter(
                  folder ->
                      only.isEmpty()
                          || only.stream().anyMatch(name -> source.isCalled(folder, name)))
              .toList();
      if (!only.isEmpty()) {
        skipped.removeIf(
            skip ->
                folders.stream()
                        .noneMatch(
                            folder ->
                                RelativePaths.isWithin(
                                    skip.path(), RelativePaths.parent(folder.path())))
                    && !only.contains(RelativePaths.lastPart(RelativePaths.parent(skip.path()))));
      }
      Staged staged =
          new Staged(
              snapshot.source(), snapshot.commit(), snapshot.whole(), new ArrayList<>(), skipped);
      folders.forEach(folder -> jobs.add(new Job(source, folder, staged)));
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

  private static void requireSkill(SkillsInSource source, String name) {
    if (source.folders().stream().noneMatch(folder -> source.isCalled(folder, name))) {
      throw ToolError.notFound(
          source.snapshot().source()
              + " has no branch, tag or commit '"
              + Texts.shorten(name, 200)
              + "', and no skill of that name."
              + DidYouMean.suggest(name, source.names().values())
              + " Its skills are "
              + Texts.shorten(String.join(", ", source.names().values()), 400)
              + ".");
    }
  }

  private void run(List<Job> batch) {
    List<Outcome> outcomes = batch.parallelStream().map(this::attempt).toList();
    List<SkillFileStore.Prepared> fresh = new ArrayList<>();
    for (int i = 0; i < batch.size(); i++) {
      Job job = batch.get(i);
      // The memory may have gone to a neighbour, so a skill gets a second try on its own.
      switch (outcomes.get(i) instanceof Outcome.OutOfMemory ? attempt(job) : outcomes.get(i)) {
        case Outcome.OutOfMemory _ ->
            job.skip("It is too large for the memory that Selvedge has. " + HeapLimit.ADVICE);
        case Outcome.Refused refused -> job.skip(refused.reason());
        case Outcome.Read read -> {
          job.into().skills().add(read.skill());
          read.skill().missing().forEach(job::report);
          Optional.ofNullable(read.prepared()).ifPresent(fresh::add);
        }
      }
    }
    if (!fresh.isEmpty()) {
      bundles.store(fresh);
    }
  }

  private Outcome attempt(Job job) {
    if (job.folder().size() > HeapLimit.roomFor(4)) {
      return new Outcome.OutOfMemory();
    }
    try {
      return read(job);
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

  private Outcome read(Job job) throws IOException {
    SkillFolder folder = job.folder();
    SkillsInSource.Read read = job.source().read(folder);
    SkillFiles bundle = read.content().bundle();
    Ready skill =
        new Ready(
            folder.path(),
            read.manifest().name(),
            read.manifest().description(),
            read.commit(),
            bundle.sha256(),
            bundle.file(RelativePaths.lastPart(folder.path())).orElseThrow().sha256(),
            UserOnlyFlagReader.isSetIn(read.manifest(), bundle),
            read.plugin(),
            read.content().pluginRoot(),
            read.content().missing(),
            job.source().snapshot().submodules().reversed().stream()
                .filter(submodule -> RelativePaths.isWithin(folder.path(), submodule.path()))
                .findFirst()
                .orElse(null));
    return new Outcome.Read(
        skill, bundles.holds(bundle) ? null : new SkillFileStore.Prepared(bundle));
  }
}
