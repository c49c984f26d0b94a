package dev.selvedge.mcp.client.oauth;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.selvedge.api.Environment;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Controls;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.io.http.Addresses;
import dev.selvedge.io.http.HttpClients;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The requests of a sign-in, none of which follows a redirect or leaves TLS. */
record Exchanges(Environment environment, URI server) {
  private static final Duration PATIENCE = Duration.ofSeconds(30);
  private static final int MAX_BYTES = 1 << 20;

  /** {@code json} is empty where the body is anything else. */
  record Answer(int status, HttpHeaders headers, JsonNode json) {
    boolean isOk() {
      return status / 100 == 2;
    }

    String complaint() {
      String said =
          (json.path("error").asString("") + " " + json.path("error_description").asString(""))
              .strip();
      return said.isEmpty() ? "HTTP status " + status : Texts.shorten(Controls.oneLine(said), 300);
    }
  }

  /** Only a server that is on this machine may name other addresses on it. */
  URI checked(String url) {
    URI address = Addresses.parse(url);
    if (!Addresses.isConfidential(address)
        || (Addresses.isLoopback(address) && !Addresses.isLoopback(server))) {
      throw ToolError.forbidden(
          "A sign-in needs https on a host of its own, and would go to "
              + Addresses.origin(address)
              + ".");
    }
    return address;
  }

  Answer get(String url) {
    return send(HttpRequest.newBuilder(checked(url)));
  }

  Answer post(String url, JsonNode body) {
    return send(
        HttpRequest.newBuilder(checked(url))
            .header("Content-Type", "application/json")
            .header("Accept", "application/json, text/event-stream")
            .POST(HttpRequest.BodyPublishers.ofString(Json.compact(body))));
  }

  Answer submit(String url, Map<String, String> form, @Nullable String authorization) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(checked(url))
            .header("Content-Type", "application/x-www-form-urlencoded")
            .header("Accept", "application/json")
            .POST(HttpRequest.BodyPublishers.ofString(encode(form)));
    return send(authorization == null ? request : request.header("Authorization", authorization));
  }

  static String encode(Map<String, String> form) {
    return form.entrySet().stream()
        .filter(field -> !field.getValue().isEmpty())
        .map(
            field ->
                URLEncoder.encode(field.getKey(), UTF_8)
                    + "="
                    + URLEncoder.encode(field.getValue(), UTF_8))
        .collect(joining("&"));
  }

  private Answer send(HttpRequest.Builder builder) {
    HttpRequest request = builder.build();
    HttpClient client = HttpClients.of(environment).build();
    try {
      HttpResponse<String> response =
          client
              .sendAsync(
                  request,
                  HttpResponse.BodyHandlers.limiting(
                      HttpResponse.BodyHandlers.ofString(), MAX_BYTES))
              .get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
      return new Answer(response.statusCode(), response.headers(), parse(response.body()));
    } catch (ExecutionException | TimeoutException e) {
      throw new ToolError(
          ErrorCode.NETWORK,
          "The sign-in got no answer from "
              + Addresses.origin(request.uri())
              + ". Check the address and the network.",
          e);
    } catch (InterruptedException e) {
      throw ToolError.interrupted(e);
    } finally {
      client.shutdownNow();
    }
  }

  private static JsonNode parse(String body) {
    try {
      return Json.parse(body, "The answer");
    } catch (ToolError _) {
      return Json.object();
    }
  }
}
