package dev.selvedge.skills.index;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Progress;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.formats.text.Units;
import dev.selvedge.search.index.EntryWriter;
import dev.selvedge.search.index.IndexVersions;
import dev.selvedge.search.index.Match;
import dev.selvedge.search.index.Query;
import dev.selvedge.search.index.Snapshot;
import dev.selvedge.search.text.TermTokenizer;
import dev.selvedge.skills.catalog.Catalog;
import dev.selvedge.skills.catalog.Skill;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Makes, checks and promotes whole builds of the index. Callers hold the index's lock. */
final class IndexBuilds {
  /** A build may have this share fewer skills than the one in use without the operator's say. */
  private static final double MAX_SHRINKAGE = 0.05;

  private static final int PROBES = 8;

  private final ToolsetContext context;
  private final Supplier<Catalog> catalog;
  private final IndexVersions generations;
  private final Encoders encoders;

  IndexBuilds(
      ToolsetContext context,
      Supplier<Catalog> catalog,
      IndexVersions generations,
      Encoders encoders) {
    this.encoders = encoders;
    this.context = context;
    this.catalog = catalog;
    this.generations = generations;
  }

  /** Takes the place of a missing or damaged index, without running an encoder. */
  void recover(Progress progress) throws IOException {
    Path draft = generations.draft();
    try (Indexer indexer = start(EntryWriter.open(draft), progress)) {
      indexer.levelWords();
    }
    OptionalInt damaged = generations.current();
    generations.promote();
    damaged.ifPresent(generations::discard);
  }

  /**
   * Builds a complete index beside the one in use, and promotes it if it passes.
   *
   * @param sizeInUse the number of skills to compare the new index with; zero accepts any
   */
  void rebuild(int sizeInUse, Progress progress) throws IOException {
    Path draft = generations.draft();
    try {
      Optional<ChosenEncoder> encoder = encoders.configured();
      try (Indexer indexer = start(EntryWriter.open(draft), progress)) {
        // The second pass takes in what another process added during the first.
        for (int pass = 0; pass < 2; pass++) {
          indexer.levelWords();
          if (encoder.isPresent()) {
            indexer.levelVectors(encoder.get());
          }
        }
      }
      progress.report("Checking the index", 0, 0);
      check(draft, sizeInUse);
      generations.promote();
    } finally {
      generations.discardDraft();
    }
  }

  /** Stands in for the index of a home that cannot be written. */
  Snapshot inMemory(Progress progress) throws IOException {
    EntryWriter writer = EntryWriter.inMemory();
    try (Indexer indexer = start(writer, progress)) {
      indexer.levelWords();
      return writer.snapshot();
    }
  }

  private Indexer start(EntryWriter writer, Progress progress) throws IOException {
    CommitMetadata notes =
        new CommitMetadata(CommitMetadata.PARTIAL, encoders.space(), context.clock().instant());
    Indexer indexer = new Indexer(writer, notes, catalog.get(), context.database(), progress);
    indexer.commit();
    return indexer;
  }

  private void check(Path draft, int sizeInUse) throws IOException {
    IndexVersions.verify(draft);
    try (Snapshot built = Snapshot.open(draft)) {
      long[] keys = built.ids();
      if (!Arrays.equals(keys, Indexer.wantedKeys(catalog.get()))
          || (encoders.configured().isPresent() && built.unencoded(SkillDocuments.WITHHELD) > 0)) {
        throw refused("it is incomplete, as happens when an add is running. Try again after it");
      }
      if (keys.length < sizeInUse * (1 - MAX_SHRINKAGE)) {
        throw new ToolError(
            ErrorCode.CONFIRMATION_REQUIRED,
            "The rebuilt index has "
                + Units.count(keys.length, "skill")
                + " where the one in use has "
                + Units.number(sizeInUse)
                + ", so it was not promoted. If the catalog was meant to shrink, run `selvedge"
                + " skills index rebuild --allow-smaller`.");
      }
      List<Long> probes =
          IntStream.range(0, Math.min(PROBES, keys.length))
              .mapToObj(i -> SkillDocuments.skillId(keys[i * Math.max(1, keys.length / PROBES)]))
              .toList();
      for (Skill skill : catalog.get().byIds(probes)) {
        if (!TermTokenizer.of(skill.name()).isEmpty()
            && built.search(Query.of(List.of(skill.name()), 1)).matches().stream()
                .noneMatch(Match::isExactTitle)) {
          throw refused("it does not find " + skill.ref() + " by its name");
        }
      }
    }
  }

  private static ToolError refused(String reason) {
    return ToolError.conflict(
        "The rebuilt index was refused, and the one in use stays: " + reason + ".");
  }
}
