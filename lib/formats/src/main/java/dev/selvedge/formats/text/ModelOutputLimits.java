package dev.selvedge.formats.text;

import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.json.JsonTrimmer;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * How much of one result reaches a model uncut in every host.
 *
 * <p>Gemini CLI cuts above 40,000 characters. Codex cuts above 10,000 tokens, which it takes to be
 * 40,000 bytes, and its code mode may print the text as JSON. opencode cuts above 2,000 lines. So
 * size is counted here in UTF-8 bytes with JSON's escapes, and a line costs a share of it too.
 */
public final class ModelOutputLimits {
  /** The most that one result may measure. */
  public static final int LIMIT = 38_000;

  /** Keeps the largest result within 1,900 lines. */
  private static final int SIZE_OF_A_LINE = 20;

  private static final int KEY_OVERHEAD = "\\\"\\\":,".length();

  private ModelOutputLimits() {}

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

  /** Where the longest ending starts that measures at most {@code room}. */
  public static int start(String text, int room) {
    return text.length() - end(new StringBuilder(text).reverse().toString(), 0, room);
  }

  /**
   * The tree, cut so that its JSON measures at most {@code room}. An object's small fields, which
   * say what the large ones are about, stay whole.
   */
  public static JsonNode trim(JsonNode tree, int room) {
    ObjectNode large = Json.object();
    long small = 0;
    for (Map.Entry<String, JsonNode> field : tree.properties()) {
      long size = size(Json.compact(field.getValue())) + size(field.getKey()) + KEY_OVERHEAD;
      if (size > room / 8 || small + size > room / 2) {
        large.set(field.getKey(), field.getValue());
      } else {
        small += size;
      }
    }
    if (small == 0) {
      return trimEvenly(tree, room);
    }
    JsonNode cut = trimEvenly(large, room - (int) small);
    ObjectNode kept = Json.object();
    tree.forEachEntry(
        (name, value) -> {
          if (cut.has(name) || !large.has(name)) {
            kept.set(name, cut.has(name) ? cut.get(name) : value);
          }
        });
    return kept;
  }

  private static JsonNode trimEvenly(JsonNode tree, int room) {
    for (int characters = room; ; ) {
      JsonNode kept = JsonTrimmer.within(tree, characters);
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
