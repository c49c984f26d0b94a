package dev.selvedge.search.encoder;

import dev.selvedge.api.Environment;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.json.Json;
import dev.selvedge.io.http.Http;
import dev.selvedge.io.http.HttpFailure;
import dev.selvedge.io.http.Response;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** A URL that a user configured, which takes and gives JSON. Redirects are not followed. */
public final class JsonEndpoint {
  private static final int MAX_REPLY_BYTES = 32 << 20;

  private final String url;
  private final @Nullable String key;
  private final Environment environment;

  /** Takes a bearer key, or null if none is needed. */
  public JsonEndpoint(String url, @Nullable String key, Environment environment) {
    this.environment = environment;
    this.url = url;
    this.key = key;
  }

  /** Fails with a message that ends a sentence about the endpoint, and that quotes no secret. */
  public JsonNode post(Record body, Duration timeout) throws IOException {
    try {
      Response reply =
          Http.post(environment, url)
              .json(body)
              .headers(key == null ? Map.of() : Map.of("Authorization", "Bearer " + key.strip()))
              .timeout(timeout)
              .maxBytes(MAX_REPLY_BYTES)
              .send();
      if (reply.status() != 200) {
        throw new IOException("answered with HTTP " + reply.status());
      }
      return Json.parse(reply.text(), "the reply");
    } catch (HttpFailure e) {
      throw new IOException(
          switch (e.kind()) {
            case INVALID -> "has a URL or a key that HTTP does not allow";
            case TIMEOUT -> "did not answer within " + timeout.toMillis() + " ms";
            case TOO_LARGE -> "gave a reply " + e.getMessage();
            case UNKNOWN_HOST, UNREACHABLE, UNTRUSTED, BROKEN -> "could not be reached";
          },
          e);
    } catch (ToolError e) {
      throw new IOException(
          e.code() == ErrorCode.CANCELLED ? "was not waited for" : "did not answer with JSON", e);
    }
  }
}
