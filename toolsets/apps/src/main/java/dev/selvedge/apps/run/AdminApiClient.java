package dev.selvedge.apps.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.ControlCodes;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.io.http.Http;
import dev.selvedge.io.http.HttpFailure;
import dev.selvedge.io.http.Response;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** JSON over HTTP to a program that the operator runs beside Selvedge. */
record AdminApiClient(String name, String base, Map<String, String> headers) {
  private static final Duration TIMEOUT = Duration.ofSeconds(15);
  private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(3);
  private static final int MAX_REPLY = 64 << 20;

  /** Empty for status 404. Any other failure is thrown. */
  Optional<String> send(String method, String path, @Nullable JsonNode body) {
    return send(request(method, path).json(body));
  }

  String post(String path, String type, String text) {
    return send(request("POST", path).body(type, text.getBytes(UTF_8))).orElse("");
  }

  private Http request(String method, String path) {
    return Http.direct(method, base.replaceFirst("/+$", "") + path);
  }

  private Optional<String> send(Http request) {
    try {
      Response response =
          request
              .headers(headers)
              .connectTimeout(CONNECT_TIMEOUT)
              .timeout(TIMEOUT)
              .maxBytes(MAX_REPLY)
              .send();
      if (!response.isSuccess() && response.status() != 404) {
        throw new ToolError(
            ErrorCode.NETWORK,
            name
                + " answered "
                + response.status()
                + ": "
                + Texts.shorten(ControlCodes.oneLine(response.text()), 400));
      }
      return Optional.of(response.text()).filter(_ -> response.status() != 404);
    } catch (HttpFailure e) {
      if (e.kind() == HttpFailure.Kind.TOO_LARGE) {
        throw ToolError.tooLarge(name + "'s reply is " + e.getMessage() + ".");
      }
      throw new ToolError(
          ErrorCode.UNAVAILABLE,
          name
              + " could not be reached at "
              + base
              + ". Check that it is running, and its address in the settings.",
          e);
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
