package dev.selvedge.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Requests to one server under test, each with the same headers. Redirects are not followed. */
public record Http(String origin, Map<String, String> headers) {
  private static final HttpClient CLIENT =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  /** A response. */
  public record Answer(int status, HttpHeaders headers, String text) {
    public JsonNode json() {
      return JsonMapper.shared().readTree(text);
    }

    /** The text at a JSON pointer, or an empty one. */
    public String at(String pointer) {
      return json().at(pointer).asString("");
    }

    public String header(String name) {
      return headers.firstValue(name).orElse("");
    }

    /** The body, after insisting on status 200. */
    public JsonNode success() {
      if (status != 200) {
        throw new AssertionError("HTTP " + status + ": " + text);
      }
      return json();
    }
  }

  public static Http to(String origin) {
    return new Http(origin, Map.of());
  }

  public Http with(String header, String value) {
    Map<String, String> more = new HashMap<>(headers);
    more.put(header, value);
    return new Http(origin, more);
  }

  public Http as(String key) {
    return with("Authorization", "Bearer " + key);
  }

  public Answer get(String path) {
    return send("GET", path, "");
  }

  public Answer post(String path, String json) {
    return with("Content-Type", "application/json").send("POST", path, json);
  }

  /** Calls a tool over REST, with a map of its arguments. */
  public Answer call(String tool, Map<String, ?> arguments) {
    return post("/api/v1/" + tool, JsonMapper.shared().writeValueAsString(arguments));
  }

  public Answer submit(String path, Map<String, String> fields) {
    return with("Content-Type", "application/x-www-form-urlencoded")
        .send("POST", path, encode(fields));
  }

  public static String encode(Map<String, String> fields) {
    return fields.entrySet().stream()
        .map(field -> field.getKey() + "=" + URLEncoder.encode(field.getValue(), UTF_8))
        .collect(joining("&"));
  }

  public Answer send(String method, String path, String body) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(origin + path))
            .timeout(Duration.ofMinutes(4))
            .method(
                method,
                body.isEmpty()
                    ? HttpRequest.BodyPublishers.noBody()
                    : HttpRequest.BodyPublishers.ofString(body));
    headers.forEach(request::header);
    try {
      HttpResponse<String> response =
          CLIENT.send(request.build(), HttpResponse.BodyHandlers.ofString());
      return new Answer(response.statusCode(), response.headers(), response.body());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new AssertionError(e);
    }
  }
}
