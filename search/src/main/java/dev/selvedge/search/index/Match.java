package dev.selvedge.search.index;

import static java.util.Objects.requireNonNull;

import dev.selvedge.search.encoder.Vector;
import dev.selvedge.search.text.MinHash;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A document that may answer a query, with the evidence. */
public final class Match {
  final int doc;
  private final long id;
  private final int marks;
  private final boolean exactTitle;
  private final Map<Signal, Float> signals = new EnumMap<>(Signal.class);
  private final List<String> terms = new ArrayList<>();

  /** The summary's vector from the collection's centre, if vectors were compared. */
  @Nullable Vector summary;

  @Nullable MinHash sketch;

  Match(int doc, Columns columns, boolean exactTitle) {
    this.doc = doc;
    this.id = columns.ids[doc];
    this.marks = Layout.marks(columns.shapes[doc]);
    this.exactTitle = exactTitle;
  }

  public long id() {
    return id;
  }

  public int marks() {
    return marks;
  }

  /** Whether the query is the document's title, apart from case and punctuation. */
  public boolean isExactTitle() {
    return exactTitle;
  }

  /** Whether the signals of meaning were measured. Otherwise they are zero, or estimates. */
  public boolean isEmbedded() {
    return summary != null;
  }

  public float signal(Signal signal) {
    return signals.getOrDefault(signal, 0f);
  }

  /** The query's terms that the document has, as stems, the most telling first. */
  public List<String> terms() {
    return Collections.unmodifiableList(terms);
  }

  public MinHash sketch() {
    return requireNonNull(sketch);
  }

  /** How alike two matches are in meaning or in wording, where one is the same. */
  public double similarity(Match other) {
    double wording = sketch().similarity(other.sketch());
    return summary == null || other.summary == null
        ? wording
        : Math.max(wording, summary.cosine(other.summary));
  }

  /** Words and meaning fused by score, which orders a search's matches. */
  public float score() {
    return signal(Signal.WORDS)
        + 0.5f * signal(Signal.HEADLINE)
        + 1.5f * signal(Signal.MEANING)
        + signal(Signal.GIST)
        + (exactTitle ? 10 : 0);
  }

  void set(Signal signal, double value) {
    signals.put(signal, (float) value);
  }

  void addTerm(String term) {
    terms.add(term);
  }
}
