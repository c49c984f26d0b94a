package dev.selvedge.gateway.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.selvedge.api.ToolError;
import dev.selvedge.formats.file.Sha256;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.io.http.Response;
import java.util.Base64;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Reads what a server sent, whatever it claims that to be. */
public final class ResponseParser {
  private static final int MAX_INLINE_BINARY = 16 << 10;
  private static final Pattern BINARY_TYPE =
      Pattern.compile("(?:image/(?!svg)|audio/|video/|font/|application/(?:pdf|zip|gzip|x-tar)).*");

  private ResponseParser() {}

  /** JSON as a tree, text as a string, and other bytes described; null if there is no body. */
  public static @Nullable JsonNode body(Response response, Predicate<String> holdsSecret) {
    byte[] bytes = response.body();
    String type =
        response
            .headers()
            .firstValue("content-type")
            .orElse("application/octet-stream")
            .toLowerCase(Locale.ROOT);
    if (bytes.length == 0) {
      return null;
    }
    if (BINARY_TYPE.matcher(type).matches() || Texts.isBinary(bytes)) {
      ObjectNode described =
          Json.object()
              .put("media_type", Texts.head(type, 100))
              .put("size", bytes.length)
              .put("sha256", Sha256.of(bytes));
      boolean inline =
          bytes.length <= MAX_INLINE_BINARY && !holdsSecret.test(new String(bytes, UTF_8));
      return inline
          ? described.put("base64", Base64.getEncoder().encodeToString(bytes))
          : described;
    }
    String text = Texts.decode(bytes);
    String start = text.stripLeading();
    return (type.contains("json") || start.startsWith("{") || start.startsWith("[")
            ? json(text)
            : Optional.<JsonNode>empty())
        .orElseGet(() -> start.isEmpty() ? null : Json.tree(text));
  }

  public static Optional<JsonNode> json(String text) {
    try {
      return Optional.of(Json.parse(text, "The reply"));
    } catch (ToolError _) {
      return Optional.empty();
    }
  }
}
