package dev.selvedge.search.index;

import java.io.IOException;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.index.PostingsEnum;
import org.apache.lucene.search.DocIdSetIterator;
import org.jspecify.annotations.Nullable;

/**
 * The BM25F score of every document for one query: a term's occurrences in title, summary and text
 * are weighted and added before they saturate.
 *
 * <p>Postings are walked a term at a time into an array. Lucene's own top-k search skips little on
 * queries of a dozen common words, and the array also gives the score of a document that only its
 * vector brought up.
 */
final class WordScores {
  private static final float SATURATION = 3;
  private static final float TITLE_WEIGHT = 7;
  private static final float SUMMARY_WEIGHT = 5;
  private static final float TEXT_LENGTH_EFFECT = 0.9f;

  private WordScores() {}

  static float textWeight(float relativeLength) {
    return 1 / (1 - TEXT_LENGTH_EFFECT + TEXT_LENGTH_EFFECT * relativeLength);
  }

  /** Scores by document number. Deleted documents have them too. */
  static float[] of(DirectoryReader reader, Columns columns, QueryTerms query) throws IOException {
    float[] scores = new float[columns.count];
    for (LeafReaderContext leaf : reader.leaves()) {
      Postings titles = new Postings(leaf, Layout.TITLE, PostingsEnum.FREQS);
      Postings summaries = new Postings(leaf, Layout.SUMMARY, PostingsEnum.FREQS);
      Postings texts = new Postings(leaf, Layout.TEXT, PostingsEnum.FREQS);
      float[] extra = new float[leaf.reader().maxDoc()];
      for (QueryTerms.Word word : query.words) {
        PostingsEnum text = texts.of(word.bytes());
        if (text != null) {
          addTitles(titles.of(word.bytes()), columns, leaf.docBase, extra);
          addSummaries(summaries.of(word.bytes()), columns, leaf.docBase, extra);
          addText(text, word.emphasis() * word.rarity(), columns, leaf.docBase, extra, scores);
        }
      }
    }
    return scores;
  }

  private static void addTitles(
      @Nullable PostingsEnum postings, Columns columns, int base, float[] extra)
      throws IOException {
    while (postings != null && postings.nextDoc() != DocIdSetIterator.NO_MORE_DOCS) {
      int doc = postings.docID();
      float length = Layout.titleLength(columns.shapes[base + doc]) / columns.meanTitleLength;
      extra[doc] += TITLE_WEIGHT * postings.freq() * 2 / (1 + length);
    }
  }

  private static void addSummaries(
      @Nullable PostingsEnum postings, Columns columns, int base, float[] extra)
      throws IOException {
    while (postings != null && postings.nextDoc() != DocIdSetIterator.NO_MORE_DOCS) {
      int doc = postings.docID();
      float length = Layout.summaryLength(columns.shapes[base + doc]) / columns.meanSummaryLength;
      extra[doc] += SUMMARY_WEIGHT * postings.freq() * 2 / (1 + length);
    }
  }

  /** The text holds title and summary, so this pass meets, and clears, every extra count. */
  private static void addText(
      PostingsEnum postings, float weight, Columns columns, int base, float[] extra, float[] scores)
      throws IOException {
    float[] textWeights = columns.textWeights;
    for (int doc = postings.nextDoc();
        doc != DocIdSetIterator.NO_MORE_DOCS;
        doc = postings.nextDoc()) {
      float count = extra[doc] + postings.freq() * textWeights[base + doc];
      extra[doc] = 0;
      scores[base + doc] += weight * count / (count + SATURATION);
    }
  }
}
