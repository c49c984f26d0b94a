package dev.selvedge.market.guide;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What some words of a question mean by themselves. */
sealed interface Phrase {
  /**
   * Says which part of the question follows. {@code ASKS} is a verb such as "does", and {@code
   * WHAT} is "what happens".
   */
  enum Marker implements Phrase {
    SETUP,
    AFTER,
    WHAT,
    THEN,
    LEADS_TO,
    ASKS,
    FOLLOWS,
    FILLER,
    UNKNOWN
  }

  /** Whether a span's words point back, as "last" does, or ahead, as "later" does. */
  enum Tense {
    PAST,
    EITHER,
    FUTURE
  }

  /**
   * A change of the price, which its place makes a condition or the outcome.
   *
   * @param size a fraction; absent if none was given
   */
  record Move(boolean up, @Nullable Double size, @Nullable Span span, boolean onTheWay)
      implements Phrase {}

  record Condition(String feature, String operator, Object value, @Nullable String assumption)
      implements Phrase {}

  record Span(int minutes, boolean within, Tense tense) implements Phrase {}

  record Markets(List<String> symbols, @Nullable String assumption) implements Phrase {}

  /** Both ends are included. */
  record Period(int from, int to, @Nullable String assumption) implements Phrase {}
}
