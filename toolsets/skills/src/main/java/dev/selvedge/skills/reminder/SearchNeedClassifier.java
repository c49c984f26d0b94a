package dev.selvedge.skills.reminder;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.selvedge.api.Resources;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.zip.CRC32;

/**
 * Tells a request that deserves a search from small talk, a follow-up or a trivial edit: a linear
 * model over words, their first letters and their pairs, which {@code testing/bench/python/hook.py}
 * fits. It uses no regular expression, stream or lambda, because the hook pays for loading each of
 * them.
 */
final class SearchNeedClassifier {
  private static final int SLOTS = 1 << 19;
  private static final int MAX_WORDS = 60;
  private static final int STEM = 5;

  /** Two bytes for the score to beat, then one for the weight in each slot. */
  private static final ByteBuffer WEIGHTS =
      ByteBuffer.wrap(Resources.bytes(SearchNeedClassifier.class, "hook-weights.bin"));

  private SearchNeedClassifier() {}

  static boolean deservesSearch(List<String> message) {
    List<String> words = message.subList(0, Math.min(message.size(), MAX_WORDS));
    Set<String> features = new HashSet<>();
    String before = "^";
    for (String word : words) {
      features.add(word);
      features.add(word.substring(0, Math.min(word.length(), STEM)).concat("~"));
      features.add(before.concat(" ").concat(word));
      before = word;
    }
    double score = 0;
    for (String feature : features) {
      score += weight(feature) / Math.sqrt(words.size());
    }
    int length = Integer.SIZE - Integer.numberOfLeadingZeros(words.size());
    return score + weight("#".concat(Integer.toString(length))) > WEIGHTS.getShort(0);
  }

  private static int weight(String feature) {
    CRC32 hash = new CRC32();
    hash.update(feature.getBytes(UTF_8));
    return WEIGHTS.get(Short.BYTES + (int) (hash.getValue() % SLOTS));
  }
}
