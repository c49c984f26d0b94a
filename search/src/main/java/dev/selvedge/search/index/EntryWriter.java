package dev.selvedge.search.index;

import dev.selvedge.search.encoder.Embedding;
import dev.selvedge.search.encoder.Vector;
import dev.selvedge.search.text.Entry;
import dev.selvedge.search.text.MinHash;
import dev.selvedge.search.text.Words;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.analysis.tokenattributes.CharTermAttribute;
import org.apache.lucene.document.BinaryDocValuesField;
import org.apache.lucene.document.Document;
import org.apache.lucene.document.Field;
import org.apache.lucene.document.FieldType;
import org.apache.lucene.document.NumericDocValuesField;
import org.apache.lucene.document.StringField;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.IndexOptions;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.index.Term;
import org.apache.lucene.store.ByteBuffersDirectory;
import org.apache.lucene.store.Directory;
import org.apache.lucene.store.FSDirectory;
import org.apache.lucene.store.NoLockFactory;
import org.apache.lucene.util.BytesRef;
import org.jspecify.annotations.Nullable;

/**
 * Changes an index, from any number of threads. Nothing shows, or survives a kill, until it is
 * committed. The owner sees to it that an index has one writer at a time.
 */
public final class EntryWriter implements Closeable {
  private static final int BUFFER_MEGABYTES = 64;
  private static final FieldType COUNTED = searched(IndexOptions.DOCS_AND_FREQS);
  private static final FieldType POSITIONED = searched(IndexOptions.DOCS_AND_FREQS_AND_POSITIONS);

  static {
    Layout.quietLucene();
  }

  private final Directory directory;
  private final IndexWriter writer;

  private EntryWriter(Directory directory) throws IOException {
    this.directory = directory;
    this.writer =
        new IndexWriter(
            directory,
            new IndexWriterConfig().setRAMBufferSizeMB(BUFFER_MEGABYTES).setCommitOnClose(false));
  }

  /** Opens the index in a folder, or starts one. */
  public static EntryWriter open(Path folder) throws IOException {
    return new EntryWriter(FSDirectory.open(folder, NoLockFactory.INSTANCE));
  }

  /** Starts an index that lives only as long as its snapshots. */
  public static EntryWriter inMemory() throws IOException {
    return new EntryWriter(new ByteBuffersDirectory());
  }

  /** Adds an entry whose id is not in the index. Its embedding may follow later. */
  public void add(Entry entry, @Nullable Embedding embedding) throws IOException {
    List<String> words = entry.words();
    List<String> titleWords = Words.of(entry.title());
    List<String> title = Words.terms(titleWords);
    List<String> summary = Words.terms(Words.of(entry.summary()));
    List<String> text = Words.terms(words);
    MinHash sketch = MinHash.of(words);

    Document document = new Document();
    document.add(new StringField(Layout.ID, Long.toString(entry.id()), Field.Store.NO));
    document.add(new NumericDocValuesField(Layout.ID, entry.id()));
    document.add(
        new StringField(Layout.EXACT_TITLE, Layout.exactTitle(titleWords), Field.Store.NO));
    document.add(new Field(Layout.TITLE, new TermStream(title), COUNTED));
    document.add(new Field(Layout.SUMMARY, new TermStream(summary), COUNTED));
    document.add(new Field(Layout.TEXT, new TermStream(text), POSITIONED));
    document.add(
        new NumericDocValuesField(
            Layout.SHAPE, Layout.shape(title.size(), summary.size(), text.size(), entry.marks())));
    document.add(new NumericDocValuesField(Layout.TWIN, (int) sketch.band(0)));
    document.add(new BinaryDocValuesField(Layout.SKETCH, new BytesRef(sketch.bytes())));
    for (int band = 0; band < MinHash.BANDS; band++) {
      document.add(new StringField(Layout.BAND, Layout.band(sketch, band), Field.Store.NO));
    }
    if (embedding != null) {
      Arrays.stream(fields(embedding)).forEach(document::add);
    }
    writer.addDocument(document);
  }

  /** Gives an entry its embedding, without indexing its text again. */
  public void attach(long id, Embedding embedding) throws IOException {
    writer.updateDocValues(term(id), fields(embedding));
  }

  public void remove(long id) throws IOException {
    writer.deleteDocuments(term(id));
  }

  /** Makes all changes visible at once, with notes that {@link Snapshot#notes} gives back. */
  public void commit(Map<String, String> notes) throws IOException {
    Map<String, String> all = new TreeMap<>(notes);
    all.put(Layout.FORMAT_KEY, Layout.FORMAT);
    writer.setLiveCommitData(all.entrySet());
    writer.commit();
  }

  /** The last commit. The caller closes it. */
  public Snapshot snapshot() throws IOException {
    return new Snapshot(DirectoryReader.open(directory));
  }

  /** Drops whatever was not committed. */
  @Override
  public void close() throws IOException {
    writer.close();
  }

  private static Term term(long id) {
    return new Term(Layout.ID, Long.toString(id));
  }

  private static Field[] fields(Embedding embedding) {
    byte[] bytes = embedding.bytes();
    // From the stored form, so that an index is the same whether its vectors were cached or fresh.
    long[] signs = Vector.read(bytes, 0, bytes.length / 2).signs();
    ByteBuffer packed = ByteBuffer.allocate(signs.length * Long.BYTES);
    packed.asLongBuffer().put(signs);
    return new Field[] {
      new BinaryDocValuesField(Layout.EMBEDDING, new BytesRef(bytes)),
      new BinaryDocValuesField(Layout.SIGNS, new BytesRef(packed.array()))
    };
  }

  private static FieldType searched(IndexOptions options) {
    FieldType type = new FieldType();
    type.setIndexOptions(options);
    type.setOmitNorms(true);
    type.freeze();
    return type;
  }

  /** Hands Lucene terms that are already made. */
  private static final class TermStream extends TokenStream {
    private final CharTermAttribute term = addAttribute(CharTermAttribute.class);
    private final Iterator<String> terms;

    TermStream(List<String> terms) {
      this.terms = terms.iterator();
    }

    @Override
    public boolean incrementToken() {
      if (!terms.hasNext()) {
        return false;
      }
      term.setEmpty().append(terms.next());
      return true;
    }
  }
}
