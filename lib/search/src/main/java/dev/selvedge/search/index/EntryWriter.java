package dev.selvedge.search.index;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.selvedge.search.encoder.Vector;
import dev.selvedge.search.index.WordCache.Word;
import dev.selvedge.search.table.TermTable;
import dev.selvedge.search.text.MinHash;
import dev.selvedge.search.text.SearchDocument;
import dev.selvedge.search.text.TermTokenizer;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.analysis.tokenattributes.BytesTermAttribute;
import org.apache.lucene.document.BinaryDocValuesField;
import org.apache.lucene.document.Document;
import org.apache.lucene.document.Field;
import org.apache.lucene.document.FieldType;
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
    IndexFields.quietLucene();
  }

  private final Directory directory;
  private final IndexWriter writer;
  private final WordCache cache = new WordCache();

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

  /** Adds an entry whose id is not in the index. An encoder's vector may come now or later. */
  public void add(SearchDocument entry, @Nullable Vector encoded) throws IOException {
    List<Word> titleWords = TermTokenizer.of(entry.title(), cache);
    List<Word> summaryWords = TermTokenizer.of(entry.summary(), cache);
    List<Word> words = joined(titleWords, summaryWords, TermTokenizer.of(entry.body(), cache));
    List<Word> title = searched(titleWords);
    List<Word> summary = searched(summaryWords);
    List<Word> text = searched(words);
    int[] hashes = new int[words.size()];
    Arrays.setAll(hashes, i -> words.get(i).hash());
    MinHash sketch = MinHash.of(hashes);
    Vector headline =
        TermTable.shipped().encode(joined(title, title, summary).stream().map(Word::term).toList());
    int[] body = new int[text.size() - title.size() - summary.size()];
    Arrays.setAll(body, i -> text.get(text.size() - 1 - i).row());
    Vector gist = body.length == 0 ? headline : TermTable.shipped().encode(body);
    byte[] signs = signs(headline.plus(gist, 1));
    ByteBuffer row =
        ByteBuffer.allocate(2 * Long.BYTES + 2 * Integer.BYTES + signs.length)
            .putLong(entry.id())
            .putLong(IndexFields.shape(title.size(), summary.size(), text.size()))
            .putInt(entry.marks())
            .putInt((int) sketch.band(0))
            .put(signs);
    byte[] label = entry.label().getBytes(UTF_8);
    ByteBuffer labelled =
        ByteBuffer.allocate(MinHash.BYTES + label.length).put(sketch.bytes()).put(label);

    Document document = new Document();
    document.add(new StringField(IndexFields.ID, Long.toString(entry.id()), Field.Store.NO));

    document.add(
        new StringField(
            IndexFields.EXACT_TITLE,
            IndexFields.exactTitle(TermTokenizer.of(entry.title())),
            Field.Store.NO));
    document.add(new Field(IndexFields.TITLE, new TermStream(title), COUNTED));
    document.add(new Field(IndexFields.SUMMARY, new TermStream(summary), COUNTED));
    document.add(new Field(IndexFields.TEXT, new TermStream(text), POSITIONED));
    document.add(binary(IndexFields.ROW, row.array()));
    document.add(binary(IndexFields.SKETCH, labelled.array()));
    document.add(binary(IndexFields.EMBEDDING, QuantizedVectors.of(headline, gist)));
    for (int band = 0; band < MinHash.BANDS; band++) {
      document.add(
          new StringField(IndexFields.BAND, IndexFields.band(sketch, band), Field.Store.NO));
    }
    if (encoded != null) {
      Arrays.stream(fields(encoded)).forEach(document::add);
    }
    writer.addDocument(document);
  }

  /** Gives an entry an encoder's vector, without indexing its text again. */
  public void attach(long id, Vector encoded) throws IOException {
    writer.updateDocValues(term(id), fields(encoded));
  }

  public void remove(long id) throws IOException {
    writer.deleteDocuments(term(id));
  }

  /** Makes all changes visible at once, with notes that {@link Snapshot#notes} gives back. */
  public void commit(Map<String, String> notes) throws IOException {
    Map<String, String> all = new TreeMap<>(notes);
    all.put(IndexFields.FORMAT_KEY, IndexFields.format());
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
    return new Term(IndexFields.ID, Long.toString(id));
  }

  private static Field[] fields(Vector encoded) {
    byte[] bytes = encoded.bytes();
    // From the stored form, so that an index is the same whether its vectors were cached or fresh.
    return new Field[] {
      binary(IndexFields.ENCODED, bytes),
      binary(IndexFields.ENCODED_SIGNS, signs(Vector.read(bytes)))
    };
  }

  private static byte[] signs(Vector vector) {
    long[] signs = vector.signs();
    ByteBuffer packed = ByteBuffer.allocate(signs.length * Long.BYTES);
    packed.asLongBuffer().put(signs);
    return packed.array();
  }

  private static Field binary(String name, byte[] bytes) {
    return new BinaryDocValuesField(name, new BytesRef(bytes));
  }

  private static List<Word> searched(List<Word> words) {
    List<Word> searched = new ArrayList<>(words.size());
    for (Word word : words) {
      if (word.bytes().length > 0) {
        searched.add(word);
      }
    }
    return searched;
  }

  private static List<Word> joined(List<Word> first, List<Word> second, List<Word> third) {
    List<Word> all = new ArrayList<>(first.size() + second.size() + third.size());
    all.addAll(first);
    all.addAll(second);
    all.addAll(third);
    return all;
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
    private final BytesTermAttribute term = addAttribute(BytesTermAttribute.class);
    private final Iterator<Word> terms;

    TermStream(List<Word> terms) {
      this.terms = terms.iterator();
    }

    @Override
    public boolean incrementToken() {
      if (!terms.hasNext()) {
        return false;
      }
      term.setBytesRef(terms.next().bytes());
      return true;
    }
  }
}
