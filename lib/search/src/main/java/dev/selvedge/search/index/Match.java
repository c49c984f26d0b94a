package dev.selvedge.search.index;

import static java.util.Objects.requireNonNull;

import dev.selvedge.search.encoder.Vector;
import dev.selvedge.search.text.MinHash;
import org.jspecify.annotations.Nullable;

/** A document that may answer a query, with the evidence. */
@SuppressWarnings("EnumOrdinal") // A search reads thousands of signals, and a map would box each.
public final class Match {
  private static final int SIGNALS = Signal.values().length;
  private static final int[] NONE = new int[0];

  final int doc;
  private final long id;
  private final int marks;
  private final boolean exactTitle;
  private final float[] signals = new float[SIGNALS];

  /** The table's vectors of its headline and of its body. */
  byte[] embedding = new byte[0];

  /** The encoder's vector from the collection's centre, if those were compared. */
  @Nullable Vector encoded;

  @Nullable MinHash sketch;
  String label = "";
  int[] inTitle = NONE;
  int[] inSummary = NONE;
  int[] inText = NONE;

  Match(int doc, DocumentColumns columns, boolean exactTitle) {
    this.doc = doc;
    this.id = columns.ids[doc];
    this.marks = columns.marks[doc];
    this.exactTitle = exactTitle;
  }

  public long id() {
    return id;
  }

  public int marks() {
    return marks;
  }

  /** Its {@link Entry#label}. */
  public String label() {
    return label;
  }

  /** Whether the query is the document's title, apart from case and punctuation. */
  public boolean isExactTitle() {
    return exactTitle;
  }

  /** Whether {@link Signal#ENCODED} was measured. Otherwise it is zero, or an estimate. */
  public boolean isEncoded() {
    return encoded != null;
  }

  public float signal(Signal signal) {
    return signals[signal.ordinal()];
  }

  /** How often its title has a term, given by its place in {@link Snapshot.Found#terms}. */
  public int inTitle(int term) {
    return term < inTitle.length ? inTitle[term] : 0;
  }

  public int inSummary(int term) {
    return term < inSummary.length ? inSummary[term] : 0;
  }

  /** The same for title, summary and body together. */
  public int inText(int term) {
    return term < inText.length ? inText[term] : 0;
  }

  public MinHash sketch() {
    return requireNonNull(sketch);
  }

  /** How alike two matches are in meaning or in wording, where one is the same. */
  public double similarity(Match other) {
    return Math.max(sketch().similarity(other.sketch()), headlineCosine(other));
  }

  /** How near a vector of the table is to the document: the mean of its two cosines. */
  public float nearness(QuantizedVectors vector) {
    return (vector.cosine(embedding, 0) + vector.cosine(embedding, 1)) / 2;
  }

  float headlineCosine(Match other) {
    return QuantizedVectors.cosine(embedding, other.embedding, 0, embedding.length / 2);
  }

  /** Words and meaning fused by score, which orders a search's matches. */
  public float score() {
    return signal(Signal.WORDS)
        + 0.5f * signal(Signal.HEADLINE)
        + (encoded == null ? 1.5f : 0.5f) * (signal(Signal.MEANING) + signal(Signal.GIST))
        + 1.5f * signal(Signal.ENCODED)
        + (exactTitle ? 10 : 0);
  }

  void set(Signal signal, double value) {
    signals[signal.ordinal()] = (float) value;
  }
}
