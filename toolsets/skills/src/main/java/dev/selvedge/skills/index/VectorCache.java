package dev.selvedge.skills.index;

import dev.selvedge.api.db.Database;
import dev.selvedge.api.db.Sql;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Gatherers;
import java.util.stream.Stream;

/** The vectors of one encoder, as {@link Vector#bytes}, by the content that they were made from. */
final class VectorCache {
  private static final int KEYS_PER_QUERY = 500;

  private final Database database;
  private final String space;

  VectorCache(Database database, String space) {
    this.database = database;
    this.space = space;
  }

  /** The name is part of the key because a file that gives none takes its folder's. */
  static String key(String textSha256, String name) {
    return textSha256 + ":" + name;
  }

  /** The vectors of those keys that have one. */
  Map<String, byte[]> read(List<String> keys) {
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
  void write(Map<String, byte[]> vectors) {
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

  /** Forgets the vectors of skills that have left the catalog. */
  void prune() {
    database.update(
        "DELETE FROM skill_vector WHERE space = ?  AND content NOT IN (SELECT"
            + " text_sha256 || ':' || name FROM skill)",
        space);
  }
}
