package dev.selvedge.search.index;

import static java.util.Objects.requireNonNull;

import dev.selvedge.search.text.MinHash;
import dev.selvedge.search.text.SearchDocument;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.IndexReader;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.index.MultiReader;
import org.apache.lucene.index.PostingsEnum;
import org.apache.lucene.index.SegmentInfos;
import org.apache.lucene.search.DocIdSetIterator;
import org.apache.lucene.store.Directory;
import org.apache.lucene.store.IOContext;
import org.apache.lucene.store.IndexInput;
import org.apache.lucene.util.BytesRef;
import org.apache.lucene.util.IOUtils;
import org.jspecify.annotations.Nullable;

/** An index as it was at one commit. Any number of threads may search it. */
public final class Snapshot implements Closeable {
  /**
   * What a search found.
   *
   * @param matches best first by {@link Match#score}
   * @param terms the query's distinct terms: those that some document has, the most telling first,
   *     then others
   * @param length the length of the query, without filler words
   * @param encoded whether an encoder's vectors were compared
   */
  public record Found(List<Match> matches, List<String> terms, int length, boolean encoded) {}

  /** A document that may be a copy of another, with the estimate of their Jaccard similarity. */
  public record Lookalike(long id, double similarity) {}

  static {
    IndexFields.quietLucene();
  }

  private final IndexReader reader;
  private final DirectoryReader committed;
  private final DocumentColumns columns;
  private final String commitFile;
  private final byte[] commit;
  private final Map<String, String> notes;

  Snapshot(DirectoryReader reader) throws IOException {
    this.reader = reader;
    this.committed = reader;
    try {
      notes = Map.copyOf(reader.getIndexCommit().getUserData());
      if (!IndexFields.format().equals(notes.get(IndexFields.FORMAT_KEY))) {
        throw new IOException("The index is in the format of another version");
      }
      commitFile = reader.getIndexCommit().getSegmentsFileName();
      commit = contentOf(reader.directory(), commitFile);
      columns = new DocumentColumns(reader, Set.of());
    } catch (IOException | RuntimeException e) {
      IOUtils.closeWhileHandlingException(reader);
      throw e;
    }
  }

  private Snapshot(Snapshot base, IndexReader joined, Set<Long> without) throws IOException {
    reader = joined;
    committed = base.committed;
    notes = base.notes;
    commitFile = base.commitFile;
    commit = base.commit;
    columns = new DocumentColumns(joined, without);
  }

  /**
   * This snapshot as it would be with more documents and without some ids. The caller closes it.
   */
  public Snapshot with(List<SearchDocument> documents, Set<Long> without) throws IOException {
    try (EntryWriter writer = EntryWriter.inMemory()) {
      for (SearchDocument document : documents) {
        writer.add(document, null);
      }
      writer.commit(Map.of());
      try (Snapshot more = writer.snapshot()) {
        return new Snapshot(
            this, new MultiReader(new IndexReader[] {reader, more.reader}, false), without);
      }
    }
  }

  /** Opens the last commit in a folder. Its files are not read into the heap. */
  public static Snapshot open(Path folder) throws IOException {
    return new Snapshot(
        DirectoryReader.open(new LowMemoryDirectory(folder, LowMemoryDirectory.LARGE)));
  }

  /** A snapshot of a later commit, if there is one. This one stays open. */
  public Optional<Snapshot> newer() throws IOException {
    if (isLastCommit()) {
      return Optional.empty();
    }
    DirectoryReader newer = DirectoryReader.openIfChanged(committed);
    return newer == null ? Optional.empty() : Optional.of(new Snapshot(newer));
  }

  /** Every search asks, and Lucene's own way parses the file of each segment. */
  private boolean isLastCommit() throws IOException {
    String last = SegmentInfos.getLastCommitSegmentsFileName(committed.directory());
    return commitFile.equals(last) && Arrays.equals(commit, contentOf(committed.directory(), last));
  }

