package dev.selvedge.search.index;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.apache.lucene.index.IndexReader;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.index.PostingsEnum;
import org.apache.lucene.util.BytesRef;
import org.jspecify.annotations.Nullable;

/** Measures where and how often the query's terms stand in each of a few documents. */
final class TermProximity {
  private static final int TERM_BITS = 8;
  private static final int TERM_MASK = (1 << TERM_BITS) - 1;
  private static final int NEAR = 8;
  private static final int PASSAGE = 80;
  private static final int SMOOTHING = 1000;
  private static final float HEADLINE_SATURATION = 1.2f;

  /** Occurrences of one term in one document whose places are read. */
  private static final int MAX_PLACES = 64;

  private final QueryTerms query;
  private final DocumentColumns columns;
  private final List<Match> matches;
  private final int size;
  private final int[][] inTitle;
  private final int[][] inSummary;
  private final int[][] inText;

  /** For each match, its occurrences as the place shifted left over the term's number. */
  private final int[][] places;

  private final int[] placeCounts;
  private final long[] headlinesHolding;

  private TermProximity(QueryTerms query, DocumentColumns columns, List<Match> matches) {
    this.query = query;
    this.columns = columns;
    this.matches = matches;
    size = query.words.size();
    inTitle = new int[matches.size()][size];
    inSummary = new int[matches.size()][size];
    inText = new int[matches.size()][size];
    places = new int[matches.size()][MAX_PLACES];
    placeCounts = new int[matches.size()];
    headlinesHolding = new long[size];
  }

  /** Sets the signals of words on matches that are in the order of their document numbers. */
  static void measure(
      IndexReader reader, DocumentColumns columns, QueryTerms query, List<Match> matches)
      throws IOException {
    if (query.words.isEmpty()) {
      return;
    }
    TermProximity reading = new TermProximity(query, columns, matches);
    int from = 0;
    for (LeafReaderContext leaf : reader.leaves()) {
      int to = from;
      while (to < matches.size() && matches.get(to).doc < leaf.docBase + leaf.reader().maxDoc()) {
        to++;
      }
      reading.read(leaf, from, to);
      from = to;
    }
    float scale = reading.scoreWords();
    for (int match = 0; match < matches.size(); match++) {
      Arrays.sort(reading.places[match], 0, reading.placeCounts[match]);
      reading.scoreCounts(match, scale);
      reading.scorePassage(match, scale);
    }
    reading.scorePairs(scale);
  }

  private void read(LeafReaderContext leaf, int from, int to) throws IOException {
    Postings titles = new Postings(leaf, IndexFields.TITLE, PostingsEnum.FREQS);
    Postings summaries = new Postings(leaf, IndexFields.SUMMARY, PostingsEnum.FREQS);
    Postings texts = new Postings(leaf, IndexFields.TEXT, PostingsEnum.POSITIONS);
    for (int term = 0; term < size; term++) {
      BytesRef bytes = query.words.get(term).bytes();
      PostingsEnum summary = summaries.of(bytes);
      headlinesHolding[term] += summary == null ? 0 : summary.cost();
      PostingsEnum text = from == to ? null : texts.of(bytes);
      if (text == null) {
        continue;
      }
      PostingsEnum title = titles.of(bytes);
      for (int match = from; match < to; match++) {
        int doc = matches.get(match).doc - leaf.docBase;
        inText[match][term] = count(text, doc);
        if (inText[match][term] > 0) {
          inTitle[match][term] = count(title, doc);
          inSummary[match][term] = count(summary, doc);
          readPlaces(text, match, term);
        }
      }
    }
  }

  private static int count(@Nullable PostingsEnum postings, int doc) throws IOException {
    return postings != null
            && (postings.docID() < doc ? postings.advance(doc) : postings.docID()) == doc
        ? postings.freq()
        : 0;
  }

  private void readPlaces(PostingsEnum text, int match, int term) throws IOException {
    int count = Math.min(inText[match][term], MAX_PLACES);
    if (placeCounts[match] + count > places[match].length) {
      places[match] = Arrays.copyOf(places[match], 2 * places[match].length);
    }
    for (int i = 0; i < count; i++) {
      places[match][placeCounts[match]++] = text.nextPosition() << TERM_BITS | term;
    }
  }

  /** Returns the best BM25F score, which makes the signals of unlike queries comparable. */
  private float scoreWords() {
    float[] scores = new float[matches.size()];
    float scale = query.fairScore();
    for (int number = 0; number < scores.length; number++) {
      Match match = matches.get(number);
      match.inTitle = inTitle[number];
      match.inSummary = inSummary[number];
      match.inText = inText[number];
      for (int term = 0; term < size; term++) {
        scores[number] +=
            WordScores.of(
                columns,
                match.doc,
                query.words.get(term),
                match.inTitle[term],
                match.inSummary[term],
                match.inText[term]);
      }
      scale = Math.max(scale, scores[number]);
    }
    for (int number = 0; number < scores.length; number++) {
      matches.get(number).set(Signal.WORDS, scores[number] / scale);
    }
    return scale;
  }

