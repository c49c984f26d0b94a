package dev.selvedge.audit;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/**
 * One pattern and then another, with at most {@code reach} characters between them and no {@code
 * stop}. One regular expression would try the second at every place after every match of the first.
 *
 * @param trail how many characters after the second, up to a stop, count as part of the match
 */
record PatternPair(Pattern first, char stop, int reach, Pattern second, int trail) {
  PatternPair(String first, char stop, int reach, String second, int trail) {
    this(Pattern.compile(first), stop, reach, Pattern.compile(second), trail);
  }

  List<Match> findIn(Statement passage) {
    String text = passage.text();
    List<Match> found = new ArrayList<>(0);
    List<Match> heads = passage.find(first);
    List<Match> tails = heads.isEmpty() ? List.of() : passage.find(second);
    int next = 0;
    for (Match head : heads) {
      while (next < tails.size() && tails.get(next).start() < head.end()) {
        next++;
      }
      if (next == tails.size()) {
        break;
      }
      Match tail = tails.get(next);
      if ((found.isEmpty() || head.start() >= found.getLast().end())
          && tail.start() - head.end() <= reach
          && text.indexOf(stop, head.end(), tail.start()) < 0) {
        int limit = Math.min(text.length(), tail.end() + trail);
        int end = text.indexOf(stop, tail.end(), limit);
        found.add(new Match(passage, head.start(), end < 0 ? limit : end));
      }
    }
    return found;
  }
}
