package dev.selvedge.skills.rank;

import dev.selvedge.search.index.Match;
import dev.selvedge.search.index.Signal;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** What counts towards a skill's place in the list. */
public enum Factor {
  WORDS(Signal.WORDS, "the query's words anywhere in it"),
  HEADLINE(Signal.HEADLINE, "the query's words in its name and description"),
  LIKELIHOOD(Signal.LIKELIHOOD, "how much of it is about the query's words"),
  PHRASES(Signal.PHRASES, "phrases of the query that other candidates lack"),
  PROXIMITY(Signal.PROXIMITY, "the query's words close together"),
  PASSAGE(Signal.PASSAGE, "one passage that covers the query"),
  MEANING(Signal.MEANING, "the meaning of its description"),
  GIST(Signal.GIST, "the topic of its whole text"),
  CONSENSUS(Signal.CONSENSUS, "agreement with the other candidates"),
  CRAFT(null, "has resources of its own and states its limits");

  private final @Nullable Signal signal;
  private final String meaning;
  private final String whenShort;
  private final String whenLong;

  Factor(@Nullable Signal signal, String meaning) {
    this.signal = signal;
    this.meaning = meaning;
    this.whenShort = label() + ".short";
    this.whenLong = label() + ".long";
  }

  public double of(Match match) {
    if (signal != null) {
      return match.signal(signal);
    }
    // Craft settles which of the skills on a topic comes first, and lifts none that is off it.
    return Integer.bitCount(match.marks())
        * (match.signal(Signal.WORDS) + 2 * Math.max(0, match.signal(Signal.MEANING)));
  }

  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  String meaning() {
    return meaning;
  }

  /** The name of its weight in a short query. */
  public String whenShort() {
    return whenShort;
  }

  /** The name of its weight in a long one. Between the two, the weights are blended. */
  public String whenLong() {
    return whenLong;
  }
}
