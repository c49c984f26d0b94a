package dev.selvedge.search.encoder;

import java.util.List;

/** Maps texts to vectors. Safe to call from many threads; fails with {@link EncoderFailure}. */
public interface Encoder extends AutoCloseable {
  /** Names the space of the vectors: those of two encoders compare only if their ids are equal. */
  String id();

  Vector encodeQuery(String text);

  /** One vector for each text, in order, made as fast as the encoder can. */
  List<Vector> encodeDocuments(List<String> texts);

  @Override
  default void close() {}
}
