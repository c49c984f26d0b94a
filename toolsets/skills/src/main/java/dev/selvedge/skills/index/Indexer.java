package dev.selvedge.skills.index;

import static java.util.Objects.requireNonNull;

import dev.selvedge.api.Progress;
import dev.selvedge.api.db.Database;
import dev.selvedge.audit.Verdict;
import dev.selvedge.search.encoder.Encoder;
import dev.selvedge.search.encoder.Vector;
import dev.selvedge.search.index.EntryWriter;
import dev.selvedge.search.index.Snapshot;
import dev.selvedge.search.text.SearchDocument;
import dev.selvedge.skills.catalog.Catalog;
import dev.selvedge.skills.catalog.Skill;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Gatherers;
import java.util.stream.LongStream;

/**
 * One session of writing to an index, under its lock. Skills are committed whole, and the vectors
 * of an added encoder follow in rounds, each stored in the database before the index, so a kill
 * loses one round at most.
 */
final class Indexer implements Closeable {
  private static final int BATCH = 64;
  private static final int ROUND = 256;

  /** A commit costs more as the index grows, so large ones are committed less often. */
  private static final int MIN_PER_COMMIT = 2_048;

  private static final int COMMITS_PER_PASS = 16;

  private final Catalog catalog;
  private final VectorCache cache;
  private final EntryWriter writer;
  private final Progress progress;
  private CommitMetadata notes;

  /** Takes the notes of the writer's last commit, or those to start an empty index with. */
  Indexer(
      EntryWriter writer,
      CommitMetadata notes,
      Catalog catalog,
      Database database,
      Progress progress)
      throws IOException {
    this.catalog = catalog;
    this.cache = new VectorCache(database, notes.space());
    this.writer = writer;
    this.notes = notes;
    this.progress = progress;
  }

  /** The keys of all skills that belong in the index, in rising order. */
  static long[] wantedKeys(Catalog catalog) {
    LongStream.Builder keys = LongStream.builder();
    catalog.forEachVersion(
        (id, textSha256, verdict) ->
            keys.add(SkillDocuments.key(id, textSha256, verdict == Verdict.WITHHELD)));
    return keys.build().sorted().toArray();
  }

  void commit() throws IOException {
    writer.commit(notes.asMap());
  }

  /**
   * Adds and removes skills until the index has the catalog's, with any vectors that are cached.
   */
  void levelWords() throws IOException {
    long generation = catalog.generation();
    long[] wanted = wantedKeys(catalog);
    long[] held;
    try (Snapshot snapshot = writer.snapshot()) {
      held = snapshot.ids();
    }
    List<Long> gone = lacking(held, wanted);
    List<Long> fresh = lacking(wanted, held);
    if (gone.isEmpty() && fresh.isEmpty() && notes.generation() == generation) {
      return;
    }
    for (long key : gone) {
      writer.remove(key);
    }
    AtomicLong done = new AtomicLong();
    int perCommit = Math.max(16 * MIN_PER_COMMIT, fresh.size() / 4);
    for (List<Long> part : windows(fresh, perCommit)) {
      try {
        windows(part, BATCH).parallelStream()
            .forEach(
                batch -> {
                  progress.checkCancelled();
                  add(batch);
                  progress.report("Indexing", done.addAndGet(batch.size()), fresh.size());
                });
      } catch (UncheckedIOException e) {
        throw requireNonNull(e.getCause());
      }
      if (done.get() < fresh.size()) {
        notes = notes.at(CommitMetadata.PARTIAL);
        commit();
      }
    }
    notes = notes.at(generation);
    commit();
  }

