package dev.selvedge.testkit;

import java.util.List;
import java.util.Random;

/** Checks a claim against many random cases, and names the seed that replays a failure. */
public final class Property {
  private static final long FIRST_SEED = firstSeed();
  private static final String AWKWARD =
      "ab Z09_-.:/\\\"'`#{}[]()<>*?!&|$%@~^+=,;\t\n\r\0\033é翻ß\u202e\u200b\ufeff";

  /** One case of a claim; it draws what it needs and asserts. */
  @FunctionalInterface
  public interface Claim {
    void check(Random random) throws Exception;
  }

  private Property() {}

  /**
   * CI draws new cases on each run; a contributor's runs repeat, unless SELVEDGE_SEED picks others.
   */
  private static long firstSeed() {
    String chosen = System.getenv("SELVEDGE_SEED");
    long seed =
        chosen != null
            ? Long.parseLong(chosen)
            : System.getenv("CI") != null ? new Random().nextInt(Integer.MAX_VALUE) : 20260101;
    System.out.println("Property tests run with SELVEDGE_SEED=" + seed);
    return seed;
  }

  public static void check(int cases, Claim claim) {
    for (long seed = FIRST_SEED; seed < FIRST_SEED + cases; seed++) {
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
