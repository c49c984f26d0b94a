package dev.selvedge.search.index;

import static java.util.Objects.requireNonNull;

import dev.selvedge.search.encoder.Vector;
import dev.selvedge.search.table.TermTable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.lucene.index.BinaryDocValues;
import org.apache.lucene.index.DocValues;
import org.apache.lucene.index.IndexReader;
import org.apache.lucene.index.LeafReader;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.search.DocIdSetIterator;
import org.apache.lucene.util.Bits;
import org.apache.lucene.util.BytesRef;
import org.jspecify.annotations.Nullable;

/**
 * What every search needs of every document, in arrays by Lucene's number for it: 60 bytes each.
 */
final class DocumentColumns {
  private static final int CENTRE_SAMPLE = 512;
  private static final int MAX_SETS_KEPT = 64;

  final int count;
  final long[] ids;
  final long[] shapes;
  final int[] marks;
  final int[] twins;
  final BitSet live;

  /** BM25F's weight for one occurrence in a document's text, which falls with its length. */
  final float[] textWeights;

  final float meanTitleLength;
  final float meanSummaryLength;
  final float meanTextLength;

  /**
   * The signs of the table's vectors: an array for each 64 dimensions, which a scan reads through.
   */
  final long[][] signs;

  /** The documents that have an encoder's vector, and the signs of those. */
  final BitSet encoded;

  final long[][] encodedSigns;

  /** What the encoder's vectors have in common. Empty while there are none. */
  final float[] encodedCentre;

  private final Map<Integer, BitSet> marked = new ConcurrentHashMap<>();

  /** The documents with the ids in {@code without} count as deleted. */
  DocumentColumns(IndexReader reader, Set<Long> without) throws IOException {
    count = reader.maxDoc();
    ids = new long[count];
    shapes = new long[count];
    marks = new int[count];
    twins = new int[count];
    live = new BitSet(count);
    encoded = new BitSet(count);
    signs = new long[Math.ceilDiv(TermTable.shipped().dimensions(), Long.SIZE)][count];
    encodedSigns = new long[encodedSignWords(reader)][count];
    for (LeafReaderContext leaf : reader.leaves()) {
      read(leaf, without);
    }
    long title = 0;
    long summary = 0;
    long text = 0;
    for (long shape : shapes) {
      title += IndexFields.titleLength(shape);
      summary += IndexFields.summaryLength(shape);
      text += IndexFields.textLength(shape);
    }
    float documents = Math.max(1, live.cardinality());
    meanTitleLength = Math.max(1, title / documents);
    meanSummaryLength = Math.max(1, summary / documents);
    meanTextLength = Math.max(1, text / documents);
    textWeights = new float[count];
    for (int doc = 0; doc < count; doc++) {
      textWeights[doc] =
          WordScores.textWeight(IndexFields.textLength(shapes[doc]) / meanTextLength);
    }
    encodedCentre = encoded.isEmpty() ? new float[0] : centre(reader);
  }

  /** The live documents that have any of these marks. The set is shared, and not to be changed. */
  BitSet with(int bits) {
    if (marked.size() > MAX_SETS_KEPT) {
      marked.clear();
    }
    return marked.computeIfAbsent(
        bits,
        _ -> {
          BitSet docs = new BitSet();
          for (int doc = 0; doc < count; doc++) {
            if ((marks[doc] & bits) != 0) {
              docs.set(doc);
            }
          }
          return docs;
        });
  }

  /** The live documents that have none of these marks. */
  BitSet without(int bits) {
    BitSet docs = (BitSet) live.clone();
    docs.andNot(with(bits));
    return docs;
  }

  /** Reads one binary field of documents given in rising order; null where one has none. */
  static List<byte @Nullable []> binary(IndexReader reader, String field, int[] docs)
      throws IOException {
    List<byte @Nullable []> values = new ArrayList<>(docs.length);
    for (LeafReaderContext leaf : reader.leaves()) {
      BinaryDocValues column = DocValues.getBinary(leaf.reader(), field);
      int end = leaf.docBase + leaf.reader().maxDoc();
      while (values.size() < docs.length && docs[values.size()] < end) {
        values.add(
            column.advanceExact(docs[values.size()] - leaf.docBase)
                ? BytesRef.deepCopyOf(column.binaryValue()).bytes
                : null);
      }
    }
    return values;
  }

  private static int encodedSignWords(IndexReader reader) throws IOException {
    for (LeafReaderContext leaf : reader.leaves()) {
      BinaryDocValues column = DocValues.getBinary(leaf.reader(), IndexFields.ENCODED_SIGNS);
      if (column.nextDoc() != DocIdSetIterator.NO_MORE_DOCS) {
        return column.binaryValue().length / Long.BYTES;
      }
    }
    return 0;
  }

  private void read(LeafReaderContext leaf, Set<Long> without) throws IOException {
    LeafReader segment = leaf.reader();
    Bits alive = segment.getLiveDocs();
    BinaryDocValues rows = DocValues.getBinary(segment, IndexFields.ROW);
    BinaryDocValues attached = DocValues.getBinary(segment, IndexFields.ENCODED_SIGNS);
    for (int local = 0; local < segment.maxDoc(); local++) {
      if (alive != null && !alive.get(local)) {
        continue;
      }
      if (!rows.advanceExact(local)) {
        throw new IOException("A document of the index lacks its id");
      }
      int doc = leaf.docBase + local;
      ByteBuffer row = buffer(rows.binaryValue());
      if (!without.isEmpty() && without.contains(row.getLong(row.position()))) {
        continue;
      }
      live.set(doc);
      ids[doc] = row.getLong();
      shapes[doc] = row.getLong();
      marks[doc] = row.getInt();
      twins[doc] = row.getInt();
      for (long[] column : signs) {
        column[doc] = row.getLong();
      }
      if (attached.advanceExact(local)) {
        encoded.set(doc);
        ByteBuffer packed = buffer(attached.binaryValue());
        for (long[] column : encodedSigns) {
          column[doc] = packed.getLong();
        }
      }
    }
  }

  private static ByteBuffer buffer(BytesRef bytes) {
    return ByteBuffer.wrap(bytes.bytes, bytes.offset, bytes.length);
  }

  /**
   * The mean of a sample, drawn towards zero where few documents would make it their own. The
   * sample goes by content, so that the order in which documents were added changes no score.
   */
  private float[] centre(IndexReader reader) throws IOException {
    int stride = Math.max(1, encoded.cardinality() / CENTRE_SAMPLE);
    int[] docs = encoded.stream().filter(doc -> twins[doc] % stride == 0).toArray();
    if (docs.length == 0) {
      docs = encoded.stream().toArray();
    }
    List<Vector> sample = new ArrayList<>();
    int[] bounded = Arrays.copyOf(docs, Math.min(docs.length, 4 * CENTRE_SAMPLE));
    for (byte[] bytes : binary(reader, IndexFields.ENCODED, bounded)) {
      sample.add(Vector.read(requireNonNull(bytes)));
    }
    float[] centre = Vector.mean(sample);
    float trust = sample.size() / (sample.size() + 2f);
    for (int i = 0; i < centre.length; i++) {
      centre[i] *= trust;
    }
    return centre;
  }
}
