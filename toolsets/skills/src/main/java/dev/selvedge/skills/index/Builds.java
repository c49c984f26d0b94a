package dev.selvedge.skills.index;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Progress;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.formats.text.Units;
import dev.selvedge.search.index.Generations;
import dev.selvedge.search.index.Match;
import dev.selvedge.search.index.Snapshot;
import dev.selvedge.search.text.Words;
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
final class Builds {
  /** A build may have this share fewer skills than the one in use without the operator's say. */
  private static final double MAX_SHRINKAGE = 0.05;

  private static final int PROBES = 8;

  private final ToolsetContext context;
  private final Supplier<Catalog> catalog;
  private final Generations generations;

  Builds(ToolsetContext context, Supplier<Catalog> catalog, Generations generations) {
    this.context = context;
    this.catalog = catalog;
    this.generations = generations;
  }

  /** Takes the place of a missing or damaged index, with the words and the cached vectors. */
  void recover(ChosenEncoder encoder, Progress progress) throws IOException {
    Path draft = generations.draft();
    try (Indexer indexer = start(draft, encoder, progress)) {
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
  void rebuild(ChosenEncoder encoder, int sizeInUse, Progress progress) throws IOException {
    Path draft = generations.draft();
    try {
      try (Indexer indexer = start(draft, encoder, progress)) {
        indexer.levelWords();
        indexer.levelVectors(encoder);
        indexer.levelWords();
        indexer.levelVectors(encoder);
      }
      progress.report("Checking the index", 0, 0);
      check(draft, sizeInUse);
      generations.promote();
    } finally {
      generations.discardDraft();
    }
  }

  private Indexer start(Path draft, ChosenEncoder encoder, Progress progress) throws IOException {
    Notes notes = new Notes(Notes.PARTIAL, encoder.space(), context.clock().instant());
    Indexer indexer = new Indexer(draft, notes, catalog.get(), context.database(), progress);
    indexer.commit();
    return indexer;
  }

  private void check(Path draft, int sizeInUse) throws IOException {
    Generations.verify(draft);
    try (Snapshot built = Snapshot.open(draft)) {
      long[] keys = built.ids();
      if (!Arrays.equals(keys, Indexer.wantedKeys(catalog.get())) || built.unembedded() > 0) {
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
              .mapToObj(i -> Entries.skillId(keys[i * Math.max(1, keys.length / PROBES)]))
              .toList();
      for (Skill skill : catalog.get().byIds(probes)) {
        if (!Words.of(skill.name()).isEmpty()
            && built.search(List.of(skill.name()), Optional::empty, 1).matches().stream()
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
