package dev.selvedge.search.text;

import dev.selvedge.formats.text.Texts;
import java.util.List;

/**
 * One document to be searched.
 *
 * @param id the owner's name for it, never used for other content
 * @param marks up to eight bits of the owner's, handed back with each match
 */
public record Entry(long id, String title, String summary, String body, int marks) {
  /** Characters of a body that are searched. */
  public static final int MAX_BODY = 200_000;

  private static final int MAX_TITLE = 500;
  private static final int MAX_SUMMARY = 5_000;

  public Entry {
    title = Texts.head(title, MAX_TITLE);
    summary = Texts.head(summary, MAX_SUMMARY);
    body = Texts.head(body, MAX_BODY);
  }

  /** The words of all three parts, in order. */
  public List<String> words() {
    return Words.of(title + "\n" + summary + "\n" + body);
  }
}
