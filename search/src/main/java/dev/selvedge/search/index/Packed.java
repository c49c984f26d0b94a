package dev.selvedge.search.index;

import dev.selvedge.search.encoder.Vector;

/** The table's vectors as the index stores them: a byte for each dimension, on one fixed scale. */
final class Packed {
  /** A byte then holds five standard deviations of a dimension. */
  private static final float SCALE = 400;

  private Packed() {}

  /** Lays vectors end to end. */
  static byte[] of(Vector... vectors) {
    int dimensions = vectors[0].dimensions();
    byte[] bytes = new byte[vectors.length * dimensions];
    for (int i = 0; i < bytes.length; i++) {
      float value = vectors[i / dimensions].get(i % dimensions);
      bytes[i] = (byte) Math.clamp(Math.round(value * SCALE), -127, 127);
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
