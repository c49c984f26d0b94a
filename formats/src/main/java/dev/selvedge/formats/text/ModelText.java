package dev.selvedge.formats.text;

import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.json.Trim;
import tools.jackson.databind.JsonNode;

/**
 * How much of one result reaches a model uncut in every host.
 *
 * <p>Gemini CLI cuts above 40,000 characters. Codex cuts above 10,000 tokens, which it takes to be
 * 40,000 bytes, and its code mode may print the text as JSON. opencode cuts above 2,000 lines. So
 * size is counted here in UTF-8 bytes with JSON's escapes, and a line costs a share of it too.
 */
public final class ModelText {
  /** The most that one result may measure. */
  public static final int LIMIT = 38_000;

  /** Keeps the largest result within 1,900 lines. */
  private static final int SIZE_OF_A_LINE = 20;

  private ModelText() {}

  public static long size(String text) {
    long bytes = 0;
    long lines = 0;
    for (int i = 0; i < text.length(); i++) {
      bytes += bytes(text.charAt(i));
      lines += text.charAt(i) == '\n' ? 1 : 0;
    }
    return Math.max(bytes, lines * SIZE_OF_A_LINE);
  }

  /** Where the longest stretch from {@code start} ends that measures at most {@code room}. */
  public static int end(String text, int start, int room) {
    long bytes = 0;
    long lines = 0;
    for (int i = start; i < text.length(); i++) {
      bytes += bytes(text.charAt(i));
      lines += text.charAt(i) == '\n' ? 1 : 0;
      if (Math.max(bytes, lines * SIZE_OF_A_LINE) > room) {
        return i > start && Character.isLowSurrogate(text.charAt(i)) ? i - 1 : i;
      }
    }
    return text.length();
  }

  /** The tree, cut so that its JSON measures at most {@code room}. */
  public static JsonNode trim(JsonNode tree, int room) {
    for (int characters = room; ; ) {
      JsonNode kept = Trim.within(tree, characters);
      long size = size(Json.compact(kept));
      if (size <= room || characters < room / 16) {
        return kept;
      }
      characters = (int) (characters * (room * 0.98 / size));
    }
  }

  private static int bytes(char c) {
    if (c == '"' || c == '\\' || c == '\n' || c == '\t' || Character.isSurrogate(c)) {
      return 2;
    }
    return c < ' ' ? 6 : c < 0x80 ? 1 : c < 0x800 ? 2 : 3;
  }
}