  private void scoreCounts(int number, float scale) {
    Match match = matches.get(number);
    long shape = columns.shapes[match.doc];
    float titleWeight = 4 / (1 + IndexFields.titleLength(shape) / columns.meanTitleLength);
    float summaryWeight =
        1 / (0.4f + 0.6f * IndexFields.summaryLength(shape) / columns.meanSummaryLength);
    double lengthCost = Math.log(SMOOTHING / (double) (IndexFields.textLength(shape) + SMOOTHING));
    double headline = 0;
    double likelihood = 0;
    int inHeadline = 0;
    int held = 0;
    for (int term = 0; term < size; term++) {
      likelihood += lengthCost;
      if (inText[number][term] == 0) {
        continue;
      }
      QueryTerms.Word word = query.words.get(term);
      held++;
      likelihood += Math.log1p(inText[number][term] / (SMOOTHING * word.share()));
      float count = titleWeight * inTitle[number][term] + summaryWeight * inSummary[number][term];
      if (count > 0) {
        float rarity = QueryTerms.rarity(columns.count, headlinesHolding[term]);
        headline += word.emphasis() * rarity * count / (count + HEADLINE_SATURATION);
        inHeadline++;
      }
    }
    double distinct = size + query.unknown.size();
    match.set(Signal.LENGTH, Math.log(IndexFields.textLength(shape) + 20.0));
    match.set(Signal.HEADLINE, headline / scale);
    match.set(Signal.LIKELIHOOD, likelihood / Math.sqrt(size));
    match.set(Signal.QUERY_IN_TEXT, held / distinct);
    match.set(Signal.QUERY_IN_HEADLINE, inHeadline / distinct);
  }

  private void scorePassage(int match, float scale) {
    int[] found = places[match];
    int[] inWindow = new int[size];
    double held = 0;
    double most = 0;
    for (int start = 0, end = 0; end < placeCounts[match]; end++) {
      if (inWindow[found[end] & TERM_MASK]++ == 0) {
        held += query.words.get(found[end] & TERM_MASK).rarity();
      }
      for (; (found[end] >> TERM_BITS) - (found[start] >> TERM_BITS) >= PASSAGE; start++) {
        if (--inWindow[found[start] & TERM_MASK] == 0) {
          held -= query.words.get(found[start] & TERM_MASK).rarity();
        }
      }
      most = Math.max(most, held);
    }
    matches.get(match).set(Signal.PASSAGE, most / scale);
  }

  private void scorePairs(float scale) {
    int[][] adjacent = new int[matches.size()][query.adjacentCount];
    int[] holding = new int[query.adjacentCount];
    for (int match = 0; match < matches.size(); match++) {
      int[] near = new int[query.nearRarities.size()];
      countPairs(match, adjacent[match], near);
      double proximity = 0;
      for (int pair = 0; pair < near.length; pair++) {
        proximity += query.nearRarities.get(pair) * saturated(near[pair], match);
      }
      matches.get(match).set(Signal.PROXIMITY, proximity / scale);
      for (int pair = 0; pair < holding.length; pair++) {
        holding[pair] += adjacent[match][pair] > 0 ? 1 : 0;
      }
    }
    for (int match = 0; match < matches.size(); match++) {
      double phrases = 0;
      int held = 0;
      for (int pair = 0; pair < holding.length; pair++) {
        if (adjacent[match][pair] > 0) {
          held++;
          phrases +=
              saturated(adjacent[match][pair], match)
                  * Math.log((matches.size() + 1.0) / holding[pair]);
        }
      }
      matches.get(match).set(Signal.PHRASES, phrases / scale);
      matches.get(match).set(Signal.PAIRS_IN_TEXT, held / Math.max(1.0, query.length - 1));
    }
  }

  private void countPairs(int match, int[] adjacent, int[] near) {
    int[] found = places[match];
    for (int first = 0; first < placeCounts[match]; first++) {
      for (int second = first + 1; second < placeCounts[match]; second++) {
        int gap = (found[second] >> TERM_BITS) - (found[first] >> TERM_BITS);
        if (gap > NEAR) {
          break;
        }
        int pair = (found[first] & TERM_MASK) * size + (found[second] & TERM_MASK);
        if (gap == 1 && query.adjacentPairs[pair] >= 0) {
          adjacent[query.adjacentPairs[pair]]++;
        }
        if (query.nearPairs[pair] >= 0) {
          near[query.nearPairs[pair]]++;
        }
      }
    }
  }

  private double saturated(int count, int match) {
    int length = IndexFields.textLength(columns.shapes[matches.get(match).doc]);
    return count / (count + 0.2 + 0.3 * length / columns.meanTextLength);
  }
}
