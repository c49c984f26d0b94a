package dev.selvedge.search.encoder;

import java.nio.ByteBuffer;

/**
 * What a document means, seen twice.
 *
 * @param summary its title and summary, read by the encoder as one text
 * @param gist the weighted sum of the vectors of its words, which covers the whole body at almost
 *     no cost
 */
public record Embedding(Vector summary, Vector gist) {
  public static Embedding read(byte[] bytes) {
    int dimensions = bytes.length / 2;
    return new Embedding(
        Vector.read(bytes, 0, dimensions), Vector.read(bytes, dimensions, dimensions));
  }

  public byte[] bytes() {
    return ByteBuffer.allocate(2 * summary.dimensions())
        .put(summary.bytes())
        .put(gist.bytes())
        .array();
  }
}
