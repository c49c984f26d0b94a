package dev.selvedge.gateway.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.selvedge.api.ToolError;
import dev.selvedge.formats.file.Sha256;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.io.http.Response;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Reads what a server sent, whatever it claims that to be. */
public final class ResponseParser {
  private static final int MAX_INLINE_BINARY = 16 << 10;
  private static final Pattern BINARY_TYPE =
      Pattern.compile("(?:image/(?!svg)|audio/|video/|font/|application/(?:pdf|zip|gzip|x-tar)).*");

  /** How gzip, zlib, zip, bzip2, xz and zstd begin. Nobody can tell what secrets those hold. */
  private static final Pattern COMPRESSED =
      Pattern.compile("(1f8b|78(01|5e|9c|da)|504b0304|425a68|fd377a58|28b52ffd).*");

  private ResponseParser() {}

  /** JSON as a tree, text as a string, and other bytes described; null if there is no body. */
  public static @Nullable JsonNode body(Response response, Predicate<String> holdsSecret) {

    String type =
        response
            .headers()
            .firstValue("content-type")
            .orElse("application/octet-stream")
            .toLowerCase(Locale.ROOT);
    if (response.body().length == 0) {
      return null;
    }
    Optional<byte[]> decoded = decoded(response);
    byte[] bytes = decoded.orElse(response.body());
    if (decoded.isEmpty() || BINARY_TYPE.matcher(type).matches() || Texts.isBinary(bytes)) {
      ObjectNode described =
          Json.object()
              .put("media_type", Texts.head(type, 100))
              .put("size", bytes.length)
              .put("sha256", Sha256.of(bytes));
      if (decoded.isEmpty()) {
        return described.put(
            "content_encoding", Texts.head(response.header("Content-Encoding"), 100));
      }
      boolean inline =
          !COMPRESSED.matcher(signature(bytes)).matches()
              && bytes.length <= MAX_INLINE_BINARY
              && !holdsSecret.test(new String(bytes, UTF_8));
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

  /** Undoes compression that was not asked for, or not declared. Empty if that cannot be done. */
  private static Optional<byte[]> decoded(Response response) {
    String encoding = response.header("Content-Encoding");
    boolean claimsText =
        response.header("Content-Type").matches("(?i)|text/.*|.*(json|xml|yaml).*");
    // Http has undone a plain gzip already.
    String left = encoding.matches("(?i)(x-)?gzip|identity") ? "" : encoding;
    if (left.isEmpty() && claimsText && signature(response.body()).startsWith("1f8b")) {
      left = "gzip";
    }
    if (left.isEmpty()) {
      return Optional.of(response.body());
    }
    try (InputStream in = decoding(left, new ByteArrayInputStream(response.body()))) {
      byte[] bytes = in.readNBytes(ApiTransport.MAX_REPLY + 1);
      return bytes.length > ApiTransport.MAX_REPLY ? Optional.empty() : Optional.of(bytes);
    } catch (IOException _) {
      return Optional.empty();
    }
  }

  /** Undoes each coding that a {@code Content-Encoding} header lists. */
  public static InputStream decoding(String encoding, InputStream raw) throws IOException {
    InputStream in = raw;
    for (String coding : List.of(encoding.toLowerCase(Locale.ROOT).split(",", 4)).reversed()) {
      in =
          switch (coding.strip()) {
            // Servers also put a charset there by mistake.
            case "", "identity", "none", "utf-8", "utf8", "binary" -> in;
            case "gzip", "x-gzip" -> new GZIPInputStream(in);
            case "deflate" -> inflating(new BufferedInputStream(in));
            default ->
                throw new IOException(
                    "its Content-Encoding, "
                        + Texts.head(coding, 20)
                        + ", was not asked for and cannot be read");
          };
    }
    return in;
  }

  /** Some servers leave out the zlib header. */
  private static InputStream inflating(BufferedInputStream in) throws IOException {
    in.mark(2);
    int header = (in.read() << 8) | in.read();
    in.reset();
    return new InflaterInputStream(
        in, new Inflater((header & 0x0f00) != 0x0800 || header % 31 != 0));
  }

  private static String signature(byte[] bytes) {
    return HexFormat.of().formatHex(bytes, 0, Math.min(4, bytes.length));
  }
}
