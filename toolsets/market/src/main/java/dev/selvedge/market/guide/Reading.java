package dev.selvedge.market.guide;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What was assumed in reading a question, and which of its words found no place. */
final class Reading {
  /**
   * A phrase, with the positions of its first word and of the one after its last.
   *
   * @param isPlace whether a word such as "on" leads it
   * @param isJoined whether a word such as "and" ties it to what came before
   */
  record Item(Phrase phrase, int first, int end, boolean isPlace, boolean isJoined) {}

  private final Words words;
  private final BitSet unread = new BitSet();
  private final Set<String> assumptions = new LinkedHashSet<>();
  private final Set<String> hints = new LinkedHashSet<>();

  Reading(Words words) {
    this.words = words;
  }

  void assume(@Nullable String assumption) {
    if (assumption != null) {
      assumptions.add(assumption);
    }
  }

  void assume(Item item, String meaning) {
    assume("'" + words.between(item.first(), item.end()) + "' means " + meaning);
  }

  boolean hasWord(Item item, String pattern) {
    return words.between(item.first(), item.end()).matches("(?is).*\\b(" + pattern + ")\\b.*");
  }

  boolean startsASentence(Item item) {
    return item.first() > 0 && words.between(item.first() - 1, item.first()).matches("[?.;]");
  }

  void reject(Item item) {
    unread.set(item.first(), item.end());
  }

  void reject(Item item, String hint) {
    reject(item);
    hints.add(hint);
  }

  List<String> assumptions() {
    return List.copyOf(assumptions);
  }

  /** What would mend the phrases that were known, but had no place. */
  List<String> hints() {
    return List.copyOf(hints);
  }

  List<String> unread() {
    List<String> runs = new ArrayList<>();
    for (int first = unread.nextSetBit(0);
        first >= 0;
        first = unread.nextSetBit(unread.nextClearBit(first))) {
      runs.add(words.between(first, unread.nextClearBit(first)));
    }
    return runs;
  }
}
