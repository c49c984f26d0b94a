package dev.selvedge.skills.index;

import dev.selvedge.api.db.Database;
import dev.selvedge.api.db.Sql;
import dev.selvedge.search.encoder.Embedder;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Gatherers;
import java.util.stream.Stream;

/**
 * The vectors of one encoder, by the content that they were made from. Values are {@link
 * Embedding#bytes}. A dump that carries them, with {@link #space}, spares its reader the embedding.
 */
public final class VectorCache {
  private static final int KEYS_PER_QUERY = 500;
  private static final String WORD = "word:";

  private final Database database;
  private final String space;

  /** Takes a name from {@link #spaceOf}. */
  public VectorCache(Database database, String space) {
    this.database = database;
    this.space = space;
  }

  /** Names the vectors of an encoder as this release makes them. */
  public static String spaceOf(String encoderId) {
    return encoderId + "/" + Embedder.VERSION;
  }

  /** The name is part of the key because a file that gives none takes its folder's. */
  public static String key(String textSha256, String name) {
    return textSha256 + ":" + name;
  }

  public String space() {
    return space;
  }

  /** The vectors of those keys that have one. */
  public Map<String, byte[]> read(List<String> keys) {
    Map<String, byte[]> found = new HashMap<>();
    keys.stream()
        .gather(Gatherers.windowFixed(KEYS_PER_QUERY))
        .forEach(
            some ->
                database.forEach(
                    "SELECT content, vector FROM skill_vector WHERE space = ? AND content IN ("
                        + Sql.marks(some.size())
                        + ")",
                    row -> found.put(row.text("content"), row.bytes("vector")),
                    Stream.concat(Stream.of(space), some.stream()).toArray()));
    return found;
  }

  /** Stores vectors in one transaction. A key that has one keeps it. */
  public void write(Map<String, byte[]> vectors) {
    if (vectors.isEmpty()) {
      return;
    }
    database.change(
        sql ->
            vectors.forEach(
                (key, vector) ->
                    sql.update(
                        "INSERT INTO skill_vector (space, content, vector) VALUES (?, ?, ?) ON"
                            + " CONFLICT DO NOTHING",
                        space,
                        key,
                        vector)));
  }

  Embedder.WordStore words() {
    return new Embedder.WordStore() {
      @Override
      public Map<String, byte[]> read(List<String> words) {
        Map<String, byte[]> found = new HashMap<>();
        VectorCache.this
            .read(words.stream().map(word -> WORD + word).toList())
            .forEach((key, vector) -> found.put(key.substring(WORD.length()), vector));
        return found;
      }

      @Override
      public void write(Map<String, byte[]> vectors) {
        Map<String, byte[]> keyed = new LinkedHashMap<>();
        vectors.forEach((word, vector) -> keyed.put(WORD + word, vector));
        VectorCache.this.write(keyed);
      }
    };
  }

  /** Forgets the vectors of skills that have left the catalog. */
  void prune() {
    database.update(
        "DELETE FROM skill_vector WHERE space = ? AND content NOT LIKE ? AND content NOT IN (SELECT"
            + " text_sha256 || ':' || name FROM skill)",
        space,
        WORD + "%");
  }
}
