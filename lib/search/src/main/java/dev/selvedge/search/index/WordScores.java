package dev.selvedge.search.index;

import java.io.IOException;
import org.apache.lucene.index.IndexReader;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.index.PostingsEnum;
import org.apache.lucene.search.DocAndFloatFeatureBuffer;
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

  private static final long BUDGET = 150_000;

  private final DocumentColumns columns;
  private final float[] scores;
  private final DocAndFloatFeatureBuffer block = new DocAndFloatFeatureBuffer();

  /** What the title and summary add to the current term's count in each document. */
  private final float[] extra;

  private WordScores(DocumentColumns columns) {
    this.columns = columns;
    this.scores = new float[columns.count];
    this.extra = new float[columns.count];
  }

  static float textWeight(float relativeLength) {
    return 1 / (1 - TEXT_LENGTH_EFFECT + TEXT_LENGTH_EFFECT * relativeLength);
  }

  /** A term's part of the score of one document, from its counts there. */
  static float of(
      DocumentColumns columns, int doc, QueryTerms.Word word, int title, int summary, int text) {
    float count =
        title * titleWeight(columns, doc)
            + summary * summaryWeight(columns, doc)
            + text * columns.textWeights[doc];
    return word.emphasis() * word.rarity() * count / (count + SATURATION);
  }

  private static float titleWeight(DocumentColumns columns, int doc) {
    return TITLE_WEIGHT
        * 2
        / (1 + IndexFields.titleLength(columns.shapes[doc]) / columns.meanTitleLength);
  }

  private static float summaryWeight(DocumentColumns columns, int doc) {
    return SUMMARY_WEIGHT
        * 2
        / (1 + IndexFields.summaryLength(columns.shapes[doc]) / columns.meanSummaryLength);
  }

  /** Scores by document number. Deleted documents have them too. */
  static float[] of(IndexReader reader, DocumentColumns columns, QueryTerms query)
      throws IOException {
    WordScores all = new WordScores(columns);
    for (LeafReaderContext leaf : reader.leaves()) {
      all.add(leaf, query);
    }
    return all.scores;
  }

  private void add(LeafReaderContext leaf, QueryTerms query) throws IOException {
    Postings titles = new Postings(leaf, IndexFields.TITLE, PostingsEnum.FREQS);
    Postings summaries = new Postings(leaf, IndexFields.SUMMARY, PostingsEnum.FREQS);
    Postings texts = new Postings(leaf, IndexFields.TEXT, PostingsEnum.FREQS);
    long spent = 0;
    for (QueryTerms.Word word : query.words) {
      float weight = word.emphasis() * word.rarity();
      spent += word.holding();
      for (PostingsEnum title = titles.of(word.bytes()); nextBlock(title); ) {
        addTitles(leaf.docBase);
      }
      if (spent <= BUDGET) {
        for (PostingsEnum summary = summaries.of(word.bytes()); nextBlock(summary); ) {
          addSummaries(leaf.docBase);
        }
        for (PostingsEnum text = texts.of(word.bytes()); nextBlock(text); ) {
          addTexts(leaf.docBase, weight);
        }
      } else {
        for (PostingsEnum summary = summaries.of(word.bytes()); nextBlock(summary); ) {
          addSummaries(leaf.docBase);
          addExtras(leaf.docBase, weight);
        }
        for (PostingsEnum title = titles.of(word.bytes()); nextBlock(title); ) {
          addExtras(leaf.docBase, weight);
        }
      }
    }
  }

  /** Lucene decodes postings in blocks, and handing them over one by one costs as much again. */
  private boolean nextBlock(@Nullable PostingsEnum postings) throws IOException {
    if (postings == null) {
      return false;
    }
    if (postings.docID() < 0) {
      postings.nextDoc();
    }
    postings.nextPostings(DocIdSetIterator.NO_MORE_DOCS, block);
    return block.size > 0;
  }

  private void addTitles(int base) {
    for (int i = 0; i < block.size; i++) {
      int doc = base + block.docs[i];
      extra[doc] += block.features[i] * titleWeight(columns, doc);
    }
  }

  private void addSummaries(int base) {
    for (int i = 0; i < block.size; i++) {
      int doc = base + block.docs[i];
      extra[doc] += block.features[i] * summaryWeight(columns, doc);
    }
  }

  private void addExtras(int base, float weight) {
    for (int i = 0; i < block.size; i++) {
      int doc = base + block.docs[i];
      scores[doc] += weight * extra[doc] / (extra[doc] + SATURATION);
      extra[doc] = 0;
    }
  }

  /** The text holds title and summary, so this pass meets, and clears, every extra count. */
  private void addTexts(int base, float weight) {
    for (int i = 0; i < block.size; i++) {
      int doc = base + block.docs[i];
      float count = extra[doc] + block.features[i] * columns.textWeights[doc];
      extra[doc] = 0;
      scores[doc] += weight * count / (count + SATURATION);
    }
  }
}
