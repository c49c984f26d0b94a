package dev.selvedge.search.index;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.selvedge.search.encoder.Vector;
import dev.selvedge.search.text.MinHash;
import dev.selvedge.search.text.TermTokenizer;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.apache.lucene.index.IndexReader;
import org.jspecify.annotations.Nullable;

/** One search of one snapshot: shortlists by words and by vector, then measures the best. */
final class SnapshotSearch {
  private static final int BY_WORDS = 100;
  private static final int BY_VECTOR = 140;
  private static final int BY_ENCODER = 200;
  private static final int BY_TITLE = 24;

  /** Beyond the limit: the places for favourites, and for documents marked as apart. */
  private static final int BESIDES = 3;

  private static final int PREFERRED = 12;

  /** The best candidates, whose topic the others are compared with. */
  private static final int PEERS = 16;

  private final IndexReader reader;
  private final DocumentColumns columns;
  private final Query query;
  private final BitSet findable;
  private final BitSet competing;

  SnapshotSearch(IndexReader reader, DocumentColumns columns, Query query) {
    this.reader = reader;
    this.columns = columns;
    this.query = query;
    findable = columns.without(query.marks().hidden());
    competing = columns.without(query.marks().hidden() | query.marks().apart());
  }

  Snapshot.Found run() throws IOException {
    QueryTerms terms = new QueryTerms(reader, query.texts());
    float[] scores = WordScores.of(reader, columns, terms);
    BitSet titled = titled(scores);
    BitSet docs = shortlist(scores);
    docs.or(titled);
    Optional<Vector> encoded =
        query.encoded().get().filter(it -> it.dimensions() == columns.encodedCentre.length);
    if (encoded.isPresent()) {
      BitSet eligible = (BitSet) competing.clone();
      eligible.and(columns.encoded);
      nearest(columns.encodedSigns, encoded.get(), eligible, BY_ENCODER, docs);
    }

    float scale = terms.fairScore();
    List<Match> matches = new ArrayList<>();
    for (int doc = docs.nextSetBit(0); doc >= 0; doc = docs.nextSetBit(doc + 1)) {
      matches.add(new Match(doc, columns, titled.get(doc)));
      scale = Math.max(scale, scores[doc]);
    }
    for (Match match : matches) {
      match.set(Signal.WORDS, scores[match.doc] / scale);
    }
    compareMeanings(matches);
    if (encoded.isPresent()) {
      compareEncoded(matches, encoded.get());
    }
    matches = best(matches);
    TermProximity.measure(reader, columns, terms, matches);
    List<byte @Nullable []> sketches =
        DocumentColumns.binary(reader, IndexFields.SKETCH, docs(matches));
    for (int i = 0; i < matches.size(); i++) {
      ByteBuffer stored = ByteBuffer.wrap(requireNonNull(sketches.get(i)));
      matches.get(i).sketch = MinHash.read(stored);
      matches.get(i).label =
          new String(stored.array(), MinHash.BYTES, stored.limit() - MinHash.BYTES, UTF_8);
    }
    matches.sort(bestFirst());
    measureConsensus(matches);
    return new Snapshot.Found(matches, terms.all(), terms.length, encoded.isPresent());
  }

  private BitSet shortlist(float[] scores) throws IOException {
    BitSet docs =
        Snapshot.holders(
            reader, IndexFields.ID, query.favourites().stream().map(String::valueOf).toList());
    for (int doc :
        TopDocuments.best(scores, competing, columns.twins, Math.max(query.limit(), BY_WORDS))) {
      docs.set(doc);
    }
    nearest(columns.signs, query.meaning(), competing, BY_VECTOR, docs);
    docs.or(TopDocuments.few(scores, columns.with(query.marks().apart()), 2 * BESIDES));
    docs.or(TopDocuments.few(scores, columns.with(query.marks().preferred()), 2 * PREFERRED));
    docs.and(findable);
    return docs;
  }

  private void nearest(long[][] signs, Vector vector, BitSet eligible, int size, BitSet into) {
    if (vector.cosine(vector) > 0) {
      float[] scores = TopDocuments.bySigns(signs, vector);
      for (int doc : TopDocuments.best(scores, eligible, columns.twins, size)) {
        into.set(doc);
      }
    }
  }

  private BitSet titled(float[] scores) throws IOException {
    String title = IndexFields.exactTitle(TermTokenizer.of(query.texts().getFirst()));
    BitSet docs =
        Snapshot.holders(
            reader, IndexFields.EXACT_TITLE, title.isEmpty() ? List.of() : List.of(title));
    docs.and(findable);
    return docs.cardinality() <= BY_TITLE ? docs : TopDocuments.few(scores, docs, BY_TITLE);
  }

  /** Those within the limit, and the few beyond it, in the order of their document numbers. */
  private List<Match> best(List<Match> matches) {
    matches.sort(bestFirst());
    List<Match> kept = new ArrayList<>();
    int places = query.limit();
    int apart = BESIDES;
    int favourites = BESIDES;
    int preferred = PREFERRED;
    for (Match match : matches) {
      boolean keep =
          competing.get(match.doc)
              ? places-- > 0
                  || (query.favourites().contains(match.id()) && favourites-- > 0)
                  || ((match.marks() & query.marks().preferred()) != 0 && preferred-- > 0)
              : apart-- > 0;
      if (keep) {
        kept.add(match);
      }
    }
    kept.sort(Comparator.comparingInt(match -> match.doc));
    return kept;
  }

  private void compareMeanings(List<Match> matches) throws IOException {
    QuantizedVectors wanted = new QuantizedVectors(query.meaning());
    List<byte @Nullable []> stored =
        DocumentColumns.binary(reader, IndexFields.EMBEDDING, docs(matches));
    for (int i = 0; i < matches.size(); i++) {
      Match match = matches.get(i);
      match.embedding = requireNonNull(stored.get(i));
      match.set(Signal.MEANING, wanted.cosine(match.embedding, 0));
      match.set(Signal.GIST, wanted.cosine(match.embedding, 1));
    }
  }

  private void compareEncoded(List<Match> matches, Vector wanted) throws IOException {
    List<byte @Nullable []> stored =
        DocumentColumns.binary(reader, IndexFields.ENCODED, docs(matches));
    for (int i = 0; i < matches.size(); i++) {
      byte[] bytes = stored.get(i);
      Match match = matches.get(i);
      match.encoded = bytes == null ? null : Vector.read(bytes).from(columns.encodedCentre);
      // A document that still waits for the encoder is taken to mean what the table says.
      match.set(
          Signal.ENCODED,
          match.encoded == null ? match.signal(Signal.MEANING) : wanted.cosine(match.encoded));
    }
  }

  private static void measureConsensus(List<Match> bestFirst) {
    List<Match> peers = bestFirst.subList(0, Math.min(PEERS, bestFirst.size()));
    for (Match match : bestFirst) {
      double sum = 0;
      for (Match peer : peers) {
        sum += peer.doc == match.doc ? 0 : Math.max(0, match.headlineCosine(peer) - 0.3);
      }
      match.set(Signal.CONSENSUS, Math.sqrt(sum / PEERS));
    }
  }

  /** Ties go by content, so that the order in which documents were added does not decide them. */
  private Comparator<Match> bestFirst() {
    return (a, b) -> {
      int order = Float.compare(b.score(), a.score());
      order = order != 0 ? order : Integer.compare(columns.twins[a.doc], columns.twins[b.doc]);
      return order != 0 ? order : Long.compare(a.id(), b.id());
    };
  }

  private static int[] docs(List<Match> matches) {
    return matches.stream().mapToInt(match -> match.doc).toArray();
  }
}
