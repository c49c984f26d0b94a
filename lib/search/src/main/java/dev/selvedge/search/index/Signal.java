package dev.selvedge.search.index;

/** One measure of how well a document answers a query. More is better. */
public enum Signal {
  /** BM25F over title, summary and body, as a share of the best document's. */
  WORDS,
  /** BM25 over title and summary alone, on the scale of {@link #WORDS}. */
  HEADLINE,
  /** How much likelier the document makes the query than the collection does (Dirichlet). */
  LIKELIHOOD,
  /** Word pairs of the query that the document has and the other candidates lack. */
  PHRASES,
  /** Words that are near each other in the query and in the document. */
  PROXIMITY,
  /** The most of the query that one passage of the document holds. */
  PASSAGE,
  /** The cosine, by the table, of the query and the title with the summary. */
  MEANING,
  /** The same for the body. */
  GIST,
  /** As {@link #MEANING}, by an encoder, and measured from the collection's centre. */
  ENCODED,
  /** How alike the document is to the other good candidates. */
  CONSENSUS,

  /** The share of the query's terms that the document has. */
  QUERY_IN_TEXT,
  /** The share of the query's terms that its title or summary has. */
  QUERY_IN_HEADLINE,

  /** The share of the query's adjacent word pairs that the document has. */
  PAIRS_IN_TEXT,
  /** The logarithm of the document's length, by which to read what it lacks. */
  LENGTH
}