  private static byte[] contentOf(Directory directory, String file) throws IOException {
    try (IndexInput input = directory.openInput(file, IOContext.READONCE)) {
      byte[] bytes = new byte[Math.toIntExact(input.length())];
      input.readBytes(bytes, 0, bytes.length);
      return bytes;
    }
  }

  /** Keeps the snapshot open until one more {@link #close}. */
  public Snapshot share() {
    reader.incRef();
    return this;
  }

  public Found search(Query query) throws IOException {
    return new SnapshotSearch(reader, columns, query).run();
  }

  /** The other documents that share a MinHash band with a match, the most alike first. */
  public List<Lookalike> lookalikes(Match match) throws IOException {
    BitSet holders =
        holders(
            reader,
            IndexFields.BAND,
            IntStream.range(0, MinHash.BANDS)
                .mapToObj(band -> IndexFields.band(match.sketch(), band))
                .toList());
    holders.and(columns.live);
    holders.clear(match.doc);
    int[] docs = holders.stream().toArray();
    List<byte @Nullable []> sketches = DocumentColumns.binary(reader, IndexFields.SKETCH, docs);
    List<Lookalike> found = new ArrayList<>();
    for (int i = 0; i < docs.length; i++) {
      MinHash sketch = MinHash.read(ByteBuffer.wrap(requireNonNull(sketches.get(i))));
      found.add(new Lookalike(columns.ids[docs[i]], match.sketch().similarity(sketch)));
    }
    found.sort(
        Comparator.comparingDouble(Lookalike::similarity)
            .reversed()
            .thenComparingLong(Lookalike::id));
    return found;
  }

  /** The documents, deleted ones too, that have any of these terms. */
  static BitSet holders(IndexReader reader, String field, List<String> terms) throws IOException {
    BitSet docs = new BitSet();
    for (LeafReaderContext leaf :
        terms.isEmpty() ? List.<LeafReaderContext>of() : reader.leaves()) {
      Postings dictionary = new Postings(leaf, field, PostingsEnum.NONE);
      for (String term : terms) {
        PostingsEnum postings = dictionary.of(new BytesRef(term));
        while (postings != null && postings.nextDoc() != DocIdSetIterator.NO_MORE_DOCS) {
          docs.set(leaf.docBase + postings.docID());
        }
      }
    }
    return docs;
  }

  /**
   * The ids, in rising order, of the documents with each of these terms in their title or summary.
   */
  public long[] idsHeadedBy(List<String> terms) throws IOException {
    BitSet docs = (BitSet) columns.live.clone();
    for (String term : terms) {
      BitSet headed = holders(reader, IndexFields.TITLE, List.of(term));
      headed.or(holders(reader, IndexFields.SUMMARY, List.of(term)));
      docs.and(headed);
    }
    return docs.stream().mapToLong(doc -> columns.ids[doc]).sorted().toArray();
  }

  public Map<String, String> notes() {
    return notes;
  }

  public int size() {
    return reader.numDocs();
  }

  /** The number of documents that have none of these marks. */
  public int sizeWithout(int marks) {
    return size() - columns.with(marks).cardinality();
  }

  /** How many of those have no encoder's vector yet. */
  public int unencoded(int marks) {
    return unencodedDocs(marks).cardinality();
  }

  /** The ids of all documents, in rising order. */
  public long[] ids() {
    return columns.live.stream().mapToLong(doc -> columns.ids[doc]).sorted().toArray();
  }

  /** The ids of the {@link #unencoded} documents, in rising order. */
  public long[] unencodedIds(int marks) {
    return unencodedDocs(marks).stream().mapToLong(doc -> columns.ids[doc]).sorted().toArray();
  }

  private BitSet unencodedDocs(int marks) {
    BitSet docs = columns.without(marks);
    docs.andNot(columns.encoded);
    return docs;
  }

  @Override
  public void close() throws IOException {
    reader.decRef();
  }
}
