package dev.selvedge.audit;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;

/**
 * Finds every {@link RuleKeyword} in one pass: an Aho-Corasick automaton laid out as a flat table.
 */
final class KeywordMatcher {
  private static final byte[] SYMBOLS = new byte[Character.MAX_VALUE + 1];
  private static final int WIDTH = 80;
  private static final char[] NEXT;
  private static final long[] CUES;

  static {
    List<char[]> rows = new ArrayList<>(List.of(new char[WIDTH]));
    long[] cues = new long[1 << 13];
    byte symbols = 0;
    for (RuleKeyword cue : RuleKeyword.values()) {
      for (String word : cue.words()) {
        int state = 0;
        for (int i = 0; i < word.length(); i++) {
          char c = word.charAt(i);
          if (SYMBOLS[c] == 0) {
            SYMBOLS[c] = ++symbols;
          }
          if (rows.get(state)[SYMBOLS[c]] == 0) {
            rows.get(state)[SYMBOLS[c]] = (char) rows.size();
            rows.add(new char[WIDTH]);
          }
          state = rows.get(state)[SYMBOLS[c]];
        }
        cues[state] |= cue.bit;
      }
    }
    CUES = Arrays.copyOf(cues, rows.size());
    NEXT = withFallbacks(rows);
  }

  private int state;

  /** The cues that end in this text. A word may have begun in the text of the last call. */
  long read(char[] text, int length) {
    long found = 0;
    int at = state;
    for (int i = 0; i < length; i++) {
      at = NEXT[at * WIDTH + SYMBOLS[text[i]]];
      found |= CUES[at];
    }
    state = at;
    return found;
  }

  /** Reads a line's end as one space. */
  long endLine() {
    state = NEXT[state * WIDTH + SYMBOLS[' ']];
    return CUES[state];
  }

  private static char[] withFallbacks(List<char[]> rows) {
    char[] next = new char[rows.size() * WIDTH];
    int[] fallback = new int[rows.size()];
    Queue<Integer> queue = new ArrayDeque<>(List.of(0));
    while (!queue.isEmpty()) {
      int state = queue.remove();
      CUES[state] |= CUES[fallback[state]];
      for (int symbol = 0; symbol < WIDTH; symbol++) {
        char child = rows.get(state)[symbol];
        char otherwise = state == 0 ? 0 : next[fallback[state] * WIDTH + symbol];
        next[state * WIDTH + symbol] = child == 0 ? otherwise : child;
        if (child != 0) {
          fallback[child] = otherwise;
          queue.add((int) child);
        }
      }
    }
    return next;
  }
}
