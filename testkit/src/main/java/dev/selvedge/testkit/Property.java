package dev.selvedge.testkit;

import java.util.List;
import java.util.Random;

/** Checks a claim against many random cases, and names the seed that replays a failure. */
public final class Property {
  private static final long DEFAULT_SEED = 20260101;
  private static final String AWKWARD =
      "ab Z09_-.:/\\\"'`#{}[]()<>*?!&|$%@~^+=,;\t\n\r\0\033é翻ß\u202e\u200b\ufeff";

  /** One case of a claim; it draws what it needs and asserts. */
  @FunctionalInterface
  public interface Claim {
    void check(Random random) throws Exception;
  }

  private Property() {}

  /** Runs {@code cases} cases. The variable {@code SELVEDGE_SEED} picks other ones. */
  public static void check(int cases, Claim claim) {
    String chosen = System.getenv("SELVEDGE_SEED");
    long first = chosen == null ? DEFAULT_SEED : Long.parseLong(chosen);
    for (long seed = first; seed < first + cases; seed++) {
      try {
        // Neighbouring seeds give alike first draws unless they are spread out.
        claim.check(new Random(seed * 0x9E3779B97F4A7C15L));
      } catch (Exception | AssertionError | StackOverflowError failure) {
        throw new AssertionError("Replay with SELVEDGE_SEED=" + seed + ": " + failure, failure);
      }
    }
  }

  /** Text full of what parsers trip over: punctuation, control codes and other scripts. */
  public static String awkwardText(Random random, int maxLength) {
    return text(random, AWKWARD + "😀", maxLength);
  }

  public static String text(Random random, String alphabet, int maxLength) {
    int[] points = alphabet.codePoints().toArray();
    StringBuilder text = new StringBuilder();
    for (int left = random.nextInt(maxLength + 1); left > 0; left--) {
      text.appendCodePoint(points[random.nextInt(points.length)]);
    }
    return text.toString();
  }

  public static <T> T oneOf(Random random, List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
