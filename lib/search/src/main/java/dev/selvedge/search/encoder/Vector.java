package dev.selvedge.search.encoder;

import java.util.List;

/** A direction in an encoder's space: of length one, or zero where there is none. */
public final class Vector {
  private final float[] values;

  private Vector(float[] values) {
    this.values = values;
  }

  /** The direction of {@code values}, which are not kept. */
  public static Vector of(float[] values) {
    double length = Math.sqrt(dot(values, values));
    float[] unit = new float[values.length];
    if (length > 1e-6 && Double.isFinite(length)) {
      float scale = (float) (1 / length);
      for (int i = 0; i < unit.length; i++) {
        unit[i] = values[i] * scale;
      }
    }
    return new Vector(unit);
  }

  /** Reads what {@link #bytes} wrote. */
  public static Vector read(byte[] bytes) {
    float[] values = new float[bytes.length];
    for (int i = 0; i < values.length; i++) {
      values[i] = bytes[i];
    }
    return of(values);
  }

  /** The average of vectors, which is shorter the more they differ. */
  public static float[] mean(List<Vector> vectors) {
    float[] mean = new float[vectors.getFirst().dimensions()];
    vectors.forEach(vector -> vector.addTo(mean, 1f / vectors.size()));
    return mean;
  }

  public int dimensions() {
    return values.length;
  }

  public float get(int dimension) {
    return values[dimension];
  }

  public float cosine(Vector other) {
    return dot(values, other.values);
  }

  public void addTo(float[] sum, float weight) {
    for (int i = 0; i < values.length; i++) {
      sum[i] += values[i] * weight;
    }
  }

  /** The direction between this one and {@code other}, which pulls with the given weight. */
  public Vector plus(Vector other, float weight) {
    float[] sum = values.clone();
    other.addTo(sum, weight);
    return of(sum);
  }

  /** The direction as seen from {@code centre}, which takes out what all texts have in common. */
  public Vector from(float[] centre) {
    float[] moved = new float[values.length];
    for (int i = 0; i < moved.length; i++) {
      moved[i] = values[i] - centre[i];
    }
    return of(moved);
  }

  /** A byte for each dimension. The cosine with the original is above 0.999. */
  public byte[] bytes() {
    float largest = Float.MIN_NORMAL;
    for (float value : values) {
      largest = Math.max(largest, Math.abs(value));
    }
    byte[] bytes = new byte[values.length];
    for (int i = 0; i < bytes.length; i++) {
      bytes[i] = (byte) Math.round(values[i] / largest * 127);
    }
    return bytes;
  }

  /** A bit for each dimension. The more bits two vectors share, the smaller their angle. */
  public long[] signs() {
    long[] signs = new long[Math.ceilDiv(values.length, Long.SIZE)];
    for (int i = 0; i < values.length; i++) {
      signs[i / Long.SIZE] |= values[i] > 0 ? 1L << (i % Long.SIZE) : 0;
    }
    return signs;
  }

  /** Four running sums, because the JIT may not reorder one and so cannot pipeline it. */
  private static float dot(float[] left, float[] right) {
    float a = 0;
    float b = 0;
    float c = 0;
    float d = 0;
    int i = 0;
    for (; i + 3 < left.length; i += 4) {
      a += left[i] * right[i];
      b += left[i + 1] * right[i + 1];
      c += left[i + 2] * right[i + 2];
      d += left[i + 3] * right[i + 3];
    }
    for (; i < left.length; i++) {
      a += left[i] * right[i];
    }
    return a + b + c + d;
  }
}
