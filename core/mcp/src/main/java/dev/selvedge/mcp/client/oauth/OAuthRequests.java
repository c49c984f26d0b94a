package dev.selvedge.mcp.client.oauth;

import com.nimbusds.oauth2.sdk.TokenRequest;
import com.nimbusds.oauth2.sdk.http.HTTPRequest;
import dev.selvedge.api.Environment;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.ControlCodes;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.io.http.Addresses;
import dev.selvedge.io.http.Http;
import dev.selvedge.io.http.HttpFailure;
import dev.selvedge.io.http.Response;
import java.net.URI;
import java.net.http.HttpHeaders;
import tools.jackson.databind.JsonNode;

/** The requests of a sign-in, none of which follows a redirect or leaves TLS. */
record OAuthRequests(Environment environment, URI server) {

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
      return said.isEmpty()
          ? "HTTP status " + status
          : Texts.shorten(ControlCodes.oneLine(said), 300);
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
    return send(url, Http.get(environment, url));
  }

  Answer post(String url, Object body) {
    return send(
        url,
        Http.post(environment, url)
            .header("Accept", "application/json, text/event-stream")
            .json(body));
  }

  Answer submit(TokenRequest request) {
    HTTPRequest message = request.toHTTPRequest();
    String url = request.getEndpointURI().toString();
    Http http =
        Http.post(environment, url).header("Accept", "application/json").form(message.getBody());
    String authorization = message.getAuthorization();
    return send(url, authorization == null ? http : http.header("Authorization", authorization));
  }

  private Answer send(String url, Http request) {
    URI address = checked(url);
    try {
      Response response = request.maxBytes(MAX_BYTES).send();
      return new Answer(response.status(), response.headers(), parse(response.text()));
    } catch (HttpFailure e) {
      throw new ToolError(
          ErrorCode.NETWORK,
          "The sign-in got no answer from "
              + Addresses.origin(address)
              + ". Check the address and the network.",
          e);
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
