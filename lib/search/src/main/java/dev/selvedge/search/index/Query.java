package dev.selvedge.search.index;

import dev.selvedge.search.encoder.Vector;
import dev.selvedge.search.table.TermTable;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * What is asked of a snapshot.
 *
 * @param texts the query, then any keywords; no phrase spans two of them
 * @param meaning their vector by the table
 * @param encoded their vector by the encoder whose vectors were attached, which may still be in the
 *     making when the search starts
 * @param favourites ids, of which the best few are found beyond the limit
 * @param marks which documents are treated apart from the rest
 */
public record Query(
    List<String> texts,
    Vector meaning,
    Supplier<Optional<Vector>> encoded,
    int limit,
    Set<Long> favourites,
    Marks marks) {
  /** The pull of the keywords, where the query's is one. */
  private static final float KEYWORD_WEIGHT = 0.7f;

  /** Of a longer query, what is wanted often comes last. */
  private static final int LONG = 2_000;

  private static final int ENDING = 500;

  /**
   * Bits of {@link Entry#marks}; a document that has any of a field's bits is treated so.
   *
   * @param hidden never found
   * @param apart take no place of the others, but the best few are found beyond the limit
   * @param preferred compete as others do, and the best few more are found beyond the limit
   */
  public record Marks(int hidden, int apart, int preferred) {
    public static final Marks NONE = new Marks(0, 0, 0);
  }

  public static Query of(List<String> texts, int limit) {
    return new Query(
        texts,
        encode(TermTable.shipped()::encode, texts),
        Optional::empty,
        limit,
        Set.of(),
        Marks.NONE);
  }

  /** Adding vectors adds their cosines, so query and keywords are fused by score in one search. */
  public static Vector encode(Function<String, Vector> encoder, List<String> texts) {
    String query = texts.getFirst();
    Vector vector = encoder.apply(query);
    if (query.length() > LONG) {
      vector = vector.plus(encoder.apply(query.substring(query.length() - ENDING)), 0.5f);
    }
    return texts.size() == 1
        ? vector
        : vector.plus(
            encoder.apply(String.join(" ", texts.subList(1, texts.size()))), KEYWORD_WEIGHT);
  }

  public Query encodedBy(Supplier<Optional<Vector>> other) {
    return new Query(texts, meaning, other, limit, favourites, marks);
  }

  public Query with(Set<Long> otherFavourites, Marks otherMarks) {
    return new Query(texts, meaning, encoded, limit, otherFavourites, otherMarks);
  }
}
