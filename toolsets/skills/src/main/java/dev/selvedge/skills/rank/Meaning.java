package dev.selvedge.skills.rank;

import dev.selvedge.search.encoder.EncoderFailure;
import dev.selvedge.search.encoder.Vector;
import dev.selvedge.skills.index.ChosenEncoder;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Function;

/** The vector of a query and its keywords, made on another thread. */
public final class Meaning {
  /** The pull of the keywords, where the query's is one. */
  private static final float KEYWORD_WEIGHT = 0.7f;

  /** About what the encoder reads of one text. */
  private static final int WINDOW = 1_000;

  private final ChosenEncoder encoder;
  private final String query;
  private final List<String> keywords;
  private final CompletableFuture<Vector> vector;

  Meaning(ChosenEncoder encoder, String query, List<String> keywords) {
    this.encoder = encoder;
    this.query = query;
    this.keywords = keywords;
    this.vector =
        CompletableFuture.supplyAsync(
            () -> encode(encoder::encodeQuery, query, keywords), Thread::startVirtualThread);
  }

  /** Adding vectors adds their cosines, so query and keywords are fused by score in one search. */
  public static Vector encode(
      Function<String, Vector> encoder, String query, List<String> keywords) {
    Vector vector = encoder.apply(query);
    // After pages of background, what is wanted often comes last.
    if (query.length() > 2 * WINDOW) {
      vector = vector.plus(encoder.apply(query.substring(query.length() - WINDOW / 2)), 0.5f);
    }
    return keywords.isEmpty()
        ? vector
        : vector.plus(encoder.apply(String.join(" ", keywords)), KEYWORD_WEIGHT);
  }

  ChosenEncoder encoder() {
    return encoder;
  }

  Meaning by(ChosenEncoder other) {
    return new Meaning(other, query, keywords);
  }

  /** Waits for the vector. Empty if the encoder failed. */
  Optional<Vector> await() {
    return failure().isPresent() ? Optional.empty() : Optional.of(vector.join());
  }

  /** Waits, and says why there is no vector. */
  Optional<String> failure() {
    try {
      vector.join();
      return Optional.empty();
    } catch (CompletionException e) {
      return Optional.of(
          e.getCause() instanceof EncoderFailure failure
              ? failure.getMessage()
              : "The encoder failed: " + e.getCause() + ".");
    }
  }
}
