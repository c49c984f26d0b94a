package dev.selvedge.search.index;

import dev.selvedge.search.table.TermTable;
import dev.selvedge.search.text.TermTokenizer;
import java.util.Locale;
import org.apache.lucene.util.BytesRef;
import org.jspecify.annotations.Nullable;

/**
 * Remembers what indexing needs of each word, so that a word that recurs is neither copied out of
 * its text, nor stemmed, nor looked up again. Threads share it without locks: its entries are
 * immutable, and one that is lost to a race or a collision is just made again.
 */
final class WordCache implements TermTokenizer.Reader<WordCache.Word> {
  private static final int BITS = 17;

  /**
   * @param term its stem, or empty for filler
   * @param bytes the term as Lucene takes it
   * @param row the term's row in the table
   */
  record Word(String text, int hash, String term, BytesRef bytes, int row) {}

  private final @Nullable Word[] slots = new Word[1 << BITS];

  @Override
  public Word ascii(String text, int start, int end) {
    int hash = 0;
    for (int at = start; at < end; at++) {
      hash = 31 * hash + (text.charAt(at) | 0x20);
    }
    int slot = (hash * 0x9E3779B9) >>> (Integer.SIZE - BITS);
    Word first = slots[slot];
    if (first != null && first.hash() == hash && spells(first, text, start, end)) {
      return first;
    }
    Word second = slots[slot ^ 1];
    if (second != null && second.hash() == hash && spells(second, text, start, end)) {
      return second;
    }
    // The first slot keeps the word that came first, which is likelier to be a common one.
    Word made = word(text.substring(start, end).toLowerCase(Locale.ROOT));
    slots[first == null ? slot : slot ^ 1] = made;
    return made;
  }

  @Override
  public Word word(String word) {
    String term = TermTokenizer.stem(word);
    return new Word(
        word, word.hashCode(), term, new BytesRef(term), TermTable.shipped().rowOf(term));
  }

  /** Setting this bit lowers a letter's case, and a digit has it already. */
  private static boolean spells(Word word, String text, int start, int end) {
    String known = word.text();
    if (known.length() != end - start) {
      return false;
    }
    for (int i = 0; i < known.length(); i++) {
      if (known.charAt(i) != (text.charAt(start + i) | 0x20)) {
        return false;
      }
    }
    return true;
  }
}
