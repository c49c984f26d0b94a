package dev.selvedge.search.encoder;

import dev.selvedge.api.Environment;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.json.Json;
import dev.selvedge.io.http.HttpClients;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** A URL that a user configured, which takes and gives JSON. Redirects are not followed. */
public final class JsonEndpoint implements AutoCloseable {
  private static final int MAX_REPLY_BYTES = 32 << 20;

  private final String url;
  private final @Nullable String key;
  private final HttpClient client;

  /** Takes a bearer key, or null if none is needed. */
  public JsonEndpoint(String url, @Nullable String key, Environment environment) {
    this.client = HttpClients.of(environment).build();
    this.url = url;
    this.key = key;
  }

  /** Fails with a message that ends a sentence about the endpoint, and that quotes no secret. */
  public JsonNode post(Record body, Duration timeout) throws IOException {
    CompletableFuture<HttpResponse<String>> pending;
    try {
      HttpRequest.Builder request =
          HttpRequest.newBuilder(URI.create(url))
              .header("Content-Type", "application/json")
              .POST(HttpRequest.BodyPublishers.ofString(Json.compact(body)));
      if (key != null) {
        request.header("Authorization", "Bearer " + key.strip());
      }
      pending =
          client.sendAsync(
              request.build(),
              HttpResponse.BodyHandlers.limiting(
                  HttpResponse.BodyHandlers.ofString(), MAX_REPLY_BYTES));
    } catch (IllegalArgumentException _) {
      throw new IOException("has a URL or a key that HTTP does not allow");
    }
    try {
      HttpResponse<String> reply = pending.get(timeout.toMillis(), TimeUnit.MILLISECONDS);
      if (reply.statusCode() != 200) {
        throw new IOException("answered with HTTP " + reply.statusCode());
      }
      return Json.parse(reply.body(), "the reply");
    } catch (TimeoutException e) {
      pending.cancel(true);
      throw new IOException("did not answer within " + timeout.toMillis() + " ms", e);
    } catch (ExecutionException e) {
      throw new IOException("could not be reached", e);
    } catch (ToolError e) {
      throw new IOException("did not answer with JSON", e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IOException("was not waited for", e);
    }
  }

  @Override
  public void close() {
    client.shutdownNow();
  }
}