  private void add(List<Long> keys) {
    List<Skill> skills = catalog.byIds(keys.stream().map(SkillDocuments::skillId).toList());
    Map<String, byte[]> cached =
        notes.space().equals(CommitMetadata.NO_ENCODER)
            ? Map.of()
            : cache.read(skills.stream().map(Indexer::cacheKey).toList());
    try {
      for (Skill skill : skills) {
        byte[] vector = cached.get(cacheKey(skill));
        writer.add(entry(skill), vector == null ? null : Vector.read(vector));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private SearchDocument entry(Skill skill) {
    return SkillDocuments.of(skill, catalog.text(skill));
  }

  /** Attaches the vectors that the database has, and returns the keys that still have none. */
  List<Long> attachCached() throws IOException {
    List<Long> bare;
    try (Snapshot snapshot = writer.snapshot()) {
      bare = Arrays.stream(snapshot.unencodedIds(SkillDocuments.WITHHELD)).boxed().toList();
    }
    List<Long> missing = new ArrayList<>();
    for (List<Long> round : windows(bare, ROUND)) {
      attachCached(round).forEach(skill -> missing.add(SkillDocuments.key(skill)));
    }
    if (missing.size() < bare.size()) {
      commit();
    }
    return missing;
  }

  private List<Skill> attachCached(List<Long> keys) throws IOException {
    List<Skill> skills = catalog.byIds(keys.stream().map(SkillDocuments::skillId).toList());
    Map<String, byte[]> cached = cache.read(skills.stream().map(Indexer::cacheKey).toList());
    List<Skill> missing = new ArrayList<>();
    for (Skill skill : skills) {
      byte[] vector = cached.get(cacheKey(skill));
      if (vector == null) {
        missing.add(skill);
      } else {
        writer.attach(SkillDocuments.key(skill), Vector.read(vector));
      }
    }
    return missing;
  }

  /**
   * Gives every skill that is not withheld its vector. Skills that another process adds meanwhile
   * are indexed by their words between rounds, since that process cannot while this one holds the
   * lock.
   */
  void levelVectors(ChosenEncoder encoder) throws IOException {
    encoder.prepare(progress);
    for (List<Long> missing = attachCached(); !missing.isEmpty(); missing = attachCached()) {
      progress.report("Embedding", 0, missing.size());

      int perCommit = Math.max(MIN_PER_COMMIT, missing.size() / COMMITS_PER_PASS);
      int done = 0;
      int committed = 0;
      for (List<Long> round : windows(missing, ROUND)) {
        progress.checkCancelled();
        embed(round, encoder.get());
        done += round.size();
        progress.report("Embedding", done, missing.size());
        boolean moved = catalog.generation() != notes.generation();
        if (moved || done == missing.size() || done - committed >= perCommit) {
          commit();
          committed = done;
        }
        if (moved) {
          levelWords();
        }
      }
    }
  }

  private void embed(List<Long> keys, Encoder encoder) throws IOException {
    // A copy of an earlier round's skill has its vector by now.
    List<Skill> skills = attachCached(keys);
    Map<String, Skill> distinct = new LinkedHashMap<>();
    skills.forEach(skill -> distinct.putIfAbsent(cacheKey(skill), skill));
    Iterator<Vector> vectors =
        encoder
            .encodeDocuments(
                distinct.values().stream().map(this::entry).map(SearchDocument::headline).toList())
            .iterator();
    Map<String, byte[]> made = new LinkedHashMap<>();
    distinct.keySet().forEach(key -> made.put(key, vectors.next().bytes()));
    cache.write(made);
    for (Skill skill : skills) {
      byte[] vector = made.get(cacheKey(skill));
      if (vector != null) {
        writer.attach(SkillDocuments.key(skill), Vector.read(vector));
      }
    }
  }

  private static String cacheKey(Skill skill) {
    return VectorCache.key(skill.textSha256(), skill.name());
  }

  /** Those of {@code keys} that the sorted {@code others} lack. */
  static List<Long> lacking(long[] keys, long[] others) {
    return Arrays.stream(keys).filter(key -> Arrays.binarySearch(others, key) < 0).boxed().toList();
  }

  private static List<List<Long>> windows(List<Long> keys, int size) {
    return keys.stream().gather(Gatherers.windowFixed(size)).toList();
  }

  @Override
  public void close() throws IOException {
    writer.close();
  }
}
