package dev.selvedge.gateway.call;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.selvedge.api.Progress;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.file.Sha256;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.formats.text.Units;
import dev.selvedge.gateway.guard.SecretFinder;
import dev.selvedge.gateway.http.ApiTransport;
import dev.selvedge.gateway.http.ResponseParser;
import dev.selvedge.io.file.AtomicFile;
import dev.selvedge.io.http.Http;
import dev.selvedge.io.http.Response;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.http.HttpHeaders;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Streams a successful reply into a file, which appears only once it is whole. */
final class Download implements Http.BodyReader<Response> {
  private static final int CHUNK = 4 << 20;
  private static final int MAX_ERROR = 1 << 20;

  private final Path file;
  private final @Nullable Supplier<SecretFinder> secrets;
  private final Progress progress;
  private final MessageDigest digest = Sha256.digest();
  private long size;

  /** A reply in which {@code secrets} finds any is refused, since a model could read the file. */
  Download(Path file, @Nullable Supplier<SecretFinder> secrets, Progress progress) {
    this.file = file;
    this.secrets = secrets;
    this.progress = progress;
  }

  /** The reply with a body that describes the file, or with its own if it is no success. */
  @Override
  public Response read(Response head, InputStream raw) throws IOException {
    InputStream body = ResponseParser.decoding(head.header("Content-Encoding"), raw);
    HttpHeaders headers =
        HttpHeaders.of(
            head.headers().map(), (name, _) -> !name.matches("(?i)content-(encoding|type)"));
    if (!head.isSuccess()) {
      return new Response(head.uri(), head.status(), headers, body.readNBytes(MAX_ERROR));
    }
    long total = head.headers().firstValueAsLong("Content-Length").orElse(0);
    try {
      AtomicFile.write(
          file,
          out -> {
            for (byte[] chunk = next(body); chunk.length > 0; chunk = next(body)) {
              check(chunk);
              digest.update(chunk);
              out.write(chunk);
              size += chunk.length;
              progress.report("Downloading " + file.getFileName(), size, total);
            }
          });
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
    ObjectNode saved =
        Json.object()
            .put("saved_to", file.toString())
            .put("media_type", Texts.head(head.header("Content-Type"), 100))
            .put("size", size)
            .put("sha256", HexFormat.of().formatHex(digest.digest()));
    return new Response(head.uri(), head.status(), headers, Json.compact(saved).getBytes(UTF_8));
  }

  /** Unchecked, so that a fault of the network is not reported as one of the disk. */
  private static byte[] next(InputStream body) {
    try {
      return body.readNBytes(CHUNK);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void check(byte[] chunk) {
    if (size + chunk.length > ApiTransport.MAX_FILE) {
      throw ToolError.tooLarge(
          "The download is over the limit of " + Units.bytes(ApiTransport.MAX_FILE) + ".");
    }
    if (secrets == null || Texts.isBinary(chunk)) {
      return;
    }
    String text = new String(chunk, UTF_8);
    JsonNode tree = ResponseParser.json(text).orElseGet(() -> Json.tree(text));
    if (!secrets.get().replaceIn(tree, (_, _) -> "").equals(tree)) {
      throw ToolError.forbidden(
          "The reply holds a secret, which a file would not hide, so it was not saved. Read it"
              + " without save_to; the user can save it with `selvedge api get PATH --save-to"
              + " FILE`.");
    }
  }
}
