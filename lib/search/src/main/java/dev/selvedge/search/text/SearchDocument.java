package dev.selvedge.search.text;

import dev.selvedge.formats.text.Texts;

/**
 * One document to be searched.
 *
 * @param id the owner's name for it, never used for other content
 * @param marks bits of the owner's, by which a query may treat it apart
 * @param label a short text of the owner's, which is not searched but handed back with each match
 */
public record SearchDocument(
    long id, String title, String summary, String body, int marks, String label) {
  /** Characters of a body that are searched. */
  public static final int MAX_BODY = 200_000;

  private static final int MAX_TITLE = 500;
  private static final int MAX_SUMMARY = 5_000;

  public SearchDocument {
    title = Texts.head(title, MAX_TITLE);
    summary = Texts.head(summary, MAX_SUMMARY);
    body = Texts.head(body, MAX_BODY);
  }

  /** One without marks or a label. */
  public SearchDocument(long id, String title, String summary, String body) {
    this(id, title, summary, body, 0, "");
  }

  /** What an encoder reads of it. */
  public String headline() {
    return title.replace('-', ' ').replace('_', ' ') + ". " + summary;
  }
}
