package dev.selvedge.api;

import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The kinds of image that every provider's models take. */
public final class Images {
  /** In base64 this stays under 5 MB, the least that a provider takes. */
  public static final int MAX_BYTES = 3_750_000;

  private Images() {}

  /**
   * Empty unless the bytes are a PNG, JPEG, GIF or WebP image.
   *
   * @throws ToolError if it is too large
   */
  public static Optional<Content> of(byte[] bytes, String name) {
    String head = new String(bytes, 0, Math.min(bytes.length, 12), StandardCharsets.ISO_8859_1);
    Optional<String> type =
        Stream.of(
                Map.entry("image/png", "\u0089PNG\r\n"),
                Map.entry("image/jpeg", "\u00ff\u00d8\u00ff"),
                Map.entry("image/gif", "GIF8[79]a"),
                Map.entry("image/webp", "RIFF.{4}WEBP"))
            .filter(kind -> head.matches("(?s)" + kind.getValue() + ".*"))
            .map(Map.Entry::getKey)
            .findFirst();
    if (type.isPresent() && bytes.length > MAX_BYTES) {
      throw ToolError.tooLarge(
          name + " is over 3.75 MB, the most that models take of an image. Make a smaller copy.");
    }
    return type.map(mimeType -> Content.ofBytes(mimeType, bytes));
  }
}
