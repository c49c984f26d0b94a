package dev.selvedge.apps.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Lazy;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Controls;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.io.http.HttpClients;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** JSON over HTTP to a program that the operator runs beside Selvedge. */
record AdminApi(String name, String base, Map<String, String> headers) {
  private static final Duration PATIENCE = Duration.ofSeconds(15);
  private static final Lazy<HttpClient> CLIENT =
      new Lazy<>(() -> HttpClients.direct().connectTimeout(Duration.ofSeconds(3)).build());

  static HttpClient client() {
    return CLIENT.get();
  }

  /** Empty for status 404. Any other failure is thrown. */
  Optional<String> send(String method, String path, @Nullable JsonNode body) {
    try {
      HttpRequest.Builder request =
          HttpRequest.newBuilder(URI.create(base.replaceFirst("/+$", "") + path))
              .timeout(PATIENCE)
              .header("Content-Type", "application/json")
              .method(
                  method,
                  body == null
                      ? HttpRequest.BodyPublishers.noBody()
                      : HttpRequest.BodyPublishers.ofString(Json.compact(body)));
      headers.forEach(request::header);
      HttpResponse<String> response =
          client().send(request.build(), HttpResponse.BodyHandlers.ofString(UTF_8));
      if (response.statusCode() / 100 != 2 && response.statusCode() != 404) {
        throw new ToolError(
            ErrorCode.NETWORK,
            name
                + " answered "
                + response.statusCode()
                + ": "
                + Texts.shorten(Controls.oneLine(response.body()), 400));
      }
      return Optional.of(response.body()).filter(_ -> response.statusCode() != 404);
    } catch (IOException | IllegalArgumentException e) {
      throw new ToolError(
          ErrorCode.UNAVAILABLE,
          name
              + " could not be reached at "
              + base
              + ". Check that it is running, and its address in the settings.",
          e);
    } catch (InterruptedException e) {
      throw ToolError.interrupted(e);
    }
  }

  JsonNode json(String method, String path, @Nullable JsonNode body) {
    return send(method, path, body)
        .map(text -> Json.parse(text, name + "'s reply"))
        .orElseGet(Json::object);
  }

  @Override
  public String toString() {
    return name;
  }
}
