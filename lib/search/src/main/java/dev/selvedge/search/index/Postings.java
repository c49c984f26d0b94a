package dev.selvedge.search.index;

import java.io.IOException;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.index.PostingsEnum;
import org.apache.lucene.index.Terms;
import org.apache.lucene.index.TermsEnum;
import org.apache.lucene.util.BytesRef;
import org.jspecify.annotations.Nullable;

/** Opens the postings of one term after another in one field of one segment. */
final class Postings {
  private final TermsEnum dictionary;
  private final int detail;
  private @Nullable PostingsEnum reused;

  Postings(LeafReaderContext leaf, String field, int detail) throws IOException {
    this.dictionary = Terms.getTerms(leaf.reader(), field).iterator();
    this.detail = detail;
  }

  /** Null if the segment lacks the term. Valid until the next call. */
  @Nullable PostingsEnum of(BytesRef term) throws IOException {
    if (!dictionary.seekExact(term)) {
      return null;
    }
    reused = dictionary.postings(reused, detail);
    return reused;
  }
}
