package dev.selvedge.search.index;

import dev.selvedge.search.encoder.Vector;

/** The table's vectors as the index stores them: a byte for each dimension, on one fixed scale. */
public final class QuantizedVectors {
  /** A byte then holds five standard deviations of a dimension. */
  private static final float SCALE = 400;

  private final byte[] bytes;

  public QuantizedVectors(Vector vector) {
    bytes = of(vector);
  }

  /** The cosine with one of the vectors that are laid end to end. */
  float cosine(byte[] stored, int which) {
    return cosine(bytes, stored, which, bytes.length);
  }

  /** Lays vectors end to end. */
  static byte[] of(Vector... vectors) {
    int dimensions = vectors[0].dimensions();
    byte[] bytes = new byte[vectors.length * dimensions];
    for (int which = 0; which < vectors.length; which++) {
      for (int i = 0; i < dimensions; i++) {
        bytes[which * dimensions + i] =
            (byte) Math.max(-127, Math.min(127, Math.round(vectors[which].get(i) * SCALE)));
      }
    }
    return bytes;
  }

  /** The cosine of the first vector of {@code left} and one of {@code right}. */
  static float cosine(byte[] left, byte[] right, int which, int dimensions) {
    int sum = 0;
    int at = which * dimensions;
    for (int i = 0; i < dimensions; i++) {
      sum += left[i] * right[at + i];
    }
    return sum / (SCALE * SCALE);
  }
}
